//! Hashes an operand without its layout, its quotes and the modules in front of its names.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::lexemes::{Class, Lexeme};
use crate::literal::{Literal, canonical_number};
use crate::pieces::is_keyword;

/// Tells whether a name before a dot is a module, given whether it follows one.
pub(super) type IsModule<'m> = &'m dyn Fn(&str, bool) -> bool;

/// The fields are those of a `Claim`.
#[derive(Default)]
pub(super) struct Operand<'a> {
    pub digest: u64,
    pub pattern: u64,
    pub names: Vec<&'a str>,
}

pub(super) fn mix(hash: u64, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, hash)
}

impl<'a> Operand<'a> {
    /// `is_module` is asked only about a name that could be one, because finding them takes time.
    pub(super) fn of(tokens: &[Lexeme<'a>], is_module: IsModule<'_>) -> Self {
        let tokens = without_redundant_marks(tokens);
        let (mut operand, mut string) = (Self::default(), String::new());
        let (mut at, mut is_attribute, mut follows_module) = (0, false, false);
        while let Some(token) = tokens.get(at) {
            let next = tokens.get(at + 1);
            let next_text = next.map_or("", |it| it.text);
            let is_name = token.class == Class::Word && !is_attribute && !is_keyword(token.text);
            let is_own = matches!(token.text, "self" | "cls");
            if is_name && next_text == "." && (is_own || is_module(token.text, follows_module)) {
                (at, follows_module) = (at + 2, !is_own);
                continue;
            }
            let literal = (token.class == Class::String).then(|| Literal::parse(token.text));
            match (token.class, literal.flatten()) {
                (Class::Number, _) => operand.add(&canonical_number(token.text)),
                (Class::String, Some(literal)) => {
                    string += &literal.value();
                    if next.is_none_or(|it| it.class != Class::String) {
                        operand.add(if literal.is_bytes { "b'" } else { "'" });
                        operand.add(&std::mem::take(&mut string));
                    }
                }
                _ if is_name && next_text != "=" => {
                    operand.digest = mix(operand.digest, token.text.as_bytes());
                    operand.pattern = mix(operand.pattern, b"");
                    operand.names.push(token.text);
                }
                _ => operand.add(token.text),
            }
            (at, is_attribute, follows_module) = (at + 1, token.text == ".", false);
        }
        operand
    }

    fn add(&mut self, text: &str) {
        [self.digest, self.pattern] =
            [self.digest, self.pattern].map(|it| mix(it, text.as_bytes()));
    }
}

/// A bracket that is open.
struct Bracket {
    start: usize,
    /// Whether it makes neither a call nor a tuple, so far.
    is_group: bool,
    /// For that of `approx(value, …)`, where the value ends once that is known.
    approximates: Option<Option<usize>>,
}

/// Drops trailing commas, redundant round brackets, and any `approx` around a value.
fn without_redundant_marks<'a>(tokens: &[Lexeme<'a>]) -> Vec<Lexeme<'a>> {
    let (mut is_kept, mut open) = (vec![true; tokens.len()], Vec::<Bracket>::new());
    for (at, token) in tokens.iter().enumerate() {
        let previous = tokens[..at].last();
        match (token.class, open.last_mut()) {
            (Class::Open, _) => {
                let is_call = previous.is_some_and(|it| {
                    it.class == Class::Close || it.class == Class::Word && !is_keyword(it.text)
                });
                let start = match tokens[..=at] {
                    [.., Lexeme { text: "pytest", .. }, _, Lexeme { text: "approx", .. }, _] => {
                        at - 3
                    }
                    [.., Lexeme { text: "approx", .. }, Lexeme { text: "(", .. }] => at - 1,
                    _ => at,
                };
                is_kept[start..=at].fill(start == at);
                let approximates = (start < at).then_some(None);
                open.push(Bracket { start, is_group: token.text == "(" && !is_call, approximates });
            }
            (Class::Comma, Some(Bracket { approximates: Some(end), .. })) => {
                _ = end.get_or_insert(at)
            }
            (Class::Comma, Some(bracket)) => bracket.is_group = false,
            (Class::Close, _) => match open.pop() {
                Some(Bracket { approximates: Some(end), .. }) => {
                    is_kept[end.unwrap_or(at)..=at].fill(false)
                }
                Some(Bracket { start, is_group: true, .. }) if start + 1 < at => {
                    (is_kept[start], is_kept[at]) = (false, false);
                }
                _ if previous.is_some_and(|it| it.class == Class::Comma) => is_kept[at - 1] = false,
                _ => {}
            },
            _ => {}
        }
    }
    tokens.iter().zip(is_kept).filter_map(|(token, is_kept)| is_kept.then_some(*token)).collect()
}
