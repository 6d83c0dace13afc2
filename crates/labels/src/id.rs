//! The id of a row.

use std::fmt;

use sha2::{Digest, Sha256};

/// With 80 bits, the chance that any two of a billion rows share an id is under one in a million.
const HEX_DIGITS: usize = 20;

/// The id of a row: 20 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId([u8; HEX_DIGITS]);

impl RowId {
    /// The start of the SHA-256 of `fields`, each followed by a zero byte.
    pub fn of(fields: &[&str]) -> Self {
        let mut hasher = Sha256::new();
        for field in fields {
            hasher.update(field);
            hasher.update([0]);
        }
        let mut digits = [0; HEX_DIGITS];
        hex::encode_to_slice(&hasher.finalize()[..HEX_DIGITS / 2], &mut digits)
            .expect("a byte makes two digits");
        Self(digits)
    }

    /// The id as the `id` column holds it.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("hexadecimal digits are ASCII")
    }
}

impl fmt::Display for RowId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl fmt::Debug for RowId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}
