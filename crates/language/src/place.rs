//! The place in an assertion that a prediction fills.

use serde::{Deserialize, Serialize};

/// What models write at the end of their text. `<|` and `<｜` start a whole family of such markers.
const END_MARKERS: [&str; 8] =
    ["<|", "<｜", "</s>", "<eos>", "<EOT>", "<end_of_turn>", "<pad>", "<file_sep>"];

/// All that a language needs to know about a prefix to tell where a prediction ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The part of the assertion that the target is.
    pub part: Part,
    /// How many redundant brackets around a statement's test are open.
    pub open_brackets: u8,
}

/// The part of an assertion that a target is.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Part {
    /// The whole test of a statement.
    Test,
    /// The last operand of its comparison.
    Operand,
    /// One argument of a call, or a keyword's value.
    Argument,
    /// The first two arguments.
    Two,
    /// The first argument, with the keywords when it is the only positional one.
    Keywords,
    /// The last positional argument.
    Last,
}

impl Part {
    /// Every part.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// Whether it is among a call's arguments, so that the target ends with the call's bracket.
    pub fn is_in_call(self) -> bool {
        !matches!(self, Self::Test | Self::Operand)
    }

    /// Its name in the column `slot`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl From<Part> for Place {
    fn from(part: Part) -> Self {
        Self { part, open_brackets: 0 }
    }
}

/// A target, or a model's raw continuation, with the place at which it starts.
#[derive(Clone, Copy, Debug)]
pub struct Answer<'a> {
    /// The place.
    pub place: Place,
    /// The text, which may go on past the answer's end.
    pub text: &'a str,
}

/// Whether a model's text ends here. Only a language knows whether this is inside a string.
pub fn starts_with_end_marker(text: &str) -> bool {
    text.starts_with('<') && END_MARKERS.iter().any(|marker| text.starts_with(marker))
}
