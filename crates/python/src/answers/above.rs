//! A baseline that needs no model: copy the target of the nearest assertion above.

use memchr::{memmem, memrchr};

use super::code::{Arguments, Test};
use crate::calls::{Call, EXPECTED_KEYWORDS};
use crate::lexemes::{Class, Lexeme, Lexer, outermost};
use crate::lexer::first_word;
use crate::quotes::is_word_byte;

/// How far past its first word an assertion is read. With the next two, it bounds the work.
const MAX_ASSERTION_BYTES: usize = 1 << 16;
/// How far into its line an assertion may start.
const MAX_COLUMN: usize = 1 << 12;
/// How many words are tried that look like the start of an assertion.
const MAX_TRIES: usize = 256;

/// The target of the last assertion that stands whole in `prefix`, as a prediction for the
/// assertion of this type that the prefix ends in: it ends with `)` if that one is a call.
///
/// The prefix is read from its end, so an assertion inside a string of several lines counts too.
pub fn target_above(assertion_type: &str, prefix: &str) -> Option<String> {
    let mut target = words(prefix).take(MAX_TRIES).find_map(|start| target_at(prefix, start))?;
    if assertion_type != "assert" {
        target.push(')');
    }
    Some(target)
}

/// Where the words start that may name an assertion, last first.
fn words(prefix: &str) -> impl Iterator<Item = usize> {
    const PYTEST: &str = "pytest.";
    let bytes = prefix.as_bytes();
    let mut end = bytes.len();
    // `pytest.` is only looked for between two `assert`s, so that no search runs to the file's top.
    let stretches = memmem::rfind_iter(bytes, "assert").map(Some).chain([None]).map(move |found| {
        let start = found.unwrap_or(0);
        let stretch = &bytes[start..std::mem::replace(&mut end, start)];
        memmem::rfind_iter(stretch, PYTEST).map(move |at| start + at + PYTEST.len()).chain(found)
    });
    stretches.flatten().filter(|&start| start == 0 || !is_word_byte(bytes[start - 1]))
}

/// The target of the assertion whose keyword or called name is at `start`, if there is one.
fn target_at(prefix: &str, start: usize) -> Option<String> {
    let (above, rest) = prefix.split_at(start);
    let (word, rest) = rest.split_at(first_word(rest.as_bytes()).len());
    let rest = &rest[..rest.floor_char_boundary(MAX_ASSERTION_BYTES)];
    let above = &above[above.floor_char_boundary(start.saturating_sub(MAX_COLUMN + 1))..];
    let before = &above[memrchr(b'\n', above.as_bytes()).map_or(0, |at| at + 1)..];
    if before.len() > MAX_COLUMN {
        return None;
    }
    let mut last_two = ["", ""];
    for token in Lexer::new(before) {
        if let Class::Comment | Class::Unclosed = token.class {
            return None;
        }
        last_two = [last_two[1], token.text];
    }
    match last_two {
        [_, "" | ";" | ":"] if word == "assert" => {
            let test = Test::read(rest, 0, usize::MAX).filter(|test| !test.ran_out)?;
            one_line(rest, statement_target(&test.tokens))
        }
        [_, "def"] => None,
        [owner, dot] => {
            let call = Call::of(if dot == "." { owner } else { "" }, word)?;
            let rest = rest.trim_start_matches(' ').strip_prefix('(')?;
            one_line(rest, call_target(&Arguments::read(rest, usize::MAX), call)?)
        }
    }
}

fn statement_target<'t, 'a>(mut test: &'t [Lexeme<'a>]) -> &'t [Lexeme<'a>] {
    // As deep as Python allows.
    for _ in 0..200 {
        match test {
            [Lexeme { text: "(", .. }, inner @ .., _]
                if outermost(test).count() == 2
                    && !outermost(inner).any(|at| matches!(inner[at].text, "," | "for")) =>
            {
                test = inner;
            }
            _ => break,
        }
    }
    let binds_looser = |at: usize| {
        matches!(test[at].text, "and" | "or" | "if" | "lambda" | ":=")
            || (at == 0 && test[at].text == "not")
    };
    if outermost(test).any(binds_looser) {
        return test;
    }
    let operator = outermost(test).filter(|at| test[*at].compares()).last();
    &test[operator.map_or(0, |at| at + 1)..]
}

fn call_target<'t, 'a>(given: &'t Arguments<'a>, call: Call<'_>) -> Option<&'t [Lexeme<'a>]> {
    let spans = Vec::from_iter(given.arguments.iter().map(|it| (it.start, it.end)));
    let count = given.count_positional(usize::MAX).filter(|_| given.is_closed)?;
    let is_expected = |&&(start, end): &&(usize, usize)| {
        end > start + 1 && EXPECTED_KEYWORDS.contains(&given.tokens[start].text)
    };
    let by_keyword = spans[count..].iter().find(is_expected).map(|&(start, end)| (start + 2, end));
    let [first, last] = call.target.select(&spans[..count], by_keyword, *spans.last()?)?;
    Some(&given.tokens[first.0..last.1])
}

/// The text of the tokens, with one space for each line break between them.
fn one_line(source: &str, tokens: &[Lexeme<'_>]) -> Option<String> {
    let mut line = tokens.first()?.text.to_owned();
    for pair in tokens.windows(2) {
        let gap = &source[pair[0].end()..pair[1].start];
        line.extend([if gap.contains('\n') { " " } else { gap }, pair[1].text]);
    }
    Some(line)
}
