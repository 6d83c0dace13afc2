//! The proportions of the train, validation and test splits.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::Error;

/// The sum of the three shares. They are stored as whole millionths, so that the size of a split
/// never depends on floating-point rounding.
const WHOLE: u32 = 1_000_000;
const PERCENT: u32 = WHOLE / 100;

/// How much goes to train, val and test: 80/10/10 by default.
///
/// It is read from `{train, val, test}` as percentages or fractions, and written as percentages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "UncheckedShares")]
pub struct Shares {
    pub(crate) train: u32,
    pub(crate) val: u32,
    pub(crate) test: u32,
}

impl Shares {
    /// Makes shares from percentages that add up to 100, or from fractions that add up to 1.
    pub fn new(train: f64, val: f64, test: f64) -> Result<Self, Error> {
        let given = [train, val, test];
        let in_range = given.iter().all(|share| (0.0..=100.0).contains(share));
        [PERCENT, WHOLE]
            .into_iter()
            .map(|unit| given.map(|share| (share * f64::from(unit)).round() as u32))
            .find(|parts| in_range && parts.iter().sum::<u32>() == WHOLE)
            .map(|[train, val, test]| Self { train, val, test })
            .ok_or(Error::Shares { train, val, test })
    }
}

/// `share` of `count`, rounded down.
pub(crate) fn share_rounded_down(count: usize, share: u32) -> usize {
    (count as u128 * u128::from(share) / u128::from(WHOLE)) as usize
}

/// `share` of `count`, rounded to the nearest whole number.
pub(crate) fn share_rounded(count: usize, share: u32) -> usize {
    share_rounded_down(2 * count, share).div_ceil(2)
}

fn percent(share: u32) -> f64 {
    f64::from(share) / f64::from(PERCENT)
}

impl Default for Shares {
    fn default() -> Self {
        Self { train: 80 * PERCENT, val: 10 * PERCENT, test: 10 * PERCENT }
    }
}

/// Shows the shares as percentages, such as `80/10/10`.
impl fmt::Display for Shares {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}/{}", percent(self.train), percent(self.val), percent(self.test))
    }
}

impl Serialize for Shares {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Text formats get `80` rather than `80.0`. Binary formats such as postcard do not record
        // types, so they must always get the `f64` that deserialising expects.
        let is_human_readable = serializer.is_human_readable();
        let mut fields = serializer.serialize_struct("Shares", 3)?;
        for (name, share) in [("train", self.train), ("val", self.val), ("test", self.test)] {
            if is_human_readable && share.is_multiple_of(PERCENT) {
                fields.serialize_field(name, &(share / PERCENT))?;
            } else {
                fields.serialize_field(name, &percent(share))?;
            }
        }
        fields.end()
    }
}

/// Shares as a file gives them, before they are checked to add up.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "shares like {train = 80, val = 10, test = 10}")]
struct UncheckedShares {
    train: f64,
    val: f64,
    test: f64,
}

impl Default for UncheckedShares {
    fn default() -> Self {
        let Shares { train, val, test } = Shares::default();
        Self { train: percent(train), val: percent(val), test: percent(test) }
    }
}

impl TryFrom<UncheckedShares> for Shares {
    type Error = Error;

    fn try_from(written: UncheckedShares) -> Result<Self, Error> {
        Self::new(written.train, written.val, written.test)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> Result<Shares, String> {
        serde_json::from_str(json).map_err(|error| error.to_string())
    }

    #[test]
    fn fractions_and_percentages_are_the_same_shares() {
        assert_eq!(read(r#"{"train": 0.8, "val": 0.1, "test": 0.1}"#), Ok(Shares::default()));
        assert_eq!(read("{}"), Ok(Shares::default()));
        let shares = Shares::new(0.7, 0.175, 0.125).unwrap();
        let json = serde_json::to_string(&shares).unwrap();
        assert_eq!(json, r#"{"train":70,"val":17.5,"test":12.5}"#);
        assert_eq!(read(&json), Ok(shares));
    }

    #[test]
    fn shares_that_do_not_add_up_say_what_is_allowed() {
        for json in [r#"{"train": 70}"#, r#"{"train": 100, "val": -1, "test": 0}"#] {
            assert!(read(json).unwrap_err().contains("percentages that make 100"), "{json}");
        }
        assert!(Shares::new(100.0, f64::NAN, 0.0).is_err());
        assert!(Shares::new(1e30, 1e30, 1e30).is_err());
        assert!(read(r#"{"valid": 10}"#).unwrap_err().contains("`train`, `val`, `test`"));
    }
}
