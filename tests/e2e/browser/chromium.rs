//! Drives Chromium through chromedriver, as a finger and a keyboard would.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, thread};

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper::Method;
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use crate::support::{PATIENCE, Process, eventually, installed, installed_file};

pub const ENTER: &str = "\u{e007}";
pub const TAB: &str = "\u{e004}";
pub const ESCAPE: &str = "\u{e00c}";
pub const RIGHT: &str = "\u{e014}";

#[derive(Clone, Copy)]
pub struct Screen {
    width: u32,
    height: u32,
    touch: bool,
}

pub const SMALLEST: Screen = Screen { width: 320, height: 568, touch: true };
pub const PHONE: Screen = Screen { width: 390, height: 750, touch: true };
pub const DESKTOP: Screen = Screen { width: 1100, height: 680, touch: false };
pub const PROJECTOR: Screen = Screen { width: 1920, height: 1080, touch: false };

pub struct Browser {
    screen: Screen,
    client: Client,
    runtime: Runtime,
    _driver: Process,
    _home: TempDir,
}

impl Browser {
    pub fn open(screen: Screen, url: &str) -> Option<Self> {
        let (chromium, home) = (installed("chromium")?, tempfile::tempdir().unwrap());
        let mut command = Command::new(installed("chromedriver")?);
        command.arg("--port=0").envs([("HOME", home.path()), ("TMPDIR", home.path())]);
        let mut driver = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut said =
            BufReader::new(driver.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = said
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        thread::spawn(move || said.count());

        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
            // The board's tests need a name that is not `localhost`. Nothing else is looked up.
            "--host-resolver-rules=MAP class.example 127.0.0.1, MAP *.* ~NOTFOUND, EXCLUDE 127.*",
            "--no-proxy-server",
        ];
        args.extend(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let Screen { width, height, touch } = screen;
        let metrics = json!({"width": width, "height": height, "pixelRatio": 1, "touch": touch, "mobile": touch});
        let capabilities = json!({
            "goog:chromeOptions": {"binary": chromium, "args": args, "mobileEmulation": {"deviceMetrics": metrics}},
        });
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(capabilities.as_object().unwrap().clone());
        let client = runtime
            .block_on(builder.connect(&format!("http://127.0.0.1:{}", port.unwrap())))
            .unwrap();
        let browser = Self { screen, client, runtime, _driver: driver, _home: home };
        browser.prefer("light");
        browser.go(url);
        Some(browser)
    }

    pub fn go(&self, url: &str) {
        self.runtime.block_on(self.client.goto(url)).unwrap();
    }

    pub fn reload(&self) {
        self.runtime.block_on(self.client.refresh()).unwrap();
    }

    pub fn devtools(&self, command: &str, parameters: Value) {
        let body = json!({"cmd": command, "params": parameters});
        self.runtime.block_on(self.client.issue_cmd(DevTools(body))).unwrap();
    }

    /// Motion is off, so that no check sees a colour in mid-fade.
    fn prefer(&self, scheme: &str) {
        let features = [("prefers-color-scheme", scheme), ("prefers-reduced-motion", "reduce")]
            .map(|(name, value)| json!({"name": name, "value": value}));
        self.devtools("Emulation.setEmulatedMedia", json!({"features": features}));
    }

    /// The value of an expression, in which `$` and `$$` select elements.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        let script = format!(
            "const $ = (it) => document.querySelector(it), $$ = (it) => [...document.querySelectorAll(it)];
             return {expression}"
        );
        self.runtime.block_on(self.client.execute(&script, Vec::new())).unwrap()
    }

    #[track_caller]
    pub fn wait(&self, condition: &str) {
        let start = Instant::now();
        let held = eventually(|| {
            let holds = self.eval(&format!("Boolean({condition})")) == true;
            (holds || start.elapsed() > PATIENCE * 3 / 4).then_some(holds)
        });
        assert!(held, "never {condition} in:\n{}", self.text("body"));
    }

    /// What the element shows, or nothing if it is hidden.
    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        self.eval(&shown(selector)).as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn wait_for(&self, selector: &str, text: &str) {
        self.wait(&format!("({}).includes({})", shown(selector), json!(text)));
    }

    #[track_caller]
    pub fn count(&self, selector: &str) -> usize {
        self.eval(&format!("$$({}).length", json!(selector))).as_u64().unwrap() as usize
    }

    /// Fails if the element is hidden or covered.
    #[track_caller]
    pub fn tap(&self, selector: &str) {
        let tap = async { self.client.find(Locator::Css(selector)).await?.click().await };
        self.runtime.block_on(tap).expect(selector);
    }

    /// To whatever has the focus.
    pub fn keys(&self, keys: &str) {
        let strokes =
            keys.chars().flat_map(|value| [KeyAction::Down { value }, KeyAction::Up { value }]);
        let actions = strokes.fold(KeyActions::new("keyboard".to_owned()), InputSource::then);
        self.runtime.block_on(self.client.perform_actions(actions)).unwrap();
    }

    /// In light and dark: nothing is too wide, nothing came from another host, and axe finds no fault.
    #[track_caller]
    pub fn inspect(&self, name: &str) {
        let width = self.eval("document.documentElement.scrollWidth");
        assert!(width.as_u64().unwrap() <= self.screen.width.into(), "{name} is {width} wide");
        let foreign =
            "performance.getEntriesByType('resource').filter((it) => !it.name.startsWith(origin))";
        assert_eq!(self.eval(foreign), json!([]));
        let axe = installed_file("tests/pages/node_modules/axe-core/axe.min.js");
        if let Some(axe) = axe.as_ref().filter(|_| self.eval("!window.axe") == true) {
            self.devtools("Runtime.evaluate", json!({"expression": axe}));
        }
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots");
        fs::create_dir_all(&folder).unwrap();
        for scheme in ["dark", "light"] {
            self.prefer(scheme);
            let picture = self.runtime.block_on(self.client.screenshot()).unwrap();
            fs::write(folder.join(format!("{name}-{scheme}.png")), picture).unwrap();
            if axe.is_some() {
                let faults = "axe.run({preload: false}).then((found) => found.violations.map((it) => [it.id, it.nodes.map((node) => node.html)]))";
                assert_eq!(self.eval(faults), json!([]), "{name}, {scheme}");
            }
        }
    }

    /// Of all that the page has loaded, bar what the server works out for it.
    pub fn bytes_loaded(&self) -> u64 {
        let sum = "performance.getEntries().filter((it) => it.decodedBodySize && !/board.json|qr.svg/.test(it.name))
            .reduce((sum, it) => sum + it.decodedBodySize, 0)";
        self.eval(sum).as_u64().unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium would outlive a driver that is only killed.
        let _ = self.runtime.block_on(self.client.clone().close());
    }
}

fn shown(selector: &str) -> String {
    format!("$({0})?.checkVisibility() ? $({0}).innerText : ''", json!(selector))
}

#[derive(Debug)]
struct DevTools(Value);

impl WebDriverCompatibleCommand for DevTools {
    fn endpoint(
        &self,
        base: &url::Url,
        session: Option<&str>,
    ) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/goog/cdp/execute", session.unwrap()))
    }

    fn method_and_body(&self, _: &url::Url) -> (Method, Option<String>) {
        (Method::POST, Some(self.0.to_string()))
    }
}
