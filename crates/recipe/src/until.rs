//! The date cut-off.

use std::str::FromStr;

use jiff::civil::{self, DateTime};
use serde::Deserialize;
use toml::Value;
use toml::value::{Datetime, Offset};

use crate::error::Error;
use crate::text::quote;

/// The last day or instant whose commits are used, such as `2024-12-31` or `2024-12-31T18:00:00Z`.
/// Without an offset it is in UTC.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct Until {
    /// The first Unix second that is left out.
    pub(crate) end: i64,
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
    Some(local.duration_since(civil::date(1970, 1, 1).at(0, 0, 0, 0)).as_secs() - ahead)
}
