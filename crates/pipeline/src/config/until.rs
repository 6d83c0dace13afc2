//! The date cut-off.

use jiff::civil::{self, DateTime};
use serde::Deserialize;
use toml::Value;
use toml::value::{Datetime, Offset};

/// The first Unix second after a date or a time. Without an offset, either is in UTC.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Until(pub i64);

impl TryFrom<Value> for Until {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let written = match value {
            Value::Datetime(written) => Some(written),
            Value::String(text) => text.trim().parse().ok(),
            _ => None,
        };
        let last = written.and_then(last_second);
        last.map(|last| Self(last + 1))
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
