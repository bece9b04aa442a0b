//! Drives a browser, as a finger and a keyboard would.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::time::Instant;

use fantoccini::actions::{InputSource, KeyAction, KeyActions, MouseActions, PointerAction};
use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper::Method;
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use super::launch::Engine;
use crate::support::{PATIENCE, Process, eventually, installed_file};

pub const ENTER: &str = "\u{e007}";
pub const BACKSPACE: &str = "\u{e003}";
pub const TAB: &str = "\u{e004}";
pub const ESCAPE: &str = "\u{e00c}";
pub const RIGHT: &str = "\u{e014}";

#[derive(Clone, Copy)]
pub struct Screen {
    pub width: u32,
    pub height: u32,
    pub touch: bool,
}

pub const SMALLEST: Screen = Screen { width: 320, height: 568, touch: true };
/// Phones on their sides, with the browser's bars showing.
pub const LOW: Screen = Screen { width: 640, height: 280, touch: true };
pub const LOWEST: Screen = Screen { width: 568, height: 232, touch: true };
pub const SMALL: [Screen; 4] = [
    SMALLEST,
    Screen { width: 360, height: 560, touch: true },
    Screen { width: 658, height: 320, touch: true },
    Screen { width: 844, height: 340, touch: true },
];
pub const PHONE: Screen = Screen { width: 390, height: 750, touch: true };
pub const DESKTOP: Screen = Screen { width: 1100, height: 680, touch: false };
pub const PROJECTOR: Screen = Screen { width: 1920, height: 1080, touch: false };

pub struct Browser {
    screen: Cell<Screen>,
    client: Client,
    runtime: Runtime,
    _processes: Vec<Process>,
    _home: TempDir,
}

impl Browser {
    pub fn open(screen: Screen, url: &str) -> Option<Self> {
        let browser = Self::open_in(Engine::Chromium, screen, "about:blank")?;
        browser.prefer("light");
        browser.go(url);
        Some(browser)
    }

    pub fn open_in(engine: Engine, screen: Screen, url: &str) -> Option<Self> {
        let home = tempfile::tempdir().unwrap();
        let driver = engine.launch(screen, home.path())?;
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(driver.capabilities.as_object().unwrap().clone());
        let client = runtime.block_on(builder.connect(&driver.url)).unwrap();
        let browser = Self {
            screen: screen.into(),
            client,
            runtime,
            _processes: driver.processes,
            _home: home,
        };
        browser.go(url);
        Some(browser)
    }

    pub fn go(&self, url: &str) {
        self.runtime.block_on(self.client.goto(url)).unwrap();
    }

    pub fn reload(&self) {
        self.runtime.block_on(self.client.refresh()).unwrap();
    }

    /// The browser's Back button.
    pub fn back(&self) {
        self.runtime.block_on(self.client.back()).unwrap();
    }

    /// Closes this tab, and goes on in a new one.
    pub fn replace_tab(&self) {
        let replace = async {
            let tab = self.client.new_window(true).await?;
            self.client.close_window().await?;
            self.client.switch_to_window(tab.handle).await
        };
        self.runtime.block_on(replace).unwrap();
        self.prefer("light");
    }

    /// Does `work` in a second tab, and then closes that tab.
    pub fn in_another_tab(&self, work: impl FnOnce()) {
        let first = self.runtime.block_on(self.client.window()).unwrap();
        let second = self.runtime.block_on(self.client.new_window(true)).unwrap().handle;
        self.runtime.block_on(self.client.switch_to_window(second)).unwrap();
        work();
        self.runtime.block_on(self.client.close_window()).unwrap();
        self.runtime.block_on(self.client.switch_to_window(first)).unwrap();
    }

