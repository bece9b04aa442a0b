//! The web port: the pages, and what they ask for.

pub(crate) mod board;
pub(crate) mod http;
pub(crate) mod pages;
