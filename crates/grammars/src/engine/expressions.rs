//! Finds the parts of an expression among its tokens.

use std::ops::Range;

use super::{Class, Token};

const CONSTANTS: [&str; 7] = ["true", "false", "null", "nil", "undefined", "None", "NaN"];
const MAX_TYPE_TOKENS: usize = 96;

/// A run of tokens. A bracket that is not closed within it reaches to its end.
pub(crate) trait Tokens<'t> {
    /// The text at a place, which is empty outside the run.
    fn text(&self, at: usize) -> &'t str;
    fn is(&self, at: usize, class: Class) -> bool;
    /// The place after the token at `at`, or after the group that it opens.
    fn after(&self, at: usize) -> usize;
    /// What the bracket at `at` holds.
    fn inside(&self, at: usize) -> &Self;
    /// The places that are outside all brackets.
    fn top(&self) -> impl Iterator<Item = usize>;
    fn find_top(&self, texts: &[&str]) -> Option<usize>;
    /// The place after the type arguments that start at `at`, if they are such.
    fn after_generics(&self, at: usize) -> Option<usize>;
    /// The place of the comma, the semicolon or the closing bracket that ends its first expression.
    fn expression_end(&self) -> usize;
    fn arguments(&self) -> Vec<&Self>;
    /// Where it stands in its text.
    fn bytes(&self) -> Range<usize>;
    /// Whether it is a number, a string, a constant of the language, or a list or an object of such.
    fn is_literal(&self) -> bool;
    /// Whether it is a variable or a field whose name starts with one of these, in any case.
    fn is_named(&self, starts: &[&str]) -> bool;
}

impl<'t> Tokens<'t> for [Token<'t>] {
    fn text(&self, at: usize) -> &'t str {
        self.get(at).map_or("", |it| it.text)
    }

    fn is(&self, at: usize, class: Class) -> bool {
        self.get(at).is_some_and(|it| it.class == class)
    }

    fn after(&self, at: usize) -> usize {
        let reach = if self.is(at, Class::Open) { self[at].reach as usize } else { 0 };
        at.saturating_add(reach).saturating_add(1).min(self.len())
    }

    fn inside(&self, at: usize) -> &Self {
        &self[at + 1..at.saturating_add(self[at].reach as usize).min(self.len()).max(at + 1)]
    }

    fn top(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(0), |&at| Some(self.after(at))).take_while(|&at| at < self.len())
    }

    fn find_top(&self, texts: &[&str]) -> Option<usize> {
        self.top().find(|&at| texts.contains(&self[at].text))
    }

    fn after_generics(&self, start: usize) -> Option<usize> {
        let (mut at, mut depth) = (start, 0);
        while self.text(start) == "<" && at < self.len().min(start + MAX_TYPE_TOKENS) {
            match (self[at].class, self[at].text) {
                (_, "<") => depth += 1,
                (_, ">") => depth -= 1,
                (Class::Close, _) => return None,
                (Class::Mark, mark)
                    if !matches!(mark, "," | "." | "::" | "?" | "&" | "|" | "*") =>
                {
                    return None;
                }
                _ => {}
            }
            at = self.after(at);
            if depth == 0 {
                let before = self.text(start.wrapping_sub(1));
                let is_of_a_type =
                    matches!(before, "" | "::" | ".") || before.starts_with(char::is_uppercase);
                return (is_of_a_type || self.text(at) == "(").then_some(at);
            }
        }
        None
    }

    fn expression_end(&self) -> usize {
        // A closure's parameters have commas of their own.
        let first = usize::from(matches!(self.text(0), "move" | "&"));
        let parameters =
            (self.text(first) == "|").then(|| self[first + 1..].find_top(&["|"])).flatten();
        let mut at = parameters.map_or(0, |it| first + it + 2);
        while at < self.len()
            && !matches!(self[at].text, "," | ";")
            && self[at].class != Class::Close
        {
            at = self.after_generics(at).unwrap_or_else(|| self.after(at));
        }
        at
    }

    fn arguments(&self) -> Vec<&Self> {
        let (mut found, mut rest) = (Vec::new(), self);
        while !rest.is_empty() {
            let end = rest.expression_end();
            found.push(&rest[..end]);
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        found
    }

    fn bytes(&self) -> Range<usize> {
        self.first().zip(self.last()).map_or(0..0, |(first, last)| first.start..last.end())
    }

    fn is_literal(&self) -> bool {
        // Go and Java write a type in front of a list, and Go in front of a number.
        let is_list = matches!(
            (self.text(0), self.text(1), self.text(2)),
            ("[", "]", _) | ("map", "[", _) | ("new", _, "[")
        );
        let is_number = self.len() > 2
            && self[1].text == "("
            && pattern!(r"^(u?int|float)\d*$").is_match(self[0].text);
        let values = if is_list { self.find_top(&["{"]) } else { is_number.then_some(1) };
        if let Some(at) = values.filter(|&at| self.after(at) == self.len()) {
            return self[at..].is_literal();
        }
        let is_part = |(at, token): (usize, &Token<'_>)| match (token.class, token.text) {
            (Class::Text, text) => !(text.starts_with('`') && text.contains("${")),
            (Class::Word, word) => {
                CONSTANTS.contains(&word)
                    || self.text(at + 1) == ":"
                    || word == "vec" && self.text(at + 1) == "!"
            }
            (Class::Mark, "-" | "+" | "&" | ".") | (Class::Open, _) => {
                at == 0 || !self[at - 1].ends_value()
            }
            (Class::Mark, mark) => {
                matches!(mark, "," | ":") || mark == "!" && self.text(at.wrapping_sub(1)) == "vec"
            }
            _ => true,
        };
        !self.is_empty() && self.iter().enumerate().all(is_part)
    }

    fn is_named(&self, starts: &[&str]) -> bool {
        let is_path =
            self.iter().all(|it| it.class == Class::Word || matches!(it.text, "." | "&" | "*"));
        let name = self.last().filter(|_| is_path).map_or("", |it| it.text);
        starts
            .iter()
            .any(|start| name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start)))
    }
}

/// The tokens with one space between them.
pub(crate) fn joined<'a, 't: 'a>(tokens: impl IntoIterator<Item = &'a Token<'t>>) -> String {
    Vec::from_iter(tokens.into_iter().map(|it| it.text)).join(" ")
}
