//! The pages in real browsers, mostly Chromium. Screenshots are left in `target/tmp/screenshots`.

mod board;
mod driver;
mod duels;
mod engines;
mod game;
mod launch;
mod lesson;
mod page;
mod practice;
mod recovery;
mod screens;
mod slips;
