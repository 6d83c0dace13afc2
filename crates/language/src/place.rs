//! The place in an assertion that a prediction fills.

use serde::{Deserialize, Serialize};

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
    /// One argument, without the bracket after it.
    Value,
}

impl Part {
    /// Every part.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// Whether it is among a call's arguments, so that the target ends with the call's bracket.
    pub fn is_in_call(self) -> bool {
        !matches!(self, Self::Test | Self::Operand | Self::Value)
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

/// The length of the special token that starts `text`, such as `<|im_end|>`, `</s>`, `<turn|>` or
/// `[/INST]`. They are known by their form. Only a language knows whether one is inside a string.
pub fn special_token_len(text: &str) -> Option<usize> {
    const MAX_BYTES: usize = 48;
    let (inside, closer) = match text.strip_prefix('<') {
        Some(inside) => (inside, '>'),
        None => (text.strip_prefix("[/")?, ']'),
    };
    let is_in_name = |it: char| it.is_ascii_alphanumeric() || "_:/|｜▁-".contains(it);
    let inside = &inside[..inside.floor_char_boundary(MAX_BYTES)];
    let after = inside.trim_start_matches(is_in_name);
    let name = &inside[..inside.len() - after.len()];
    let opener = if closer == '>' { 1 } else { 2 };
    (after.starts_with(closer) && name.contains(char::is_alphabetic))
        .then_some(opener + name.len() + 1)
}

/// Whether a model's text ends here, at a special token or at the start of one that was cut off.
pub fn starts_with_end_marker(text: &str) -> bool {
    text.starts_with(['<', '['])
        && (text.starts_with("<|") || text.starts_with("<｜") || special_token_len(text).is_some())
}
