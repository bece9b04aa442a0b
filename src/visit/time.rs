//! Moments by the wall clock, for what is stored and shown.

use std::fmt::{self, Display};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Serialize, Serializer};

/// Milliseconds since 1970. Shown to the second, as RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct UnixTime(pub(crate) i64);

impl UnixTime {
    const END_OF_YEAR_9999: i64 = 253_402_300_799;

    pub(crate) fn now() -> Self {
        Self::ago(Duration::ZERO)
    }

    pub(crate) fn ago(age: Duration) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self(now.saturating_sub(age).as_millis().try_into().unwrap_or(i64::MAX))
    }

    pub(crate) fn after(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time.as_millis().try_into().unwrap_or(i64::MAX)))
    }

    pub(crate) fn from_seconds(seconds: i64) -> Self {
        Self(seconds.saturating_mul(1000))
    }

    pub(crate) fn seconds(self) -> i64 {
        self.0 / 1000
    }

    /// Like `2026-12-08 09:05`.
    pub(crate) fn in_zone(self, zone: &TimeZone) -> String {
        self.formatted(zone, "%Y-%m-%d %H:%M")
    }

    /// Like `09:05`.
    pub(crate) fn time_of_day(self, zone: &TimeZone) -> String {
        self.formatted(zone, "%H:%M")
    }

    fn formatted(self, zone: &TimeZone, format: &str) -> String {
        let time = Timestamp::from_millisecond(self.0.max(0)).unwrap_or(Timestamp::MAX);
        zone.to_datetime(time).strftime(format).to_string()
    }
}

impl Display for UnixTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.seconds().clamp(0, Self::END_OF_YEAR_9999).cast_unsigned();
        humantime::format_rfc3339(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).fmt(f)
    }
}

impl Serialize for UnixTime {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
