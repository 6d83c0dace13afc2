//! Reads a chain of names and calls, such as `expect(a).not.toBe(b)`.

use super::{Class, Token, Tokens};

/// One name of a chain, or a further call or index.
#[derive(Clone, Copy)]
pub(crate) struct Link<'t> {
    /// It is empty for what is no name.
    pub name: &'t str,
    /// The place of its first token in the chain.
    pub at: usize,
    /// What it is called with.
    pub call: Option<&'t [Token<'t>]>,
}

#[derive(Default)]
pub(crate) struct Chain<'t> {
    pub tokens: &'t [Token<'t>],
    pub links: Vec<Link<'t>>,
    /// The chain without its arguments, such as `expect().not.toBe()`.
    pub path: String,
}

impl<'t> Chain<'t> {
    /// Reads the chain that starts at a place, and says whether one does. It keeps its buffers.
    pub(crate) fn read(&mut self, all: &'t [Token<'t>], start: usize) -> bool {
        let (before, tokens) = (start.checked_sub(1).map(|at| all[at]), &all[start..]);
        let starts = match tokens.first().map(|it| it.class) {
            Some(Class::Word | Class::Text) => {
                !before.is_some_and(|it| matches!(it.text, "." | "::" | "?."))
            }
            Some(Class::Open) => {
                !before.is_some_and(|it| it.ends_value() || it.text == "!")
                    && tokens.text(tokens.after(0)) == "."
            }
            _ => false,
        };
        if !starts {
            return false;
        }
        let name = if tokens.is(0, Class::Word) { tokens[0].text } else { "" };
        self.links.clear();
        self.path.clear();
        self.links.push(Link { name, at: 0, call: None });
        self.path += if name.is_empty() { "_" } else { name };
        let mut at = tokens.after(0);
        loop {
            at = match (tokens.text(at), tokens.text(at + 1)) {
                ("." | "::" | "?.", name) if tokens.is(at + 1, Class::Word) => {
                    self.links.push(Link { name, at: at + 1, call: None });
                    self.path.extend([".", name]);
                    at + 2
                }
                ("!", "(" | "[" | "{") => {
                    self.path += "!";
                    self.call(tokens, at + 1)
                }
                ("(", _) if !tokens[at].starts_line => self.call(tokens, at),
                ("[", _) if !tokens[at].starts_line => {
                    self.links.push(Link { name: "", at, call: None });
                    self.path += "[]";
                    tokens.after(at)
                }
                ("!" | "?", ".") => at + 1,
                ("::" | ".", "<") if let Some(end) = tokens.after_generics(at + 1) => end,
                ("<", _) if let Some(end) = tokens.after_generics(at) => end,
                _ => break,
            };
        }
        self.tokens = &tokens[..at];
        true
    }

    fn call(&mut self, tokens: &'t [Token<'t>], at: usize) -> usize {
        let call = Some(tokens.inside(at));
        match self.links.last_mut().filter(|it| it.call.is_none()) {
            Some(link) => link.call = call,
            None => self.links.push(Link { name: "", at, call }),
        }
        self.path += "()";
        tokens.after(at)
    }
}
