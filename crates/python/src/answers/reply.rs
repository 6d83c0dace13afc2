//! Takes the answer out of the code that a chat model replies with. Nothing here sees the target.

use repoquarry_language::{Part, Place, starts_with_end_marker};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::exact::read;
use super::target_above;
use crate::lexemes::{Class, Lexeme, Lexer};
use crate::unfinished::start_of_assertion;

/// A longer lead is not kept, and no restated one is read further.
const MAX_LEAD_BYTES: usize = 2000;
const STATEMENTS: [&str; 11] =
    ["@", "async", "class", "def", "for", "from", "if", "import", "return", "try", "while"];
/// Only these may stand beside another word in an expression.
const KEYWORDS: [&str; 13] = [
    "and", "async", "await", "else", "for", "from", "if", "in", "is", "lambda", "not", "or",
    "yield",
];

/// The text of the assertion that `prefix` ends in.
pub fn lead<'a>(assertion_type: &str, prefix: &'a str) -> Option<&'a str> {
    let start = start_of_assertion(assertion_type, prefix)?;
    // A call that is itself asserted is said again only with its `assert`. Alone, it is a condition.
    let lead = &prefix[prefix[..start].strip_suffix("assert ").map_or(start, str::len)..];
    (lead.len() <= MAX_LEAD_BYTES).then_some(lead)
}

/// A digest of a lead, from the assertion's keyword or name on, without brackets and quotes.
pub fn lead_digest(lead: &str) -> u64 {
    let tokens = code(lead).skip_while(|it| !names_assertion(it.text));
    tokens.fold(0, add_to_digest)
}

fn add_to_digest(digest: u64, token: Lexeme<'_>) -> u64 {
    match token.text {
        "(" | ")" => digest,
        text => xxh3_64_with_seed(text.replace('"', "'").as_bytes(), digest),
    }
}

fn code(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    Lexer::new(text).filter(Lexeme::is_code)
}

fn names_assertion(word: &str) -> bool {
    word.starts_with("assert") || matches!(word, "raises" | "warns" | "approx")
}

/// Whether the first line has what no expression has, such as two plain words in a row.
pub fn opens_with_prose(text: &str) -> bool {
    let is_plain = |it: &Lexeme<'_>| it.class == Class::Word && !KEYWORDS.contains(&it.text);
    let (mut previous, mut depth, mut has_lambda) = (None::<Lexeme<'_>>, 0, false);
    let tokens = Lexer::new(text).skip_while(|it| !it.is_code());
    for token in tokens.take_while(|it| it.is_code() && !starts_with_end_marker(&text[it.start..]))
    {
        has_lambda |= token.text == "lambda";
        match (token.class, token.text) {
            (_, "`") if depth == 0 => return true,
            // An answer may end here, whatever follows. But a sentence may open with `Sure,`.
            (Class::Comma, _) if depth == 0 && !is_capitalised(text[..token.start].trim()) => {
                return false;
            }
            (Class::Open, _) => depth += 1,
            (Class::Close, _) if depth == 0 => return false,
            (Class::Close, _) => depth -= 1,
            (_, ";") => return false,
            _ if depth > 0 || !previous.as_ref().is_some_and(is_plain) => {}
            (Class::String | Class::Unclosed | Class::Number, _) | (_, "!") => return true,
            (_, ":") if !has_lambda => return true,
            _ if is_plain(&token) => return true,
            _ => {}
        }
        previous = Some(token);
    }
    false
}

fn is_capitalised(word: &str) -> bool {
    let rest = word
        .strip_prefix(char::is_uppercase)
        .filter(|_| !matches!(word, "None" | "True" | "False"));
    rest.is_some_and(|it| it.chars().all(char::is_alphabetic))
}

/// Whether the text opens with an assert statement, with a `with`, or with a call that asserts.
pub fn opens_with_assertion(text: &str) -> bool {
    // A name that ends its line is a whole answer, whatever the next line asserts.
    let tokens = Lexer::new(text).skip_while(|it| !it.is_code());
    let mut names = tokens.take_while(|it| it.class == Class::Word || it.text == ".");
    let Some(first) = names.next() else { return false };
    let last = names.last().unwrap_or(first);
    matches!(first.text, "assert" | "with") || asserts(last, text)
}

/// Whether the token starts an assertion of its own. `approx` is only ever part of one.
fn asserts(word: Lexeme<'_>, text: &str) -> bool {
    let is_called = text[word.end()..].trim_start().starts_with('(');
    word.text == "assert" || is_called && names_assertion(word.text) && word.text != "approx"
}

/// What `text` puts in the gap, as a target is written, or `None` if it only asserts something else.
pub fn answer_in(text: &str, place: Place, lead: Option<u64>) -> Option<String> {
    let starts =
        Vec::from_iter(code(text).filter(|it| it.class == Class::Word && names_assertion(it.text)));
    let keyword = code("assert").fold(0, add_to_digest);
    // After a bare `assert`, a call that is named like an assertion is a condition like any other.
    let is_other = |word: &Lexeme<'_>| word.text == "assert" || lead != Some(keyword);
    let has_assertion = starts.iter().any(|word| asserts(*word, text) && is_other(word));
    // A model may show the whole test, in which the same lead can also stand earlier.
    let gap = starts.iter().rev().find_map(|word| gap_after(&text[word.start..], 0, lead?, place));
    let (place, rest) = match gap {
        Some(gap) => gap,
        None if has_assertion && lead.is_some() => return None,
        None if has_assertion => {
            let kind = if place.part.is_in_call() { "call" } else { "assert" };
            return target_above(kind, &format!("{text}\n_"));
        }
        None => {
            // Other code than an expression is something that the model says again, and no answer.
            let mut first = code(text).map(|it| it.text);
            let (first, second) = (first.next()?, first.next());
            if STATEMENTS.contains(&first) || second == Some("=") {
                return None;
            }
            let bare = (place.part.into(), &text[code(text).next()?.start..]);
            let comparison = lead.filter(|_| place.part == Part::Operand);
            comparison.and_then(|lead| gap_after(text, keyword, lead, place)).unwrap_or(bare)
        }
    };
    // A model may say the test again with the gap's mark still in it.
    if starts_with_end_marker(rest.trim_start()) {
        return None;
    }
    let closer = if place.part.is_in_call() { ")" } else { "" };
    let closed = format!("{}\n{closer}", rest.trim());
    let tokens = read(place, &closed, usize::MAX).map(|it| it.tokens);
    match tokens.as_deref() {
        Some([]) => None,
        Some([first, .., last] | [first @ last]) => {
            Some([&closed[first.start..last.end()], closer].concat())
        }
        None => Some(rest.trim().to_owned()),
    }
}

/// The place and the text after the lead, if `text` starts with it. `digest` is that of what came before.
fn gap_after(text: &str, mut digest: u64, lead: u64, place: Place) -> Option<(Place, &str)> {
    let mut open = 0_u8;
    for token in code(text).take_while(|it| it.start < MAX_LEAD_BYTES) {
        open = open
            .saturating_add((token.text == "(").into())
            .saturating_sub((token.text == ")").into());
        digest = add_to_digest(digest, token);
        let is_in_call = place.part.is_in_call();
        if digest == lead && (!is_in_call || open > 0) {
            let open_brackets = if is_in_call { 0 } else { open };
            return Some((Place { open_brackets, ..place }, &text[token.end()..]));
        }
    }
    None
}
