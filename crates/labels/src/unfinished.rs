//! Finds the assertion that a prefix ends in.

use std::sync::LazyLock;

use memchr::memmem::FinderRev;

use crate::tokens::{Token, is_word_byte, tokens};

/// These two bound the work for a prefix that does not end in an assertion.
const MAX_ASSERTION_BYTES: usize = 64 << 10;
const MAX_TRIES: usize = 64;

static ASSERT: LazyLock<FinderRev> = LazyLock::new(|| FinderRev::new("assert"));

/// The part of an assertion that stands before its target.
pub(crate) struct Unfinished<'a> {
    /// `assert`, or the name that is called.
    pub(crate) name: &'a str,
    /// The tokens after the last bracket that is still open, or after `assert`, without line breaks.
    pub(crate) tokens: Vec<Token<'a>>,
}

impl<'a> Unfinished<'a> {
    /// Python cannot be read backwards, so this tries each word that could start the assertion,
    /// last first. A word in a string or in a finished assertion fails, because the text after it
    /// does not read as an assertion that is still open.
    pub(crate) fn at_end_of(prefix: &'a str, is_name: impl Fn(&str) -> bool) -> Option<Self> {
        let tail =
            &prefix[prefix.ceil_char_boundary(prefix.len().saturating_sub(MAX_ASSERTION_BYTES))..];
        let starts_word = |&at: &usize| at == 0 || !is_word_byte(tail.as_bytes()[at - 1]);
        let starts = ASSERT.rfind_iter(tail.as_bytes()).filter(starts_word);
        starts.take(MAX_TRIES).find_map(|start| Self::read(&tail[start..], &is_name))
    }

    fn read(code: &'a str, is_name: impl Fn(&str) -> bool) -> Option<Self> {
        let mut rest = tokens(code);
        let Token::Text(name) = rest.next()? else { return None };
        let is_call = name != "assert";
        if !is_name(name) || is_call && rest.next()? != Token::Open {
            return None;
        }
        let mut tokens = Vec::with_capacity(32);
        // For each open bracket, how many tokens there are up to and including it.
        let mut open = Vec::new();
        for token in rest {
            match token {
                Token::Unclosed => return None,
                Token::LineBreak if !is_call && open.is_empty() => return None,
                Token::LineBreak => continue,
                Token::Open => open.push(tokens.len() + 1),
                Token::Close => _ = open.pop()?,
                _ => {}
            }
            tokens.push(token);
        }
        tokens.drain(..open.last().copied().unwrap_or(0));
        // A statement may have brackets around its whole test. A call's target is in no others.
        (!is_call || open.is_empty()).then_some(Self { name, tokens })
    }
}
