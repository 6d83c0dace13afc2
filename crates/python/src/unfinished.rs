//! Finds the assertion that a prefix ends in, for a stored row that does not say what it is.
//!
//! Python cannot be read backwards, and from its top a prefix may be long, cut or broken. So each
//! word that could start the assertion is tried, last first. A word in a string or in a finished
//! assertion fails, because the text after it does not read as an assertion that is still open.

use std::sync::LazyLock;

use memchr::memmem::FinderRev;
use repoquarry_language::{Part, Reading};

use crate::calls::{Call, RoleRule, Target};
use crate::lexemes::Lexer;
use crate::quotes::is_word_byte;
use crate::reading::{guess, read};

static ASSERT: LazyLock<FinderRev<'static>> = LazyLock::new(|| FinderRev::new("assert"));

/// The role and place of a row's target. Where the prefix does not end inside an assertion of that
/// type, they are the usual ones of the type.
pub fn recover(assertion_type: &str, prefix: &str, target: &str) -> Reading {
    let part = if assertion_type == "assert" { Part::Operand } else { Part::Argument };
    let found = readings(assertion_type, prefix, target).next();
    found.unwrap_or_else(|| guess(call_of(assertion_type), part, prefix))
}

/// Every way to read the end of `prefix` as an assertion of this type, the shortest first.
pub fn readings<'a>(
    assertion_type: &'a str,
    prefix: &'a str,
    target: &'a str,
) -> impl Iterator<Item = Reading> {
    let name = assertion_type.strip_prefix("self.").unwrap_or(assertion_type);
    let is_fixed =
        |call: &Call<'_>| matches!(call.role, RoleRule::Always(_)) && call.target != Target::Second;
    let fixed = call_of(assertion_type)
        .filter(is_fixed)
        .map(|call| guess(Some(call), Part::Argument, prefix));
    let bytes = if fixed.is_some() { &[] } else { prefix.as_bytes() };
    let starts =
        ASSERT.rfind_iter(bytes).filter(move |&at| at == 0 || !is_word_byte(bytes[at - 1]));
    // This keeps the work linear in the length of the prefix.
    let mut budget = 16 * prefix.len();
    let tries = starts.map_while(move |start| {
        let mut lexer = Lexer::new(&prefix[start..]);
        let found = read_from(name, &prefix[..start], &mut lexer, target);
        budget = budget.checked_sub(lexer.at)?;
        Some(found)
    });
    fixed.into_iter().chain(tries.flatten())
}

fn call_of(assertion_type: &str) -> Option<Call<'_>> {
    let (owner, name) = assertion_type.split_once('.').unwrap_or(("self", assertion_type));
    Call::of(owner, name)
}

fn read_from(name: &str, above: &str, lexer: &mut Lexer<'_>, target: &str) -> Option<Reading> {
    let word = lexer.next()?.text;
    if word != name && !(name == "assert_*" && word.starts_with("assert_")) {
        return None;
    }
    if word == "assert" {
        let above = above.trim_end_matches([' ', '\t', '\x0c']);
        let starts_statement = above.is_empty() || above.ends_with(['\n', '\r', ';', ':']);
        return starts_statement.then(|| read(None, lexer, target))?;
    }
    (lexer.next()?.text == "(").then(|| read(Some(Call::of("self", word)?), lexer, target))?
}
