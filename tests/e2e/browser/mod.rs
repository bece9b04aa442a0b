//! The pages in real browsers, mostly Chromium. Screenshots are left in `target/tmp/screenshots`.

mod board;
mod driver;
mod engines;
mod game;
mod launch;
mod page;
mod recovery;
