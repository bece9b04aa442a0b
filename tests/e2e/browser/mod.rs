//! The pages in real browsers, mostly Chromium. Screenshots are left in `target/tmp/screenshots`.

mod best_ten;
mod board;
mod board_key;
mod board_lessons;
mod devices;
mod driver;
mod duel_ends;
mod duels;
mod engines;
mod game;
mod launch;
mod lesson;
mod links;
mod loading;
mod next_lesson;
mod page;
mod pauses;
mod practice;
mod reading;
mod recovery;
mod relay;
mod screens;
mod site;
mod slips;
mod wishes;
