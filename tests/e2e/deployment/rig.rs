//! Runs a proxy with its shipped configuration, moved to addresses of the test's own.

use std::fs;
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{Process, assert_has, eventually};

/// Makes each replacement, and fails if one has nothing to replace.
#[track_caller]
pub fn edited(mut text: String, replacements: &[(&str, &dyn ToString)]) -> String {
    for (old, new) in replacements {
        assert_has(&text, old);
        text = text.replace(old, &new.to_string());
    }
    text
}

pub struct Proxy {
    pub process: Process,
    _folder: TempDir,
}

impl Proxy {
    pub fn haproxy(program: &Path, configs: &[String], address: SocketAddr) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(program);
        // With -dW, a warning about the configuration stops the start.
        command.args(["-q", "-db", "-dW"]);
        for (index, config) in configs.iter().enumerate() {
            let path = folder.path().join(index.to_string());
            fs::write(&path, config).unwrap();
            command.arg("-f").arg(path);
        }
        Self::start(&mut command, folder, address)
    }

    /// Returns when `address` takes connections.
    pub fn start(command: &mut Command, folder: TempDir, address: SocketAddr) -> Self {
        let mut process = Process(command.spawn().unwrap());
        eventually(|| {
            assert_eq!(process.0.try_wait().unwrap(), None, "{command:?}");
            TcpStream::connect(address).ok()
        });
        Self { process, _folder: folder }
    }
}
