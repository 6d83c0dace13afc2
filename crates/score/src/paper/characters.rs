//! Classes of characters as Python 3.13 draws them, which is not quite as Rust does.
//!
//! They are held at that Python's version of Unicode, so that no upgrade changes a score.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicodeRange, Hir, HirKind};

type Ranges = Vec<ClassUnicodeRange>;

static WORD: LazyLock<Ranges> = LazyLock::new(|| ranges(r"[\p{L}\p{N}&&\p{Age=15.1}]"));
static DIGIT: LazyLock<Ranges> = LazyLock::new(|| ranges(r"[\p{Nd}&&\p{Age=15.1}]"));

fn ranges(class: &str) -> Ranges {
    match regex_syntax::parse(class).map(Hir::into_kind) {
        Ok(HirKind::Class(Class::Unicode(class))) => class.ranges().to_vec(),
        _ => unreachable!("{class} is a class of characters"),
    }
}

fn holds(ranges: &Ranges, character: char) -> bool {
    let place = ranges.partition_point(|range| range.end() < character);
    ranges.get(place).is_some_and(|range| range.start() <= character)
}

/// `str.isspace` and `\s`.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\x1c'..='\x1f')
}

/// `\w`.
pub(crate) fn is_word(character: char) -> bool {
    match character.is_ascii() {
        true => character.is_ascii_alphanumeric() || character == '_',
        false => holds(&WORD, character),
    }
}

/// `\d`.
pub(super) fn is_digit(character: char) -> bool {
    if character.is_ascii() { character.is_ascii_digit() } else { holds(&DIGIT, character) }
}
