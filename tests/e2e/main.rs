//! The real binary, over real sockets and through real clients.

#![cfg_attr(
    not(target_os = "linux"),
    allow(unused, reason = "some helpers serve only Linux's tests")
)]

// The tests in these two modules listen on loopback addresses beyond 127.0.0.1.
#[cfg(target_os = "linux")]
mod background;
#[cfg(target_os = "linux")]
mod browser;
mod budget;
mod bytes;
mod changing;
mod class;
mod clients;
mod coach;
mod commands;
mod console;
mod corrections;
mod crowd;
mod dates;
mod deleting;
mod deployment;
mod docs;
mod duels;
mod key;
mod lessons;
mod limits;
mod log;
mod marks;
mod monitoring;
mod names;
mod practice;
mod proxy;
mod resuming;
mod scores;
mod seeds;
mod settings;
mod side_games;
mod starting;
mod stopping;
mod support;
mod term;
mod transcripts;
mod variants;
mod web;
