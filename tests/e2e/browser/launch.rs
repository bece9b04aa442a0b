//! Starts each engine's WebDriver, with the browser's own use of the network turned off.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use serde_json::{Value, json};

use super::driver::Screen;
use crate::support::{Process, eventually, free_address, installed};

#[derive(Clone, Copy, Debug)]
pub enum Engine {
    Chromium,
    Firefox,
    WebKit,
}

pub struct Driver {
    pub url: String,
    pub capabilities: Value,
    pub processes: Vec<Process>,
}

impl Engine {
    /// Only Chromium takes on the size and the touch of `screen`.
    pub fn launch(self, screen: Screen, home: &Path) -> Option<Driver> {
        match self {
            Self::Chromium => chromium(screen, home),
            Self::Firefox => firefox(home),
            Self::WebKit => webkit(home),
        }
    }
}

fn command(program: &str, home: &Path) -> Option<Command> {
    let mut command = Command::new(installed(program)?);
    command.envs([("HOME", home), ("TMPDIR", home)]).stderr(Stdio::null());
    Some(command)
}

/// Gives the process, and the number that it prints after `words`.
///
/// With `--port=0`, chromedriver picks a port that is free on `::1`, and exits if another test is
/// using the same port on `127.0.0.1`. The driver is then started again, to pick a new port.
fn start(command: &mut Command, words: &str) -> (Process, u16) {
    const TRIES: usize = 20;
    let mut last_line = String::new();
    for _ in 0..TRIES {
        let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let output = BufReader::new(process.0.stdout.take().unwrap());
        let mut said = output.lines().map_while(Result::ok);
        while let Some(line) = said.next() {
            if let Some((_, rest)) = line.split_once(words)
                && let Ok(number) = rest.trim_end_matches('.').parse()
            {
                thread::spawn(move || said.count());
                return (process, number);
            }
            last_line = line;
        }
        if !last_line.contains("port not available") {
            break;
        }
    }
    panic!("{command:?} did not start, and last said {last_line:?}");
}

fn chromium(Screen { width, height, touch }: Screen, home: &Path) -> Option<Driver> {
    let binary = installed("chromium")?;
    let (process, port) =
        start(command("chromedriver", home)?.arg("--port=0"), "successfully on port ");
    let mut args = vec![
        "--headless",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        // Some tests need a name that is not `localhost`. Nothing else is looked up.
        "--host-resolver-rules=MAP class.example 127.0.0.1, MAP *.* ~NOTFOUND, EXCLUDE 127.*",
        "--no-proxy-server",
    ];
    args.extend(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let metrics =
        json!({"width": width, "height": height, "pixelRatio": 1, "touch": touch, "mobile": touch});
    let options =
        json!({"binary": binary, "args": args, "mobileEmulation": {"deviceMetrics": metrics}});
    Some(Driver {
        url: format!("http://127.0.0.1:{port}"),
        capabilities: json!({"goog:chromeOptions": options}),
        processes: vec![process],
    })
}

fn firefox(home: &Path) -> Option<Driver> {
    let binary = installed("firefox-esr")?;
    let (process, port) =
        start(command("geckodriver", home)?.arg("--port=0"), "Listening on 127.0.0.1:");
    let preferences = json!({
        "app.normandy.enabled": false,
        "app.update.enabled": false,
        "datareporting.healthreport.uploadEnabled": false,
        "dom.push.connection.enabled": false,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        // The tests use addresses only, so this stops whatever the others miss.
        "network.dns.disabled": true,
        "network.proxy.type": 0,
        "network.trr.mode": 5,
        "toolkit.telemetry.enabled": false,
    });
    let options = json!({"binary": binary, "args": ["-headless"], "prefs": preferences});
    Some(Driver {
        url: format!("http://127.0.0.1:{port}"),
        capabilities: json!({"moz:firefoxOptions": options}),
        processes: vec![process],
    })
}

/// The driver knows where its MiniBrowser is, which needs a display and asks nothing of the network.
fn webkit(home: &Path) -> Option<Driver> {
    let mut driver = command("WebKitWebDriver", home)?;
    let (xvfb, display) = start(command("Xvfb", home)?.args(["-displayfd", "1"]), "");
    let address = free_address("127.0.5.99");
    driver.args([format!("--host={}", address.ip()), format!("--port={}", address.port())]);
    driver.envs([("DISPLAY", format!(":{display}")), ("no_proxy", "*".to_owned())]);
    let process = Process(driver.stdout(Stdio::null()).spawn().unwrap());
    eventually(|| TcpStream::connect(address).ok());
    Some(Driver {
        url: format!("http://{address}"),
        capabilities: json!({}),
        processes: vec![process, xvfb],
    })
}

#[test]
fn a_driver_whose_port_is_taken_is_started_again() {
    let folder = tempfile::tempdir().unwrap();
    let script = "if [ -e tried ]; then echo 'on port 4321.'
        else touch tried; echo 'IPv4 port not available. Exiting...'; fi";
    let (_, port) = start(Command::new("sh").args(["-c", script]).current_dir(&folder), "on port ");
    assert_eq!(port, 4321);
}
