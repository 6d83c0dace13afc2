//! A cut-off date.

use std::fmt;
use std::str::FromStr;

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};
use serde::{Deserialize, Serialize, Serializer};
use toml::Value;
use toml::value::{Datetime, Offset};

use crate::error::Error;
use crate::text::quote;

const UNIX_EPOCH: DateTime = civil::date(1970, 1, 1).at(0, 0, 0, 0);

/// The last day or instant before a cut-off, such as `2024-12-31` or `2024-12-31T18:00:00Z`.
/// Without an offset it is in UTC.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct Until {
    pub(crate) end: i64,
}

impl Until {
    /// The first Unix second after the cut-off.
    pub fn end(self) -> i64 {
        self.end
    }
}

impl fmt::Display for Until {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let last = UNIX_EPOCH.saturating_add(SignedDuration::from_secs(self.end - 1));
        match self.end % 86_400 {
            0 => write!(formatter, "{}", last.date()),
            _ => write!(formatter, "{last}Z"),
        }
    }
}

impl Serialize for Until {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Until {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |cause| Error::Options(format!("{}: {cause}", quote(text)));
        Self::try_from(Written(Value::from(text))).map_err(refuse)
    }
}

/// A TOML date or string.
#[derive(Deserialize)]
#[serde(transparent)]
struct Written(Value);

impl TryFrom<Written> for Until {
    type Error = &'static str;

    fn try_from(Written(value): Written) -> Result<Self, Self::Error> {
        let written = match value {
            Value::Datetime(written) => Some(written),
            Value::String(text) => text.trim().parse().ok(),
            _ => None,
        };
        let last = written.and_then(last_second);
        last.map(|last| Self { end: last + 1 })
            .ok_or("expected a date like 2024-12-31, or a time like 2024-12-31T18:00:00Z")
    }
}

fn last_second(Datetime { date, time, offset }: Datetime) -> Option<i64> {
    let date = date?;
    let (hour, minute, second) = time
        .map_or((23, 59, 59), |time| (time.hour, time.minute, time.second.unwrap_or(0).min(59)));
    let [month, day, hour, minute, second] =
        [date.month, date.day, hour, minute, second].map(u8::cast_signed);
    let local = DateTime::new(date.year.cast_signed(), month, day, hour, minute, second, 0).ok()?;
    let ahead = match offset {
        Some(Offset::Custom { minutes }) => i64::from(minutes) * 60,
        Some(Offset::Z) | None => 0,
    };
    Some(local.duration_since(UNIX_EPOCH).as_secs() - ahead)
}
