//! Reduces Python statements to the names that they use and the names that they bind.
//!
//! This works on tokens and builds no syntax tree. So it gives a result for Python 2, for broken
//! code, and for the last line of a prefix, which always stops in the middle of a statement.

mod chain;
mod decorator;
mod import;
mod statement;

use repoquarry_python::Token;

pub(crate) use self::chain::{Chain, Step};
pub(crate) use self::decorator::Decorator;
pub(crate) use self::import::{Import, ModulePath};
pub(crate) use self::statement::{Assignment, Effect, Signature, Statement, Target, parse_line};

/// An identifier. Most are short enough to be stored without an allocation.
pub(crate) type Name = compact_str::CompactString;

/// The index of each token that is outside all brackets, not counting the brackets themselves.
fn outside_brackets(tokens: &[Token<'_>]) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    (0..tokens.len()).filter(move |&index| {
        match tokens[index] {
            Token::Punctuation("(" | "[" | "{") => depth += 1,
            Token::Punctuation(")" | "]" | "}") => depth = depth.saturating_sub(1),
            _ => return depth == 0,
        }
        false
    })
}

/// Splits at the first `separator` outside brackets. Without one, the second part is empty.
fn split_once<'a, 'b>(
    tokens: &'a [Token<'b>],
    separator: Token<'_>,
) -> (&'a [Token<'b>], &'a [Token<'b>]) {
    match outside_brackets(tokens).find(|&index| tokens[index] == separator) {
        Some(index) => (&tokens[..index], &tokens[index + 1..]),
        None => (tokens, &[]),
    }
}

/// Splits at each `separator` outside brackets.
fn split<'a, 'b>(
    mut tokens: &'a [Token<'b>],
    separator: &'static str,
) -> impl Iterator<Item = &'a [Token<'b>]> {
    std::iter::from_fn(move || {
        let (part, rest) = split_once(tokens, Token::Punctuation(separator));
        let is_done = tokens.is_empty();
        tokens = rest;
        (!is_done).then_some(part)
    })
}

/// For tokens that start with a bracket, the tokens inside it and those after it.
fn bracketed<'a, 'b>(tokens: &'a [Token<'b>]) -> Option<(&'a [Token<'b>], &'a [Token<'b>])> {
    let [Token::Punctuation("(" | "["), rest @ ..] = tokens else { return None };
    let mut depth = 1;
    let close = rest.iter().position(|token| {
        depth += i32::from(matches!(token, Token::Punctuation("(" | "[" | "{")));
        depth -= i32::from(matches!(token, Token::Punctuation(")" | "]" | "}")));
        depth == 0
    });
    Some(close.map_or((rest, &[]), |close| (&rest[..close], &rest[close + 1..])))
}

fn strings(tokens: &[Token<'_>]) -> Vec<Name> {
    let body = |token: &Token<'_>| match token {
        Token::String { body, .. } => Some(Name::from(*body)),
        _ => None,
    };
    tokens.iter().filter_map(body).collect()
}
