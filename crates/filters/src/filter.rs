//! Runs the steps that look at one row alone, and so can run in parallel. The README lists the steps
//! by number.

use std::borrow::Cow;

use repoquarry_python::{StripError, has_body, strip};
use serde::{Deserialize, Serialize};

use crate::duplicates::{Digest, digest};
use crate::indentation::is_space;
use crate::{
    Reason, Settings, Tokenizer, cleandoc, has_markup, has_sections, is_english, unindent,
};

/// A function and its docstring, cleaned.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pair {
    /// The function, dedented, without comments or docstrings.
    pub code: String,
    /// The docstring with no line indented.
    pub docstring: String,
    /// The docstring as `inspect.cleandoc` gives it, which still parses as Google style.
    pub docstring_indented: String,
}

/// The result of [`Filter::judge`] for one row. Pass it to a [`Deduplicator`](crate::Deduplicator)
/// for the final decision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// The digest of the row before cleaning, or `None` if the row was dropped before step 1.
    pub(crate) raw: Option<Digest>,
    pub(crate) outcome: Result<Pair, Reason>,
}

impl Verdict {
    /// This number changes whenever a rule or the serialised form does. Include it in the key of
    /// any cache of verdicts.
    pub const VERSION: u32 = 6;

    /// The verdict for a row that is dropped before step 1. No later row counts as its duplicate.
    pub fn rejected(reason: Reason) -> Self {
        Self { raw: None, outcome: Err(reason) }
    }

    /// Whether the row got as far as step 1. If not, its code played no part in the verdict.
    pub fn has_read_code(&self) -> bool {
        self.raw.is_some()
    }

    /// The cleaned pair, unless a step dropped it. It may yet prove to be a duplicate.
    pub fn pair(&self) -> Option<&Pair> {
        self.outcome.as_ref().ok()
    }
}

/// Runs every step that looks at one row alone. Threads can share one filter.
#[derive(Debug)]
pub struct Filter {
    settings: Settings,
    tokenizer: Option<Tokenizer>,
}

impl Filter {
    /// Creates a filter. Without a tokenizer, step 8 drops nothing.
    pub fn new(settings: Settings, tokenizer: Option<Tokenizer>) -> Self {
        Self { settings, tokenizer }
    }

    /// Checks and cleans one row. `code` is the function as it stands in its source, and
    /// `docstring` is the value of its docstring.
    pub fn judge(&self, code: &str, docstring: &str, in_test_file: bool) -> Verdict {
        if in_test_file && self.settings.drop_tests {
            return Verdict::rejected(Reason::TestFile);
        }
        let docstring = with_line_feeds(docstring);
        if !has_sections(&docstring, &self.settings) {
            return Verdict::rejected(Reason::NotGoogleStyle);
        }
        let code = with_line_feeds(code);
        Verdict { raw: Some(digest(&code, &docstring)), outcome: self.clean(&code, &docstring) }
    }

    /// Runs steps 2 to 8, and removes the docstring's indentation for step 9.
    fn clean(&self, code: &str, docstring: &str) -> Result<Pair, Reason> {
        let settings = &self.settings;
        check_not_empty(code, docstring)?;
        check_lengths(code, docstring, settings)?;
        let code = clean_code(code, settings)?;
        if settings.english_only && !is_english(docstring) {
            return Err(Reason::NotEnglish);
        }
        if settings.drop_markup && has_markup(docstring) {
            return Err(Reason::Markup);
        }
        if let Some(tokenizer) = &self.tokenizer {
            check_tokens(docstring, tokenizer, settings)?;
        }
        Ok(Pair { code, docstring: unindent(docstring), docstring_indented: cleandoc(docstring) })
    }
}

/// Step 2: checks that neither text is blank, and that the function has more than its docstring.
pub fn check_not_empty(code: &str, docstring: &str) -> Result<(), Reason> {
    let blank = |text: &str| text.chars().all(is_space);
    if blank(code) || blank(docstring) || !has_body(code) { Err(Reason::Empty) } else { Ok(()) }
}

/// Steps 3 and 4: checks that both texts have from `min_chars` to `max_chars` characters.
pub fn check_lengths(code: &str, docstring: &str, settings: &Settings) -> Result<(), Reason> {
    let (code, docstring) = (code.chars().count(), docstring.chars().count());
    if code.min(docstring) < settings.min_chars {
        Err(Reason::TooShort)
    } else if code.max(docstring) > settings.max_chars {
        Err(Reason::TooLong)
    } else {
        Ok(())
    }
}

/// Step 5: checks that the function is valid Python 3, and returns it dedented and without comments
/// or docstrings.
pub fn clean_code(code: &str, settings: &Settings) -> Result<String, Reason> {
    match strip(code) {
        Ok(stripped) if stripped.is_stub && settings.drop_stubs => Err(Reason::Stub),
        Ok(stripped) => Ok(stripped.code),
        Err(StripError::Python2) => Err(Reason::Python2),
        Err(StripError::TooComplex) => Err(Reason::TooComplex),
        Err(_) => Err(Reason::BrokenCode),
    }
}

/// Step 8: checks that the docstring, still indented, has from `min_tokens` to `max_tokens` tokens.
pub fn check_tokens(
    docstring: &str,
    tokenizer: &Tokenizer,
    settings: &Settings,
) -> Result<(), Reason> {
    match tokenizer.count(docstring) {
        count if count < settings.min_tokens => Err(Reason::TooFewTokens),
        count if count > settings.max_tokens => Err(Reason::TooManyTokens),
        _ => Ok(()),
    }
}

/// Converts line ends to LF in text that uses CRLF or CR throughout. If some lines end in LF alone,
/// any CR came from a `\r` escape, and so it stays.
fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') && text.matches('\n').count() == text.matches("\r\n").count() {
        Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        Cow::Borrowed(text)
    }
}
