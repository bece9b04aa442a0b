//! Turns an event into one line of text or JSON.
//!
//! The stock formatter of `tracing-subscriber` would cost more than the rest of a turn together.

use std::fmt::Debug;
use std::io::Write;
use std::time::SystemTime;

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
}

/// One line being appended to a buffer. Writing to memory cannot fail, so results are ignored.
pub(super) struct Line<'a> {
    bytes: &'a mut Vec<u8>,
    format: LogFormat,
}

impl<'a> Line<'a> {
    pub(super) fn begin(bytes: &'a mut Vec<u8>, style: Style, level: Level) -> Self {
        let now = humantime::format_rfc3339_micros(SystemTime::now().max(SystemTime::UNIX_EPOCH));
        let name = level.as_str();
        let _ = match style.format {
            LogFormat::Json => write!(bytes, r#"{{"timestamp":"{now}","level":"{name}""#),
            LogFormat::Text if style.color => {
                write!(bytes, "\x1b[2m{now}\x1b[0m \x1b[{}m{name:>5}\x1b[0m", color(level))
            }
            LogFormat::Text => write!(bytes, "{now} {name:>5}"),
        };
        Self { bytes, format: style.format }
    }

    /// `key` is an identifier in our source, so it needs no escaping.
    pub(super) fn value(&mut self, key: &str, value: impl Serialize) {
        match self.format {
            LogFormat::Json => self.append([",\"", key, "\":"]),
            LogFormat::Text => self.append([" ", key, "="]),
        }
        let _ = serde_json::to_writer(&mut *self.bytes, &value);
    }

    /// In the text format, anything but a plain word is quoted and escaped as in JSON.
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

fn color(level: Level) -> u8 {
    match level {
        Level::ERROR => 31,
        Level::WARN => 33,
        Level::INFO => 32,
        _ => 34,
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
        let mut line = Line::begin(&mut bytes, Style { format, color: false }, Level::INFO);
        line.text("message", "joined");
        line.text("name", name);
        line.value("session", 7);
        line.end();
        let line = String::from_utf8(bytes).unwrap();
        let line = line.strip_suffix('\n').unwrap();
        assert!(line.bytes().all(|byte| byte >= b' '), "a control byte in {line:?}");
        line.to_owned()
    }

    const HOSTILE: &str = r#"(["\\\n\r\x00\x1b =,:{}a]|\\u0022|session=1|\PC){0,12}"#;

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
