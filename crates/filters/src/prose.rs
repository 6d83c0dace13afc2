//! Extracts the prose of a docstring for language detection. Section headers, names, types and code
//! are left out, because they look like English in any language.

use crate::style::is_underline;

const HEADERS: &[&str] = &[
    "Args",
    "Arguments",
    "Attributes",
    "Example",
    "Examples",
    "Keyword Args",
    "Keyword Arguments",
    "Kwargs",
    "Note",
    "Notes",
    "Parameters",
    "Raise",
    "Raises",
    "References",
    "Return",
    "Returns",
    "See Also",
    "Todo",
    "Usage",
    "Warning",
    "Warnings",
    "Yield",
    "Yields",
];

/// Type names that look like words.
const TYPES: &[&str] =
    &["False", "None", "True", "bool", "dict", "float", "int", "kwargs", "ndarray", "str", "tuple"];

/// The words of `docstring` outside headers, parameter names, types, code and doctests, with a
/// space after each.
pub(crate) fn prose(docstring: &str) -> String {
    let mut words = String::with_capacity(docstring.len());
    let (mut in_fence, mut in_doctest, mut in_numpy_section) = (false, false, false);
    for line in docstring.lines().map(str::trim) {
        if line.matches("```").count() % 2 == 1 {
            in_fence = !in_fence;
            continue;
        }
        // A doctest's output runs to the next blank line or section.
        let header = after_header(line);
        in_doctest = line.starts_with(">>>") || in_doctest && !line.is_empty() && header.is_none();
        in_numpy_section |= is_underline(line);
        let declares_type = in_numpy_section && line.contains(" : ");
        if !(in_fence || in_doctest || declares_type || is_assignment(line)) {
            push_words(description(header.unwrap_or(line)), &mut words);
        }
    }
    words
}

/// What follows a section header, when `line` starts with one.
fn after_header(line: &str) -> Option<&str> {
    let (name, rest) = line.split_once(':').unwrap_or((line, ""));
    HEADERS.contains(&name).then(|| rest.trim_start())
}

fn is_assignment(line: &str) -> bool {
    line.split_once(" = ").is_some_and(|(target, _)| is_name(target))
}

/// `line` without a leading `name:`, `name (type):` or `Type[a, b]:`.
fn description(line: &str) -> &str {
    let Some((label, rest)) = line.split_once(':') else { return line };
    let name = label.split(['(', '[']).next().unwrap_or(label);
    if is_name(name.trim_start_matches(['-', '*', ' ']).trim_end()) { rest } else { line }
}

fn is_name(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.`".contains(&byte))
}

/// Appends the words of `text` that are not in backticks and do not look like code.
fn push_words(text: &str, words: &mut String) {
    let tick = if text.contains("``") { "``" } else { "`" };
    let outside_code = text.split(tick).step_by(2);
    for word in outside_code.flat_map(str::split_whitespace) {
        let word = word.trim_matches(|character: char| ".,;:!?()\"'*".contains(character));
        if is_word(word) {
            words.push_str(word);
            words.push(' ');
        }
    }
}

/// Whether `word` is natural language. ASCII with digits, punctuation or inner capitals is taken
/// for code. Anything that is not ASCII counts, because some scripts have no spaces between words.
fn is_word(word: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_lowercase() || matches!(byte, b'-' | b'\'');
    !word.is_ascii()
        || word.starts_with(|first: char| first.is_ascii_alphabetic())
            && (word.bytes().skip(1).all(plain) || word.bytes().all(|b| b.is_ascii_uppercase()))
            && !TYPES.contains(&word)
}
