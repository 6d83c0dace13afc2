//! Compares two pieces of Python as syntax.

use std::borrow::Cow;
use std::iter::repeat_n;

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_parser::parse_expression;

use crate::lexemes::{Class, Lexeme};

/// Longer expressions are compared token by token, and are not parsed.
const MAX_PARSED_TOKENS: usize = 1 << 15;
/// Comparing and dropping a tree both recurse, and each token can add a level.
const STACK_BYTES_PER_TOKEN: usize = 8 << 10;

/// Tokens, with a stand-in for the prefix that makes them a whole expression.
pub(crate) struct Expression<'a> {
    /// The brackets before `lead`.
    pub opened: usize,
    pub lead: &'static str,
    pub tokens: Vec<Lexeme<'a>>,
    /// The brackets to close after the tokens.
    pub unclosed: usize,
}

impl Expression<'_> {
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        if self.texts().eq(other.texts()) {
            return true;
        }
        let size = self.size().max(other.size());
        if !self.outline().eq(other.outline()) || size > MAX_PARSED_TOKENS {
            return false;
        }
        if let (Some(ours), Some(theirs)) = (self.plain_literals(), other.plain_literals())
            && !ours.eq(theirs)
        {
            return false;
        }
        let stack = (size + 8) * STACK_BYTES_PER_TOKEN;
        stacker::maybe_grow(stack, stack, || {
            match [self, other].map(|expression| parse_expression(&expression.source())) {
                [Ok(ours), Ok(theirs)] => {
                    ComparableExpr::from(ours.expr()) == ComparableExpr::from(theirs.expr())
                }
                _ => false,
            }
        })
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(|token| token.text)
    }

    /// The names and operators, which all spellings of one tree share. Most wrong predictions
    /// differ in these, and so are never parsed.
    fn outline(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter_map(|token| match (token.class, token.text) {
            // A slice may end with a colon that means nothing.
            (_, ":") => None,
            (_, "<>") => Some("!="),
            (Class::Word | Class::Operator, text) => Some(text),
            _ => None,
        })
    }

    /// The characters of its literals without prefixes and quotes, unless one of them has an escape,
    /// a radix or the like. A wrong number or string shows here, and so is not parsed either.
    fn plain_literals(&self) -> Option<impl Iterator<Item = u8>> {
        let literals =
            self.tokens.iter().filter(|token| matches!(token.class, Class::Number | Class::String));
        let is_plain = |token: &Lexeme<'_>| match (token.class, token.text.as_bytes()) {
            (Class::Number, [b'0', _, ..]) => false,
            (Class::Number, digits) => digits.iter().all(u8::is_ascii_digit),
            (_, text) => !token.interpolates() && !text.contains(&b'\\'),
        };
        literals.clone().all(is_plain).then(|| {
            literals
                .flat_map(|token| token.text.bytes().skip_while(u8::is_ascii_alphabetic))
                .filter(|byte| !matches!(byte, b'"' | b'\''))
        })
    }

    /// At least as many as the tokens, those inside f-strings included.
    fn size(&self) -> usize {
        self.tokens
            .iter()
            .map(|token| if token.interpolates() { token.text.len() } else { 1 })
            .sum()
    }

    fn source(&self) -> String {
        let mut source = String::with_capacity(128);
        source.extend(repeat_n('(', self.opened));
        source.push_str(self.lead);
        for token in &self.tokens {
            source.push_str(&respelt(token));
            source.push(' ');
        }
        source.extend(repeat_n(')', self.unclosed));
        source
    }
}

/// A token as Python 3 writes it.
fn respelt<'a>(token: &Lexeme<'a>) -> Cow<'a, str> {
    match (token.class, token.text) {
        (_, "<>") => "!=".into(),
        (Class::Number, text) => {
            let number = text.trim_end_matches(['l', 'L']);
            let is_octal = |digits: &&str| {
                !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())
            };
            let octal = number.strip_prefix('0').filter(is_octal);
            octal.map_or(number.into(), |digits| format!("0o{digits}").into())
        }
        (Class::String, text) => text.trim_start_matches(['u', 'U']).into(),
        (_, text) => text.into(),
    }
}
