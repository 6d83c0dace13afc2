//! Compares two pieces of Python as syntax.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::iter::repeat_n;

use foldhash::fast::FixedState;
use ruff_python_ast::Expr;
use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::visitor::transformer::{Transformer, walk_expr};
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
        // The items of a dictionary or a set may stand in any order.
        let is_ordered = !self.texts().any(|text| text == "{");
        let same_outline = match is_ordered {
            true => self.outline().eq(other.outline()),
            false => self.outline().count() == other.outline().count(),
        };
        if !same_outline || size > MAX_PARSED_TOKENS {
            return false;
        }
        if let (true, Some(ours), Some(theirs)) =
            (is_ordered, self.plain_literals(), other.plain_literals())
            && !ours.eq(theirs)
        {
            return false;
        }
        with_stack_for(size, || match [self, other].map(Self::tree) {
            [Some(mut ours), Some(mut theirs)] => {
                [&mut ours, &mut theirs].into_iter().for_each(|tree| SortItems.visit_expr(tree));
                ComparableExpr::from(&ours) == ComparableExpr::from(&theirs)
            }
            _ => false,
        })
    }

    /// The type of the value, as far as its syntax shows it.
    pub(crate) fn type_name(&self) -> Option<&'static str> {
        if self.size() > MAX_PARSED_TOKENS {
            return Some("expression");
        }
        with_stack_for(self.size(), || {
            let tree = self.tree().filter(|_| !self.tokens.is_empty())?;
            let value = match (self.lead, &tree) {
                ("_ ==", Expr::Compare(test)) => test.comparators.last()?,
                ("_(", Expr::Call(call)) => call.arguments.args.last().unwrap_or(&tree),
                _ => &tree,
            };
            Some(match value.as_unary_op_expr().map_or(value, |it| &it.operand) {
                Expr::NumberLiteral(_) => "number",
                Expr::StringLiteral(_) | Expr::FString(_) => "string",
                Expr::BytesLiteral(_) => "bytes",
                Expr::BooleanLiteral(_) => "boolean",
                Expr::NoneLiteral(_) => "none",
                Expr::List(_) | Expr::ListComp(_) => "list",
                Expr::Tuple(_) => "tuple",
                Expr::Set(_) | Expr::SetComp(_) => "set",
                Expr::Dict(_) | Expr::DictComp(_) => "dictionary",
                _ => "expression",
            })
        })
    }

    fn tree(&self) -> Option<Expr> {
        Some(parse_expression(&self.source()).ok()?.into_expr())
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

fn with_stack_for<T>(tokens: usize, work: impl FnOnce() -> T) -> T {
    let stack = (tokens + 8) * STACK_BYTES_PER_TOKEN;
    stacker::maybe_grow(stack, stack, work)
}

/// Puts the items of dictionaries and sets in one order. Equal keys keep theirs, since the last wins.
struct SortItems;

impl Transformer for SortItems {
    fn visit_expr(&self, tree: &mut Expr) {
        walk_expr(self, tree);
        let digest = |item: &Expr| FixedState::default().hash_one(ComparableExpr::from(item));
        match tree {
            Expr::Set(set) => set.elts.sort_by_cached_key(digest),
            Expr::Dict(dict) if dict.items.iter().all(|item| item.key.is_some()) => {
                dict.items.sort_by_cached_key(|item| item.key.as_ref().map(digest));
            }
            _ => {}
        }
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
