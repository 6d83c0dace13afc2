//! The names, literals and collections that the quick parser knows.

use super::{Parsed, Parser};
use crate::lexemes::{Class, Lexeme};
use crate::pieces::is_keyword;

impl Parser<'_> {
    pub(super) fn atom(&mut self) -> Parsed {
        match (self.token.class, self.token.text) {
            (Class::Number, _) => self.leaf("integer"),
            (Class::String, _) => self.strings(),
            (_, "(") => self.round_brackets(),
            (_, "[") => self.list(),
            (_, "{") => self.dictionary_or_set(),
            (_, "...") => self.leaf("ellipsis"),
            (_, "True") => self.leaf("true"),
            (_, "False") => self.leaf("false"),
            (_, "None") => self.leaf("none"),
            // Without a bracket, this is the statement of Python 2.
            (_, "print") => self.leaf("identifier").filter(|()| self.is_at("(")),
            _ => self.name(),
        }
    }

    pub(super) fn name(&mut self) -> Parsed {
        let Lexeme { class, text, .. } = self.token;
        let is_reserved = is_keyword(text) || matches!(text, "async" | "await" | "exec" | "print");
        (class == Class::Word && !is_reserved).then(|| self.leaf("identifier"))?
    }

    fn strings(&mut self) -> Parsed {
        let (start, mut count) = (self.start(), 0);
        while self.token.class == Class::String {
            let literal = self.start();
            if self.token.text.starts_with('f') {
                self.fields()?;
            }
            self.skip()?;
            self.close(literal, "string")?;
            count += 1;
        }
        if count > 1 { self.close(start, "concatenated_string") } else { Some(()) }
    }

    /// Parses the replacement fields of the next token, if each is an expression and nothing more.
    fn fields(&mut self) -> Parsed {
        let (literal, source) = (self.token, self.source);
        let (mut at, end) = (literal.start, literal.start + literal.text.len());
        // A field must not read past the end of its literal.
        self.source = &source[..end];
        while let Some(gap) = source[at..end].find(['{', '}']) {
            at += gap;
            let has_backslash = source[..at].ends_with('\\');
            (!has_backslash && !source[at..].starts_with("{{")).then(|| self.read_token(at))??;
            let start = self.start();
            self.expect("{")?;
            self.operation()?;
            let text = &source[at..self.token.start];
            (self.is_at("}") && !text.contains(['\n', '#', '\\'])).then_some(())?;
            // The text after the brace is not code, so no token is read from it.
            (at, self.taken_end) = (self.token.start + 1, self.token.start + 1);
            self.open_brackets -= 1;
            self.add_token();
            self.close(start, "interpolation")?;
        }
        (self.token, self.source) = (literal, source);
        Some(())
    }

    fn round_brackets(&mut self) -> Parsed {
        let start = self.start();
        self.skip()?;
        let mut name = "tuple";
        if !self.is_at(")") {
            self.expression()?;
            match self.token.text {
                ")" => name = "parenthesized_expression",
                "for" => name = self.comprehension().map(|()| "generator_expression")?,
                _ => self.more_items(")", Self::expression)?,
            }
        }
        self.expect_layout(")")?;
        self.close(start, name)
    }

    fn list(&mut self) -> Parsed {
        let start = self.start();
        self.take()?;
        let mut name = "list";
        if !self.is_at("]") {
            self.expression()?;
            match self.is_at("for") {
                true => name = self.comprehension().map(|()| "list_comprehension")?,
                false => self.more_items("]", Self::expression)?,
            }
        }
        self.expect("]")?;
        self.close(start, name)
    }

    fn dictionary_or_set(&mut self) -> Parsed {
        let start = self.start();
        self.take()?;
        let mut name = "dictionary";
        if self.is_at("}") || self.is_at("**") {
            self.items("}", Self::pair)?;
        } else {
            let first = self.start();
            self.expression()?;
            let is_set = !self.is_at(":");
            if !is_set {
                self.value_after_sign(first, "pair")?;
            }
            name = match (is_set, self.is_at("for")) {
                (true, true) => self.comprehension().map(|()| "set_comprehension"),
                (true, false) => self.more_items("}", Self::expression).map(|()| "set"),
                (false, true) => self.comprehension().map(|()| "dictionary_comprehension"),
                (false, false) => self.more_items("}", Self::pair).map(|()| "dictionary"),
            }?;
        }
        self.expect("}")?;
        self.close(start, name)
    }

    fn pair(&mut self) -> Parsed {
        let start = self.start();
        if self.is_at("**") {
            return self.splat();
        }
        self.expression()?;
        self.is_at(":").then(|| self.value_after_sign(start, "pair"))?
    }

    /// Parses the `for` and `if` clauses of a comprehension.
    pub(super) fn comprehension(&mut self) -> Parsed {
        loop {
            let start = self.start();
            let name = match self.token.text {
                "for" => self.for_variables().map(|()| "for_in_clause"),
                "if" => self.take().map(|()| "if_clause"),
                _ => return Some(()),
            }?;
            self.operation()?;
            self.close(start, name)?;
        }
    }
}
