//! The settings of the steps.

use serde::{Deserialize, Serialize};

use crate::Error;

/// Decides which pairs are kept. The defaults follow the recipe of the original dataset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Accept a docstring with an arguments section or a returns section, not only with both.
    pub either_section: bool,
    /// Also accept NumPy's underlined `Parameters`, `Returns` and `Yields`.
    pub numpy_style: bool,
    /// The fewest characters in the code and in the docstring, before cleaning.
    pub min_chars: usize,
    /// The most characters in the code and in the docstring, before cleaning.
    pub max_chars: usize,
    /// The fewest tokens in the docstring.
    pub min_tokens: usize,
    /// The most tokens in the docstring.
    pub max_tokens: usize,
    /// Drop docstrings in other languages.
    pub english_only: bool,
    /// Drop docstrings with an HTML tag or a URL.
    pub drop_markup: bool,
    /// Drop functions in test files.
    pub drop_tests: bool,
    /// Drop functions that only `pass`, are `...` or raise `NotImplementedError`.
    pub drop_stubs: bool,
    /// Drop pairs that closely resemble one kept earlier.
    pub drop_near_duplicates: bool,
    /// The share of three-token runs that near-duplicates have in common, from 0.5 to 1.
    pub near_duplicate_threshold: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            either_section: false,
            numpy_style: false,
            min_chars: 20,
            max_chars: 5000,
            min_tokens: 12,
            max_tokens: 256,
            english_only: true,
            drop_markup: true,
            drop_tests: false,
            drop_stubs: false,
            drop_near_duplicates: false,
            near_duplicate_threshold: 0.85,
        }
    }
}

impl Settings {
    /// Refuses bounds that contradict each other, and a threshold out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let bounds = [
            ("chars", self.min_chars, self.max_chars),
            ("tokens", self.min_tokens, self.max_tokens),
        ];
        if let Some((unit, min, max)) = bounds.into_iter().find(|(_, min, max)| min > max) {
            return Err(Error::Bounds { unit, min, max });
        }
        if !(0.5..=1.0).contains(&self.near_duplicate_threshold) {
            return Err(Error::Threshold(self.near_duplicate_threshold));
        }
        Ok(())
    }
}