    /// Lasts until the next page loads.
    pub fn resize(&self, screen: Screen) {
        let Screen { width, height, touch } = screen;
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": touch});
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
        self.screen.set(screen);
        self.eval(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))",
        );
    }

    /// Runs in each page that this tab loads from now on, before the page's own scripts.
    pub fn prepare(&self, script: &str) {
        self.devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}));
    }

    /// For Chromium only, like all that calls it.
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

    /// The middle of an element, on the screen.
    #[track_caller]
    pub fn place_of(&self, selector: &str) -> [f64; 2] {
        let middle = "(it) => [it.left + it.width / 2, it.top + it.height / 2]";
        let place =
            self.eval(&format!("({middle})($({}).getBoundingClientRect())", json!(selector)));
        serde_json::from_value(place).unwrap()
    }

    /// Whether all of an element is on the screen, and nothing covers its middle.
    #[track_caller]
    pub fn is_in_view(&self, selector: &str) -> bool {
        let in_view = "(it) => {
            const { left, right, top, bottom } = it.getBoundingClientRect();
            const atMiddle = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
            return top > -1 && bottom < innerHeight + 1 && it.contains(atMiddle);
        }";
        self.eval(&format!("({in_view})($({}))", json!(selector))) == true
    }

    /// On whatever is there.
    pub fn tap_at(&self, [x, y]: [f64; 2]) {
        let steps = [
            PointerAction::MoveTo { duration: None, x, y },
            PointerAction::Down { button: 0 },
            PointerAction::Up { button: 0 },
        ];
        let actions =
            steps.into_iter().fold(MouseActions::new("finger".to_owned()), InputSource::then);
        self.runtime.block_on(self.client.perform_actions(actions)).unwrap();
    }

    /// To whatever has the focus.
    pub fn keys(&self, keys: &str) {
        let strokes =
            keys.chars().flat_map(|value| [KeyAction::Down { value }, KeyAction::Up { value }]);
        let actions = strokes.fold(KeyActions::new("keyboard".to_owned()), InputSource::then);
        self.runtime.block_on(self.client.perform_actions(actions)).unwrap();
    }

    pub fn photograph(&self, name: &str) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots");
        fs::create_dir_all(&folder).unwrap();
        let picture = self.runtime.block_on(self.client.screenshot()).unwrap();
        fs::write(folder.join(format!("{name}.png")), picture).unwrap();
    }

    /// In light and dark: nothing is too wide or too small, nothing came from another host, and axe finds no fault.
    #[track_caller]
    pub fn inspect(&self, name: &str) {
        let width = self.eval("document.documentElement.scrollWidth");
        assert!(
            width.as_u64().unwrap() <= self.screen.get().width.into(),
            "{name} is {width} wide"
        );
        let tiny = "$$('body *').filter((it) => it.getClientRects().length && parseFloat(getComputedStyle(it).fontSize) < 14
            && [...it.childNodes].some((node) => node.data?.trim())).map((it) => it.outerHTML)";
        assert_eq!(self.eval(tiny), json!([]), "{name} has text under 14 px");
        let foreign =
            "performance.getEntriesByType('resource').filter((it) => !it.name.startsWith(origin))";
        assert_eq!(self.eval(foreign), json!([]));
        let axe = installed_file("tests/pages/node_modules/axe-core/axe.min.js");
        if let Some(axe) = axe.as_ref().filter(|_| self.eval("!window.axe") == true) {
            self.devtools("Runtime.evaluate", json!({"expression": axe}));
        }
        // Only the colours differ, so the other rules run once.
        for (scheme, rules) in [("dark", "runOnly: 'color-contrast'"), ("light", "")] {
            self.prefer(scheme);
            self.photograph(&format!("{name}-{scheme}"));
            if axe.is_some() {
                let faults = format!("axe.run({{preload: false, resultTypes: ['violations'], {rules}}})
                    .then((found) => found.violations.map((it) => [it.id, it.nodes.map((node) => node.html)]))");
                assert_eq!(self.eval(&faults), json!([]), "{name}, {scheme}");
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
        // The browser would outlive a driver that is only killed.
        let _ = self.runtime.block_on(self.client.clone().close());
    }
}

fn shown(selector: &str) -> String {
    format!("$({0})?.getClientRects().length ? $({0}).innerText : ''", json!(selector))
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
