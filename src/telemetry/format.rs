//! Turns an event into one line of text or JSON.
//!
//! Every move is logged, so formatting must be cheap. That is why this replaces the formatter that
//! comes with `tracing-subscriber`.

use std::cell::RefCell;
use std::fmt::Debug;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use tracing::Level;
use tracing::field::{Field, Visit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) format: LogFormat,
    pub(super) color: bool,
    /// Start each line with its syslog priority, which the journal reads and strips.
    pub(super) journal: bool,
}

/// One line being appended to a buffer. Writing to memory cannot fail, so results are ignored.
pub(super) struct Line<'a> {
    bytes: &'a mut Vec<u8>,
    format: LogFormat,
}

impl<'a> Line<'a> {
    pub(super) fn begin(bytes: &'a mut Vec<u8>, style: Style, level: Level) -> Self {
        let mut line = Self { bytes, format: style.format };
        if style.journal {
            line.append([priority(level)]);
        }
        let name = level.as_str();
        let padding = if name.len() < 5 { "  " } else { " " };
        match style.format {
            LogFormat::Json => line.stamp(r#"{"timestamp":""#, [r#"","level":""#, name, "\""]),
            LogFormat::Text if style.color => {
                line.stamp("\x1b[2m", ["\x1b[0m", padding, color(level), name, "\x1b[0m"]);
            }
            LogFormat::Text => line.stamp("", [padding, name]),
        }
        line
    }

    /// Appends the current time, between `before` and `after`.
    fn stamp<const N: usize>(&mut self, before: &str, after: [&str; N]) {
        self.append([before]);
        append_timestamp(self.bytes, SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        self.append(after);
    }

    /// Appends a field, with its value as JSON. `key` comes from our source, so it needs no escaping.
    pub(super) fn value(&mut self, key: &str, value: impl Serialize) {
        match self.format {
            LogFormat::Json => self.append([",\"", key, "\":"]),
            LogFormat::Text => self.append([" ", key, "="]),
        }
        let _ = serde_json::to_writer(&mut *self.bytes, &value);
    }

    /// Appends a field whose value is text. In the text format, anything but a plain word is quoted
    /// and escaped as in JSON, so that a player's name cannot forge a field or a line.
    pub(super) fn text(&mut self, key: &str, text: &str) {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.:/[]".contains(&byte);
        match self.format {
            LogFormat::Text if key == "message" => self.append([" ", text]),
            LogFormat::Text if !text.is_empty() && text.bytes().all(plain) => {
                self.append([" ", key, "=", text]);
            }
            _ => self.value(key, text),
        }
    }

    pub(super) fn end(mut self) {
        match self.format {
            LogFormat::Json => self.append(["}\n"]),
            LogFormat::Text => self.append(["\n"]),
        }
    }

    // Inlining lets the compiler copy the constant parts directly. Without this attribute, a turn
    // takes 5% more instructions.
    #[inline(always)]
    fn append<const N: usize>(&mut self, parts: [&str; N]) {
        for part in parts {
            self.bytes.extend_from_slice(part.as_bytes());
        }
    }
}

impl Visit for Line<'_> {
    fn record_u64(&mut self, field: &Field, value: u64) {
        self.value(field.name(), value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.value(field.name(), value);
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.value(field.name(), value);
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.text(field.name(), value);
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.text(field.name(), &format!("{value:?}"));
    }
}

/// Appends the time in RFC 3339 form, to the microsecond. Working out the date is slow, so each
/// thread keeps the text up to the seconds, and reuses it until the second changes.
fn append_timestamp(bytes: &mut Vec<u8>, since_1970: Duration) {
    thread_local!(static LATEST: RefCell<(Option<u64>, String)> = RefCell::default());
    LATEST.with_borrow_mut(|(second, text)| {
        if *second != Some(since_1970.as_secs()) {
            *second = Some(since_1970.as_secs());
            let time = SystemTime::UNIX_EPOCH + since_1970;
            *text = humantime::format_rfc3339_seconds(time).to_string().replace('Z', ".");
        }
        bytes.extend_from_slice(text.as_bytes());
    });
    let mut fraction = *b"000000Z";
    let mut microseconds = since_1970.subsec_micros();
    for digit in fraction[..6].iter_mut().rev() {
        *digit += (microseconds % 10) as u8;
        microseconds /= 10;
    }
    bytes.extend_from_slice(&fraction);
}

fn priority(level: Level) -> &'static str {
    match level {
        Level::ERROR => "<3>",
        Level::WARN => "<4>",
        Level::INFO => "<6>",
        _ => "<7>",
    }
}

fn color(level: Level) -> &'static str {
    match level {
        Level::ERROR => "\x1b[31m",
        Level::WARN => "\x1b[33m",
        Level::INFO => "\x1b[32m",
        _ => "\x1b[34m",
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::Value;

    use super::*;

    fn joined(format: LogFormat, name: &str) -> String {
        let mut bytes = Vec::new();
        let mut line =
            Line::begin(&mut bytes, Style { format, color: false, journal: false }, Level::INFO);
        line.text("message", "joined");
        line.text("name", name);
        line.value("session", 7);
        line.end();
        let line = String::from_utf8(bytes).unwrap();
        let line = line.strip_suffix('\n').unwrap();
        assert!(line.bytes().all(|byte| byte >= b' '), "a control byte in {line:?}");
        line.to_owned()
    }

    #[test]
    fn timestamps_follow_the_clock_in_both_directions() {
        for microseconds in [0, 7, 999_999, 1_000_000, 1_798_192_800_123_456, 1_000_010] {
            let time = Duration::from_micros(microseconds);
            let mut bytes = Vec::new();
            append_timestamp(&mut bytes, time);
            let expected = humantime::format_rfc3339_micros(SystemTime::UNIX_EPOCH + time);
            assert_eq!(String::from_utf8(bytes).unwrap(), expected.to_string());
        }
    }

    const HOSTILE: &str = r#"(["\\\n\r\x00\x1b =,:{}\[\]a]|\\u0022|session=1|\PC){0,12}"#;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_name_stays_one_json_field(name in HOSTILE) {
            let line: Value = serde_json::from_str(&joined(LogFormat::Json, &name)).unwrap();
            let expected = serde_json::json!({
                "timestamp": line["timestamp"],
                "level": "INFO",
                "message": "joined",
                "name": name,
                "session": 7,
            });
            prop_assert_eq!(line, expected);
        }

        #[test]
        fn any_name_stays_one_text_field(name in HOSTILE) {
            let line = joined(LogFormat::Text, &name);
            let (_, fields) = line.split_once("Z  INFO joined name=").unwrap();
            let shown = fields.strip_suffix(" session=7").unwrap();
            if shown.contains(['"', ' ', '=']) {
                prop_assert_eq!(serde_json::from_str::<String>(shown).unwrap(), name);
            } else {
                prop_assert_eq!(shown, name);
            }
        }
    }
}
