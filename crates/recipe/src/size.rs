//! An amount of disk space.

use std::str::FromStr;

use bytesize::ByteSize;
use serde::Deserialize;
use toml::Value;

use crate::error::Error;
use crate::text::quote;

/// A size with its unit, such as `500MB`, `20G` or `1.5 TiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Written")]
pub struct Size(u64);

impl Size {
    /// The size in bytes.
    pub fn bytes(self) -> u64 {
        self.0
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |cause| Error::Options(format!("{}: {cause}", quote(text)));
        Self::try_from(Written(Value::from(text))).map_err(refuse)
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Written(Value);

impl TryFrom<Written> for Size {
    type Error = &'static str;

    fn try_from(Written(value): Written) -> Result<Self, Self::Error> {
        // Whoever writes a bare 20 seldom means bytes, and would lose the whole cache.
        let text = value.as_str().map(str::trim).filter(|it| it.ends_with(char::is_alphabetic));
        let size = text.and_then(|text| text.parse::<ByteSize>().ok());
        size.map(|size| Self(size.0)).ok_or("expected a size with its unit, like 500MB or 20GB")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_needs_a_unit() {
        let bytes = |text: &str| text.parse::<Size>().ok().map(Size::bytes);
        let sizes = ["20G", " 1.5 gb ", "2KiB", "0B"].map(bytes);
        assert_eq!(sizes, [20_000_000_000, 1_500_000_000, 2048, 0].map(Some));
        assert_eq!(["20", "GB", "-1GB", "1,5GB", "5 apples", ""].map(bytes), [None; 6]);
    }
}
