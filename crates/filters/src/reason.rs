//! The reasons for which a row is dropped. The README lists the steps that they belong to.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a row was dropped. [`Reason::ALL`] has the order of the steps.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// An imported row is not Python. The caller decides this.
    OtherLanguage,
    /// The function is in a test file, and `drop_tests` is set.
    TestFile,
    /// The docstring lacks the sections asked for.
    NotGoogleStyle,
    /// Step 1: an earlier row has the same code and docstring.
    Duplicate,
    /// Step 2: the code or docstring is blank, or the body is only its docstring.
    Empty,
    /// Step 3: the code or docstring is under `min_chars`.
    TooShort,
    /// Step 4: the code or docstring is over `max_chars`.
    TooLong,
    /// Step 5: the code is not one valid function.
    BrokenCode,
    /// Step 5: the code has syntax that only Python 2 accepts.
    Python2,
    /// Step 5: the code is nested too deeply, or is too large, to be checked.
    TooComplex,
    /// The function does nothing, and `drop_stubs` is set.
    Stub,
    /// Step 6: the docstring is in another language.
    NotEnglish,
    /// Step 7: the docstring has an HTML tag or a URL.
    Markup,
    /// Step 8: the docstring is under `min_tokens`.
    TooFewTokens,
    /// Step 8: the docstring is over `max_tokens`.
    TooManyTokens,
    /// Step 9: an earlier pair is the same once both are cleaned.
    DuplicateAfterCleaning,
    /// A kept pair is nearly the same, and `drop_near_duplicates` is set.
    NearDuplicate,
}

impl Reason {
    /// Every reason, in the order of the steps.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The name under which the reason appears in statistics and in the table of rejected rows.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
