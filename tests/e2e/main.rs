//! The real binary, over real sockets and through real clients.

mod browser;
mod budget;
mod bytes;
mod class;
mod clients;
mod coach;
mod commands;
mod console;
mod crowd;
mod deployment;
mod docs;
mod limits;
mod log;
mod monitoring;
mod proxy;
mod resuming;
mod scores;
mod seeds;
mod settings;
mod starting;
mod stopping;
mod support;
mod transcripts;
mod variants;
mod web;
