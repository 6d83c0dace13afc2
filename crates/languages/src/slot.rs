//! All that the metrics need to know about a prefix.

use std::fmt;
use std::str::FromStr;

use repoquarry_language::{Part, Place};

use crate::AnyLanguage;

const BLANKS: [char; 2] = [' ', '\t'];

/// The place in an assertion that a prediction fills, and the language that it is read in.
///
/// Its text form is stable. That is the name of a [`Part`], then `:N` if N brackets around a
/// statement's test are open, then `+(` if the prefix's last bracket was moved to the completion:
/// `operand`, `test:1+(`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The language.
    pub language: AnyLanguage,
    /// The place at the end of the whole prefix.
    pub place: Place,
    bracket_moved: bool,
}

impl Slot {
    /// The slot at the end of a whole prefix.
    pub fn new(language: AnyLanguage, place: Place) -> Self {
        Self { language, place, bracket_moved: false }
    }

    /// The slot at the end of a prefix in the default language, for a row that has none stored.
    pub fn of(assertion_type: &str, prefix: &str) -> Self {
        let language = AnyLanguage::default();
        Self::new(language, language.recover(assertion_type, prefix, "").place)
    }

    /// The slot of a prompt that lacks the end of the prefix: `moved`, which is spaces, tabs and at
    /// most one `(`. Predictions then continue that prompt.
    #[must_use]
    pub fn with_moved(self, moved: &str) -> Self {
        Self { bracket_moved: moved.contains('('), ..self }
    }

    /// The target in a completion, which starts with what was moved.
    pub fn target_in(self, completion: &str) -> &str {
        self.after_moved(completion).unwrap_or(completion).trim_start_matches(BLANKS)
    }

    /// What follows the moved bracket, or nothing if `text` lacks that bracket.
    pub fn after_moved(self, text: &str) -> Option<&str> {
        if self.bracket_moved {
            text.trim_start_matches(BLANKS).strip_prefix('(')
        } else {
            Some(text)
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.place.part.name())?;
        if self.place.open_brackets > 0 {
            write!(formatter, ":{}", self.place.open_brackets)?;
        }
        formatter.write_str(if self.bracket_moved { "+(" } else { "" })
    }
}

/// A text that is not the text form of a [`Slot`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a slot that this release knows; export the dataset again, or upgrade")]
pub struct ParseSlotError(String);

impl FromStr for Slot {
    type Err = ParseSlotError;

    fn from_str(text: &str) -> Result<Self, ParseSlotError> {
        let unmoved = text.strip_suffix("+(");
        let rest = unmoved.unwrap_or(text);
        let (name, count) = rest.split_once(':').unwrap_or((rest, "0"));
        match (Part::ALL.iter().find(|part| part.name() == name), count.parse()) {
            (Some(&part), Ok(open_brackets)) => Ok(Self {
                language: AnyLanguage::default(),
                place: Place { part, open_brackets },
                bracket_moved: unmoved.is_some(),
            }),
            _ => Err(ParseSlotError(text.chars().take(40).collect())),
        }
    }
}
