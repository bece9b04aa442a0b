//! Starts a server as a process on a core of its own, and reads its costs from `/proc`.

use std::env;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::cores::{Core, move_to};
use crate::line::Door;

/// Names another build of Nimatron, to measure in the same run.
const BASELINE: &str = "NIMATRON_BASELINE";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contender {
    Floor,
    Textbook,
    Baseline,
    Text,
    Json,
    Web,
    Page,
}

impl Contender {
    pub fn all() -> Vec<Self> {
        let mut all = vec![
            Self::Floor,
            Self::Textbook,
            Self::Baseline,
            Self::Text,
            Self::Json,
            Self::Web,
            Self::Page,
        ];
        all.retain(|&it| it != Self::Baseline || env::var_os(BASELINE).is_some());
        all
    }

    /// Nimatron runs with its defaults, except for `flags`.
    pub fn start(self, flags: &[&str]) -> io::Result<Server> {
        self.start_in(new_folder()?, flags)
    }

    /// The same, with a state folder that may already hold a score file.
    pub fn start_in(self, folder: TempDir, flags: &[&str]) -> io::Result<Server> {
        let mut command = Command::new(match self {
            Self::Floor | Self::Textbook => env::current_exe()?,
            Self::Baseline => env::var_os(BASELINE).unwrap_or_default().into(),
            _ => env!("CARGO_BIN_EXE_nimatron").into(),
        });
        command.args(match self {
            Self::Floor => &["serve-floor"][..],
            Self::Textbook => &["serve-textbook"],
            Self::Baseline | Self::Text => &[],
            Self::Json => &["--log-format=json"],
            Self::Web | Self::Page => &["--web-listen=127.0.0.1:0"],
        });
        command.arg("--listen=127.0.0.1:0").args(flags).arg("--state-dir").arg(folder.path());
        command.env_clear().env("NO_COLOR", "1").stdout(File::create(folder.path().join("log"))?);

        move_to(Core::Server)?;
        let child = command.spawn()?;
        move_to(Core::Driver)?;
        let (child, address) = (Reaped(child), ([127, 0, 0, 1], 0).into());
        let mut server = Server { contender: self, child, folder, address, web: None };
        server.address = server.announced("listening")?;
        if matches!(self, Self::Web | Self::Page) {
            server.web = Some(server.announced("serving web")?);
        }
        Ok(server)
    }
}

/// On the build's disk, because `/tmp` may be in memory.
pub fn new_folder() -> io::Result<TempDir> {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))
}

/// Runs one of Nimatron's commands on a state folder, and gives what it prints.
pub fn run_command(folder: &Path, words: &str) -> io::Result<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimatron"));
    let ended =
        command.env_clear().args(words.split(' ')).arg("--state-dir").arg(folder).output()?;
    if !ended.status.success() {
        let complaint = String::from_utf8_lossy(&ended.stderr);
        return Err(io::Error::other(format!("`{words}` gave: {complaint}")));
    }
    String::from_utf8(ended.stdout).map_err(io::Error::other)
}

pub struct Server {
    pub contender: Contender,
    child: Reaped,
    folder: TempDir,
    pub address: SocketAddr,
    pub web: Option<SocketAddr>,
}

impl Server {
    /// The address in the log's line with this message.
    fn announced(&self, message: &str) -> io::Result<SocketAddr> {
        for _ in 0..12_000 {
            let log = fs::read_to_string(self.file("log"))?;
            let rest = log
                .split_once(message)
                .and_then(|(_, rest)| rest.find("127.").map(|at| &rest[at..]));
            if let Some((address, _)) = rest.and_then(|rest| rest.split_once(['"', '\n'])) {
                return address.parse().map_err(io::Error::other);
            }
            sleep(Duration::from_millis(10));
        }
        Err(io::Error::other("the server did not start"))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// For the next server. This one is killed, unless it has stopped.
    pub fn into_folder(self) -> TempDir {
        self.folder
    }

    /// Where this contender's players come in.
    pub fn door(&self) -> Door {
        let web = if self.contender == Contender::Page { Door::Page } else { Door::Web };
        self.web.map_or(Door::Tcp(self.address), web)
    }

    /// User and system time, of all its threads.
    pub fn cpu_time(&self) -> io::Result<Duration> {
        let mut nanoseconds = 0;
        for thread in fs::read_dir(format!("/proc/{}/task", self.child.0.id()))? {
            nanoseconds += first_number(&fs::read_to_string(thread?.path().join("schedstat"))?)?;
        }
        Ok(Duration::from_nanos(nanoseconds))
    }

    pub fn resident_bytes(&self) -> io::Result<f64> {
        let memory = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.child.0.id()))?;
        Ok(first_number(memory.split_once("Rss:").unwrap_or_default().1)? as f64 * 1024.0)
    }

    /// The most that it has ever had.
    pub fn peak_resident_bytes(&self) -> io::Result<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.0.id()))?;
        Ok(first_number(status.split_once("VmHWM:").unwrap_or_default().1)? * 1024)
    }

    pub fn descriptors(&self) -> io::Result<usize> {
        Ok(fs::read_dir(format!("/proc/{}/fd", self.child.0.id()))?.count())
    }

    /// Fails unless Nimatron stops cleanly, having logged all `moves` and no trouble but the `expected`.
    pub fn stop_and_audit(&mut self, moves: u64, expected: &[&str]) -> io::Result<()> {
        if matches!(self.contender, Contender::Floor | Contender::Textbook) {
            return Ok(());
        }
        kill_process(Pid::from_child(&self.child.0), Signal::TERM)?;
        let status = self.child.0.wait()?;
        let mut logged = 0;
        for line in BufReader::new(File::open(self.file("log"))?).lines() {
            let line = line?;
            if !line.contains("INFO") && !expected.iter().any(|it| line.contains(it)) {
                return Err(io::Error::other(format!("the log says: {line}")));
            }
            logged += u64::from(line.contains("INFO move ") || line.contains(r#":"move","#));
        }
        if !status.success() || logged < moves {
            return Err(io::Error::other(format!(
                "{status}, with {logged} of {moves} moves logged"
            )));
        }
        Ok(())
    }
}

/// Killed when it is dropped, so that a failed run leaves nothing behind.
pub struct Reaped(pub Child);

impl Drop for Reaped {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// How long the hypervisor has kept this machine's cores from running, in all.
pub fn stolen_milliseconds() -> io::Result<f64> {
    let times = fs::read_to_string("/proc/stat")?;
    let hundredths = first_number(times.split_whitespace().nth(8).unwrap_or_default())?;
    Ok(hundredths as f64 * 10.0)
}

fn first_number(text: &str) -> io::Result<u64> {
    text.split_whitespace().next().unwrap_or_default().parse().map_err(io::Error::other)
}
