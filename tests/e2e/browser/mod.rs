//! The pages, in headless Chromium. Screenshots are left in `target/tmp/screenshots`.

mod board;
mod chromium;
mod game;
mod page;
mod recovery;
