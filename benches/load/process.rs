//! Starts a server as a process on a core of its own, and reads its costs from `/proc`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use tempfile::TempDir;

/// The server's core, and the driver's.
static CORES: LazyLock<[CpuSet; 2]> = LazyLock::new(|| {
    let allowed = sched_getaffinity(None).expect("the list of cores");
    let mut cores = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core));
    [cores.next(), cores.next_back()].map(|core| {
        let mut set = CpuSet::new();
        set.set(core.expect("two cores"));
        set
    })
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contender {
    Floor,
    Textbook,
    NimatronText,
    NimatronJson,
}

impl Contender {
    pub const ALL: [Self; 4] =
        [Self::Floor, Self::Textbook, Self::NimatronText, Self::NimatronJson];

    /// Nimatron runs with its defaults, except for `flags` and the per-address limit.
    pub fn start(self, flags: &[&str]) -> io::Result<Server> {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let yardstick = |name| {
            let mut command = Command::new(std::env::current_exe()?);
            command.arg(name);
            io::Result::Ok(command)
        };
        let nimatron = |format| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_nimatron"));
            command.args([
                "--listen=127.0.0.1:0",
                "--max-sessions-per-ip=0",
                "--log-format",
                format,
            ]);
            command.args(flags).arg("--state-dir").arg(folder.path());
            command
        };
        let mut command = match self {
            Self::Floor => yardstick("serve-floor")?,
            Self::Textbook => yardstick("serve-textbook")?,
            Self::NimatronText => nimatron("text"),
            Self::NimatronJson => nimatron("json"),
        };
        command.env_clear().env("NO_COLOR", "1").stdout(File::create(folder.path().join("log"))?);

        sched_setaffinity(None, &CORES[0])?;
        let child = command.spawn()?;
        sched_setaffinity(None, &CORES[1])?;
        let mut server =
            Server { contender: self, child, folder, address: ([127, 0, 0, 1], 0).into() };
        server.address.set_port(server.announced_port()?);
        Ok(server)
    }
}

pub struct Server {
    contender: Contender,
    child: Child,
    folder: TempDir,
    pub address: SocketAddr,
}

impl Server {
    fn announced_port(&self) -> io::Result<u16> {
        for _ in 0..1000 {
            let log = fs::read_to_string(self.folder.path().join("log"))?;
            let port =
                log.split_once("127.0.0.1:").and_then(|(_, rest)| rest.split_once(['"', '\n']));
            if let Some((port, _)) = port {
                return port.parse().map_err(io::Error::other);
            }
            sleep(Duration::from_millis(10));
        }
        Err(io::Error::other("the server did not start"))
    }

    /// User and system time, of all its threads.
    pub fn cpu_time(&self) -> io::Result<Duration> {
        let mut nanoseconds = 0;
        for thread in fs::read_dir(format!("/proc/{}/task", self.child.id()))? {
            nanoseconds += first_number(&fs::read_to_string(thread?.path().join("schedstat"))?)?;
        }
        Ok(Duration::from_nanos(nanoseconds))
    }

    pub fn resident_bytes(&self) -> io::Result<f64> {
        let memory = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.child.id()))?;
        Ok(first_number(memory.split_once("Rss:").unwrap_or_default().1)? as f64 * 1024.0)
    }

    pub fn descriptors(&self) -> io::Result<usize> {
        Ok(fs::read_dir(format!("/proc/{}/fd", self.child.id()))?.count())
    }

    /// Fails unless Nimatron stops cleanly, having logged all `moves` and no trouble.
    pub fn stop_and_audit(&mut self, moves: u64) -> io::Result<()> {
        if matches!(self.contender, Contender::Floor | Contender::Textbook) {
            return Ok(());
        }
        kill_process(Pid::from_child(&self.child), Signal::TERM)?;
        let status = self.child.wait()?;
        let mut logged = 0;
        for line in BufReader::new(File::open(self.folder.path().join("log"))?).lines() {
            let line = line?;
            if !line.contains("INFO") {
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

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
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
