//! Classifies a target by the kind of Python expression that it is.
//!
//! A target is a fragment of an assertion, so it is scanned rather than parsed. Each `after_*`
//! function skips one construct at the start of a text and returns the rest, or `None` if the text
//! does not start with that construct.

use serde::{Deserialize, Serialize};

/// The kind of expression that a target is, which is a rough measure of how hard it is to predict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    /// `True` or `False`.
    BoolLiteral,
    /// `None`.
    NoneLiteral,
    /// One or more string literals, with any prefix.
    StringLiteral,
    /// A number, with or without a sign.
    NumericLiteral,
    /// Anything that starts with a bracket.
    Collection,
    /// A call of a function or method.
    FuncCall,
    /// A name.
    Variable,
    /// Anything else.
    ComplexExpr,
}

impl Difficulty {
    /// Every difficulty, in order.
    pub const ALL: [Self; 8] = [
        Self::BoolLiteral,
        Self::NoneLiteral,
        Self::StringLiteral,
        Self::NumericLiteral,
        Self::Collection,
        Self::FuncCall,
        Self::Variable,
        Self::ComplexExpr,
    ];

    /// The difficulty's name, as it is written in a dataset.
    pub const fn name(self) -> &'static str {
        match self {
            Self::BoolLiteral => "bool_literal",
            Self::NoneLiteral => "none_literal",
            Self::StringLiteral => "string_literal",
            Self::NumericLiteral => "numeric_literal",
            Self::Collection => "collection",
            Self::FuncCall => "func_call",
            Self::Variable => "variable",
            Self::ComplexExpr => "complex_expr",
        }
    }

    /// Classifies a target.
    ///
    /// Every `assertion_type` other than `assert` is a call, such as `self.assertEqual`. Its target
    /// ends with that call's closing bracket, which is ignored.
    pub fn of(assertion_type: &str, target: &str) -> Self {
        let mut text = target.trim();
        if assertion_type != "assert" {
            text = text.strip_suffix(')').unwrap_or(text).trim_end();
        }
        match text {
            "True" | "False" => Self::BoolLiteral,
            "None" => Self::NoneLiteral,
            _ if after_strings(text) == Some("") => Self::StringLiteral,
            _ if is_number(text) => Self::NumericLiteral,
            _ if text.starts_with(['[', '(', '{']) => Self::Collection,
            _ if is_call(text) => Self::FuncCall,
            _ if after_name(text) == Some("") => Self::Variable,
            _ => Self::ComplexExpr,
        }
    }
}

fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).trim_start();
    let number = unsigned.replace('_', "").to_ascii_lowercase();
    let number = number.trim_end_matches(['j', 'l']);
    let in_radix = ["0x", "0o", "0b"].iter().find_map(|radix| number.strip_prefix(radix));
    unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        && match in_radix {
            Some(digits) => digits.bytes().all(|digit| digit.is_ascii_hexdigit()),
            None => number.parse::<f64>().is_ok(),
        }
}

/// Whether `text` is a name or a string, followed by attributes, subscripts and calls, of which the
/// last is a call.
fn is_call(text: &str) -> bool {
    let mut rest = after_strings(text).or_else(|| after_name(text));
    while let Some(trailer) = rest.map(str::trim_start) {
        rest = match trailer.bytes().next() {
            None => return text.ends_with(')'),
            Some(b'.') => after_name(trailer[1..].trim_start()),
            Some(b'(' | b'[') => after_brackets(trailer),
            Some(_) => None,
        };
    }
    false
}

fn after_name(text: &str) -> Option<&str> {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        .then(|| text.trim_start_matches(|next: char| next.is_alphanumeric() || next == '_'))
}

/// Skips one or more adjacent string literals, which Python joins into one.
fn after_strings(text: &str) -> Option<&str> {
    std::iter::successors(after_string(text), |rest| after_string(rest.trim_start())).last()
}

fn after_string(text: &str) -> Option<&str> {
    let prefix = text.bytes().take(2).take_while(|byte| b"bfrtuBFRTU".contains(byte)).count();
    let text = &text[prefix..];
    let quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| text.starts_with(quote))?;
    let mut chars = text[quote.len()..].chars();
    loop {
        if let Some(rest) = chars.as_str().strip_prefix(quote) {
            return Some(rest);
        }
        if chars.next()? == '\\' {
            chars.next();
        }
    }
}

/// Skips from the opening bracket that starts `text` to the bracket that closes it.
fn after_brackets(mut text: &str) -> Option<&str> {
    let mut depth = 0_usize;
    loop {
        text = &text[text.find(['(', '[', '{', ')', ']', '}', '\'', '"'])?..];
        match text.as_bytes()[0] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {
                text = after_string(text)?;
                continue;
            }
        }
        text = &text[1..];
        if depth == 0 {
            return Some(text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Difficulty::{self, *};

    #[test]
    fn statements_and_calls_give_the_same_difficulty() {
        let cases: [(Difficulty, &[&str]); 8] = [
            (BoolLiteral, &["True", "False"]),
            (NoneLiteral, &["None"]),
            (StringLiteral, &["''", "'a)'", r#"Rb"\"""#, "f'{x}' \"é\"", "'''a'b\nc'''"]),
            (NumericLiteral, &["0", "-1", "1_000", ".5", "1e-5", "0xFF", "2j", "10L"]),
            (Collection, &["[]", "(1, 2)", "{'a': 1}"]),
            (FuncCall, &["f()", "a.b[0].c(')', g(1))", "', '.join(x)", "f(1) .g()"]),
            (Variable, &["x", "_1", "inf", "été", "Nones", "rb"]),
            (
                ComplexExpr,
                &["a.b", "f(1) + g(2)", "f()[0]", "'a' + 'b'", "1 + 2", "not f()", "-x", "f('"],
            ),
        ];
        for (difficulty, targets) in cases {
            for target in targets {
                assert_eq!(Difficulty::of("assert", target), difficulty, "{target}");
                let closed = format!("{target})");
                assert_eq!(Difficulty::of("self.assertEqual", &closed), difficulty, "{closed}");
            }
        }
    }

    #[test]
    fn any_text_has_one_difficulty_in_both_forms() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = "fré1._-'\"\\()[] ".chars().collect();
        for _ in 0..20_000 {
            let text: String =
                (0..random.usize(..9)).filter_map(|_| random.choice(&alphabet)).collect();
            let closed = format!("{text})");
            assert_eq!(Difficulty::of("assert", &text), Difficulty::of("assert_*", &closed));
        }
    }
}
