//! The README's lines that start the server in the background and stop it, typed into a terminal.

use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::docs::block;
use crate::support::{
    Client, Process, Server, Style, assert_goodbye, assert_has, eventually, free_address, installed,
};

/// The README's lines: install, start, watch the log, and stop.
fn recipe() -> [String; 4] {
    let lines =
        block("README.md", "## In the background", "sh") + &block("README.md", "To stop it", "sh");
    let in_the_manual = block("docs/operating.md", "# Operating", "sh")
        + &block("docs/operating.md", "This stops the process", "sh");
    assert_eq!(lines, in_the_manual);
    Vec::from_iter(lines.lines().map(String::from)).try_into().unwrap()
}

/// Somebody who has installed Nimatron, and has a home folder and a shell.
struct User {
    home: TempDir,
    shell: PathBuf,
    address: SocketAddr,
}

impl User {
    fn command(&self, program: impl AsRef<Path>) -> Command {
        let installed_in = Path::new(env!("CARGO_BIN_EXE_nimatron")).parent().unwrap();
        let mut command = Command::new(program.as_ref());
        command.env_clear().current_dir(&self.home).env("HOME", self.home.path());
        command.env("PATH", format!("{}:{}", installed_in.display(), env::var("PATH").unwrap()));
        command.env("SHELL", &self.shell).env("NIMATRON_LISTEN", self.address.to_string());
        command
    }

    /// Whether `line` succeeds in a shell of its own.
    fn run(&self, line: &str) -> bool {
        Process(self.command(&self.shell).args(["-c", line]).spawn().unwrap()).wait().success()
    }

    /// The text of a file in the home folder, once it has `part`.
    #[track_caller]
    fn file_with(&self, name: &str, part: &str) -> String {
        let read = || fs::read_to_string(self.home.path().join(name)).ok();
        eventually(|| read().filter(|text| text.contains(part)))
    }

    fn join(&self, name: &str) -> Client {
        let mut client = Client::connect(self.address);
        client.until_prompt();
        client.answer(name);
        client
    }
}

/// A failed test must leave no server running.
impl Drop for User {
    fn drop(&mut self) {
        self.run("pkill -KILL -F nimatron.pid nimatron 2>/dev/null");
    }
}

/// An interactive shell on a pseudo-terminal, whose other end only `script` holds.
struct Terminal(Process);

impl Terminal {
    fn open(user: &User) -> Self {
        let screen = fs::File::create(user.home.path().join("screen")).unwrap();
        let mut script = user.command("script");
        script.args(["-q", "/dev/null"]).stdin(Stdio::piped()).stdout(screen);
        Self(Process(script.spawn().unwrap()))
    }

    fn type_line(&mut self, line: &str) {
        writeln!(self.0.0.stdin.as_ref().unwrap(), "{line}").unwrap();
    }
}

#[test]
fn the_server_outlives_its_terminal_and_the_stop_line_stops_no_other_process() {
    let [Some(_), Some(_)] = ["script", "pkill"].map(installed) else { return };
    let [_install, start, watch, stop] = recipe();
    for shell in ["sh", "bash"].into_iter().filter_map(installed) {
        let address = free_address("127.0.1.43");
        let user = User { home: TempDir::new().unwrap(), shell, address };
        let other_server = Server::start(&[]);
        let mut terminal = Terminal::open(&user);
        terminal.type_line("echo $$ > shell.pid");
        terminal.type_line(&start);
        let log = user.file_with("nimatron.log", "listening");
        assert_has(log.lines().next().unwrap(), "INFO starting");
        // A second start must not lose the id of the server that is running.
        terminal.type_line(&start);
        terminal.type_line(&watch);
        let mut players = ["ada", "bob"].map(|name| user.join(name));
        user.file_with("screen", "name=Bob");

        drop(terminal);
        let shell_is_alive = "ps -o stat= -p $(cat shell.pid) | grep -qv Z";
        eventually(|| (!user.run(shell_is_alive)).then_some(()));
        for player in &mut players {
            player.finish_game(Style::ToWin);
            assert!(player.screen.ends_with("One more game? (Y/N): "), "{}", player.screen);
        }

        assert!(user.run(&stop));
        for mut player in players {
            assert_goodbye(&player.until_closed(), "shutting down");
        }
        let log = user.file_with("nimatron.log", "INFO stopped");
        assert_eq!(log.matches("INFO won").count(), 2);
        assert_has(&log, "stopping signal=SIGTERM");
        assert_has(&other_server.join("cy").screen, "Welcome Cy");

        // After a reboot, the id in the file may belong to another program.
        let other_program = Process(Command::new("sleep").arg("600").spawn().unwrap());
        fs::write(user.home.path().join("nimatron.pid"), format!("{}\n", other_program.0.id()))
            .unwrap();
        assert!(!user.run(&stop));
    }
}
