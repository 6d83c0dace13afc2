//! The steps that look at one pair alone.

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

/// What the steps that need no other row made of one row, to hand to a
/// [`Deduplicator`](crate::Deduplicator).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// The row as it came, if it got as far as step 1.
    pub(crate) raw: Option<Digest>,
    pub(crate) outcome: Result<Pair, Reason>,
}

impl Verdict {
    /// Changes whenever the serialised form or a rule does. Key any cache of verdicts on it.
    pub const VERSION: u32 = 2;

    /// A row that is dropped before step 1, and so is the original of no duplicate.
    pub fn rejected(reason: Reason) -> Self {
        Self { raw: None, outcome: Err(reason) }
    }

    /// The cleaned pair, unless a step dropped it. It may yet prove to be a duplicate.
    pub fn pair(&self) -> Option<&Pair> {
        self.outcome.as_ref().ok()
    }
}

/// Runs every step that needs no other row. Threads can share one.
#[derive(Debug)]
pub struct Filter {
    settings: Settings,
    tokenizer: Option<Tokenizer>,
}

impl Filter {
    /// Without a tokenizer, step 8 drops nothing.
    pub fn new(settings: Settings, tokenizer: Option<Tokenizer>) -> Self {
        Self { settings, tokenizer }
    }

    /// Judges a function as it stands in its source, and the value of its docstring.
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

    /// Steps 2 to 9.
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

/// Step 2: neither is blank, and the function has more than its docstring.
pub fn check_not_empty(code: &str, docstring: &str) -> Result<(), Reason> {
    let blank = |text: &str| text.chars().all(is_space);
    if blank(code) || blank(docstring) || !has_body(code) { Err(Reason::Empty) } else { Ok(()) }
}

/// Steps 3 and 4: both have from `min_chars` to `max_chars` characters.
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

/// Step 5: the function as valid Python 3, dedented, without comments or docstrings.
pub fn clean_code(code: &str, settings: &Settings) -> Result<String, Reason> {
    match strip(code) {
        Ok(stripped) if stripped.is_stub && settings.drop_stubs => Err(Reason::Stub),
        Ok(stripped) => Ok(stripped.code),
        Err(StripError::Python2) => Err(Reason::Python2),
        Err(_) => Err(Reason::BrokenCode),
    }
}

/// Step 8: the docstring, still indented, has from `min_tokens` to `max_tokens` tokens.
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

/// Text saved with CRLF or CR throughout, as if saved with LF. Where other lines end in LF alone,
/// a CR came from a `\r` escape and stays.
fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') && text.matches('\n').count() == text.matches("\r\n").count() {
        Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        Cow::Borrowed(text)
    }
}
