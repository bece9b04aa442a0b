//! A server that can be started again at the same address, so that an open page finds it.
//!
//! A test of a time-out must not race that time-out. So it prepares the page on a server with the
//! usual limits, and then restarts the server with a short limit, under which it only waits.

use std::net::SocketAddr;

use crate::support::{Folder, HUMAN_STARTS, Server, free_address};

pub struct Site {
    pub folder: Folder,
    pub address: SocketAddr,
}

impl Site {
    /// Each test uses an `ip` of its own.
    pub fn at(ip: &str) -> Self {
        Self { folder: Folder::new(), address: free_address(ip) }
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    pub fn start(&self, flags: &[&str]) -> Server {
        let web = format!("--web-listen={}", self.address);
        self.folder.server(&[&[HUMAN_STARTS, &web, "--shutdown-grace=0s"], flags].concat())
    }

    pub fn restart(&self, server: &mut Server, flags: &[&str]) {
        server.stop();
        *server = self.start(flags);
    }
}
