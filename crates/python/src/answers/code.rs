//! Finds where the test of an assert statement, or each argument of a call, ends.

use std::ops::Range;

use repoquarry_language::starts_with_end_marker;

use crate::lexemes::{Class, Lexeme, Lexer};

fn tokens_until_end(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    Lexer::new(text).take_while(|token| !starts_with_end_marker(&text[token.start..]))
}

/// Tells the commas that part two expressions from those in `lambda a, b:` and `for a, b in`.
#[derive(Default)]
struct Commas {
    open_lambdas: usize,
    in_loop_variables: bool,
}

impl Commas {
    /// Takes each token that stands outside brackets.
    fn parts(&mut self, token: &Lexeme<'_>) -> bool {
        match token.text {
            "lambda" => self.open_lambdas += 1,
            ":" => self.open_lambdas = self.open_lambdas.saturating_sub(1),
            "for" => self.in_loop_variables = true,
            "in" => self.in_loop_variables = false,
            "," => return self.open_lambdas == 0 && !self.in_loop_variables,
            _ => {}
        }
        false
    }
}

/// The rest of an assert statement's test.
pub(crate) struct Test<'a> {
    /// Its tokens, without any at its end that only close the brackets around it.
    pub tokens: Vec<Lexeme<'a>>,
    /// How many of the brackets that were open at its start are still open after `tokens`.
    pub open: usize,
    /// Whether the text ended before a message or another statement began.
    pub ran_out: bool,
}

impl<'a> Test<'a> {
    /// Reads `text`, before which `open` brackets are open. Gives nothing where the text is broken,
    /// leaves a bracket of its own open, or has more than `limit` tokens.
    pub(crate) fn read(text: &'a str, mut open: usize, limit: usize) -> Option<Self> {
        let (mut tokens, mut own, mut commas) = (Vec::with_capacity(16), 0, Commas::default());
        let (mut ran_out, mut closers) = (true, 0);
        for token in tokens_until_end(text) {
            if own + open == 0
                && (commas.parts(&token) || token.class == Class::LineBreak || token.text == ";")
            {
                ran_out = false;
                break;
            }
            let closes_outer = own == 0 && token.text == ")";
            match token.class {
                Class::Comment | Class::LineBreak => continue,
                Class::Unclosed => return None,
                _ if tokens.len() == limit => return None,
                _ if closes_outer => open = open.checked_sub(1)?,
                Class::Open => own += 1,
                Class::Close => own = usize::checked_sub(own, 1)?,
                _ => {}
            }
            closers = if closes_outer { closers + 1 } else { 0 };
            tokens.push(token);
        }
        tokens.truncate(tokens.len() - closers);
        (own == 0).then_some(Self { tokens, open: open + closers, ran_out })
    }
}

/// The rest of a call's arguments, as far as they could be read.
pub(crate) struct Arguments<'a> {
    pub tokens: Vec<Lexeme<'a>>,
    /// The tokens of each argument whose end was reached.
    pub arguments: Vec<Range<usize>>,
    pub is_closed: bool,
}

impl<'a> Arguments<'a> {
    /// Reads at most `limit` tokens of `text`, which starts with an argument.
    pub(crate) fn read(text: &'a str, limit: usize) -> Self {
        let mut call =
            Self { tokens: Vec::with_capacity(16), arguments: Vec::new(), is_closed: false };
        let (mut start, mut depth, mut commas) = (0, 0, Commas::default());
        for token in tokens_until_end(text) {
            let end = call.tokens.len();
            if depth == 0 && commas.parts(&token) {
                call.arguments.push(start..end);
                start = end + 1;
            }
            match token.class {
                Class::Comment | Class::LineBreak => continue,
                Class::Close if depth == 0 => {
                    call.is_closed = token.text == ")";
                    call.arguments.extend((call.is_closed && start < end).then_some(start..end));
                    break;
                }
                Class::Unclosed => break,
                Class::Open => depth += 1,
                Class::Close => depth -= 1,
                _ => {}
            }
            call.tokens.push(token);
            if end == limit {
                break;
            }
        }
        call
    }

    /// Whether there is an argument at `index` that is given by position. Unknown where the text
    /// stops before that shows.
    pub(crate) fn is_positional(&self, index: usize) -> Option<bool> {
        let tokens = match self.arguments.get(index) {
            Some(range) => &self.tokens[range.clone()],
            None if self.is_closed => return Some(false),
            None => match &self.tokens[self.arguments.last().map_or(0, |last| last.end + 1)..] {
                [] | [Lexeme { class: Class::Word, .. }] => return None,
                unfinished => unfinished,
            },
        };
        Some(!matches!(
            tokens,
            [] | [Lexeme { text: "**", .. }, ..] | [_, Lexeme { text: "=", .. }, ..]
        ))
    }

    /// How many arguments stand before the first keyword, or `most` if that is fewer.
    pub(crate) fn count_positional(&self, most: usize) -> Option<usize> {
        let mut count = 0;
        while count < most && self.is_positional(count)? {
            self.arguments.get(count)?;
            count += 1;
        }
        Some(count)
    }

    /// The tokens of these arguments, with the commas between them.
    pub(crate) fn span(&self, arguments: Range<usize>) -> Option<Range<usize>> {
        let arguments = self.arguments.get(arguments)?;
        Some(arguments.first()?.start..arguments.last()?.end)
    }

    /// The first argument, with the keywords when it is the only positional one.
    pub(crate) fn first_with_keywords(&self) -> Option<Range<usize>> {
        let count = self.arguments.len();
        if (1..=count).any(|index| self.is_positional(index) == Some(true)) {
            return self.span(0..1);
        }
        self.span(0..count).filter(|_| self.is_closed)
    }
}
