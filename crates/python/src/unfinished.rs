//! Finds the assertion that a prefix ends in, for a stored row that does not say what it is.
//!
//! Python cannot be read backwards, and from its top a prefix may be long, cut or broken. So each
//! word that could start the assertion is tried, last first. A word in a string or in a finished
//! assertion fails, because the text after it does not read as an assertion that is still open.

use std::sync::LazyLock;

use memchr::memmem::{self, FinderRev};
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
    let fixed = fixed_call(assertion_type).map(|call| guess(Some(call), Part::Argument, prefix));
    let searched = if fixed.is_some() { "" } else { prefix };
    fixed.into_iter().chain(search(assertion_type, searched, target).map(|(_, reading)| reading))
}

/// Where the assertion starts that `prefix` ends in. A call starts with the names before its own.
pub(crate) fn start_of_assertion(assertion_type: &str, prefix: &str) -> Option<usize> {
    let start = match fixed_call(assertion_type) {
        Some(_) => memmem::rfind(prefix.as_bytes(), assertion_type.as_bytes())?,
        None => search(assertion_type, prefix, "").next()?.0,
    };
    let is_in_name = |c: char| !c.is_ascii() || is_word_byte(c as u8) || c == '.';
    Some(prefix[..start].trim_end_matches(is_in_name).len())
}

/// The call of this type, if its first argument is the target and always has the same role.
fn fixed_call(assertion_type: &str) -> Option<Call<'_>> {
    call_of(assertion_type)
        .filter(|call| matches!(call.role, RoleRule::Always(_)) && call.target != Target::Second)
}

/// Each reading, with where the assertion's keyword or name starts.
fn search<'a>(
    assertion_type: &'a str,
    prefix: &'a str,
    target: &'a str,
) -> impl Iterator<Item = (usize, Reading)> {
    let name = assertion_type.strip_prefix("self.").unwrap_or(assertion_type);
    let bytes = prefix.as_bytes();
    let starts =
        ASSERT.rfind_iter(bytes).filter(move |&at| at == 0 || !is_word_byte(bytes[at - 1]));
    // This keeps the work linear in the length of the prefix.
    let mut budget = 16 * prefix.len();
    let tries = starts.map_while(move |start| {
        let mut lexer = Lexer::new(&prefix[start..]);
        let found = read_from(name, &prefix[..start], &mut lexer, target);
        budget = budget.checked_sub(lexer.at)?;
        Some(found.map(|reading| (start, reading)))
    });
    tries.flatten()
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
