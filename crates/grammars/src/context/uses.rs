//! Follows the chains of names in a test, from its assertion upwards.

use std::sync::Arc;

use repoquarry_language::{Context, Definition, TestFile};

use super::names::{Names, Value, is_type};
use super::{File, Project};
use crate::engine::{Chain, Class, Token, Tokens};
use crate::profile::Shape;

const MAX_DEFINITIONS: usize = 32;
/// How many tokens before a target are followed, and how many are searched for a variable.
const MAX_FOLLOWED: usize = 600;
const MAX_SEARCHED: usize = 20_000;
/// What this many definitions use is shown too.
const MAX_OPENED: usize = 3;
/// These give what they are called on, or what that holds.
const TRANSPARENT: [&str; 6] = ["unwrap", "expect", "clone", "await", "as_ref", "as_mut"];

pub(super) fn of_rows(project: &mut Project<'_>, test: &TestFile<'_>) -> Vec<Context> {
    let file = Arc::new(File::new(project.grammar, test.path, test.text.to_owned()));
    let tokens = project.grammar.engine.tokens(test.text);
    let of_row = |&visible: &usize| {
        let names = Names { project: &mut *project, test: file.clone(), visible, steps: 0 };
        let tokens = &tokens[..tokens.partition_point(|it| it.start < visible)];
        let own = file.items[..file.items.partition_point(|it| it.range.start <= visible)]
            .last()
            .map_or(0, |it| it.range.start);
        let start = tokens.partition_point(|it| it.start < own);
        Walk { names, file: file.clone(), tokens, start, used: Vec::new() }.context()
    };
    test.prefix_lens.iter().map(of_row).collect()
}

struct Walk<'a, 'p, 't> {
    names: Names<'a, 'p>,
    file: Arc<File>,
    /// Those before the target, or those of a definition that is opened.
    tokens: &'t [Token<'t>],
    /// Where the test starts among them.
    start: usize,
    used: Vec<(Arc<File>, usize)>,
}

impl Walk<'_, '_, '_> {
    fn context(mut self) -> Context {
        let near = self.tokens.len().saturating_sub(MAX_FOLLOWED);
        self.follow(near.max(self.start));
        // Where the checked code comes after the target, the tests above are the best guide to it.
        if self.shown().is_empty() {
            self.start = near;
            self.follow(near);
        }
        if self.shown().is_empty() {
            let stem = self
                .file
                .path
                .rsplit('/')
                .next()
                .and_then(|it| it.split('.').next())
                .unwrap_or_default();
            let subject = stem.trim_end_matches("Tests").trim_end_matches("Test");
            let found = self.names.in_file(&self.file, subject, None, 0).filter(is_type);
            self.note(found.as_ref());
        }
        let functions =
            self.used.iter().filter(|(file, at)| file.header(*at).shape == Shape::Function);
        for (file, at) in Vec::from_iter(functions.take(MAX_OPENED).cloned()) {
            let tokens =
                self.names.project.grammar.engine.tokens(&file.text[file.items[at].range.clone()]);
            let tokens = &tokens[..tokens.len().min(MAX_FOLLOWED)];
            let mut inner =
                Walk { names: self.names, file: file.clone(), tokens, start: 0, used: self.used };
            inner.follow(0);
            (self.names, self.used) = (inner.names, inner.used);
        }
        self.shown().into()
    }

    /// The test's own helpers are in its prefix. The code under test may be there too, but far above.
    fn shown(&self) -> Vec<Arc<Definition>> {
        let has_code = self.names.project.grammar.profile.test_attributes.is_some();
        let others =
            self.used.iter().filter(|it| has_code || !Arc::ptr_eq(&it.0, &self.names.test));
        others.filter_map(|(file, at)| file.definition(*at)).take(MAX_DEFINITIONS).collect()
    }

    fn note(&mut self, value: Option<&Value>) {
        if let Some(Value::Item(file, at)) = value
            && !self.used.iter().any(|it| it.1 == *at && it.0.path == file.path)
        {
            self.used.push((file.clone(), *at));
        }
    }

    fn follow(&mut self, start: usize) {
        let tokens = self.tokens;
        for at in (start..tokens.len())
            .rev()
            .filter(|&at| tokens.is(at, Class::Word) && tokens.text(at + 1) != ":")
        {
            if self.used.len() < 2 * MAX_DEFINITIONS {
                self.names.steps = 0;
                self.value_at(at, 0);
            }
        }
    }

    /// Notes what the chain at a place uses, and gives its value if that is known.
    fn value_at(&mut self, at: usize, depth: usize) -> Option<Value> {
        let (tokens, mut chain) = (self.tokens, Chain::default());
        (depth < 6 && chain.read(tokens, at)).then_some(())?;
        let is_closed = |call: &[Token<'_>]| call.as_ptr_range().end < tokens.as_ptr_range().end;
        let (mut value, mut found) = (None, Vec::new());
        let skipped = usize::from(chain.links[0].name == "this" && chain.links.len() > 1);
        let (mut is_whole, known) = (true, self.used.len());
        for (number, link) in chain.links.iter().enumerate().skip(skipped) {
            let arity = link.call.filter(|it| is_closed(it)).map(|it| it.arguments().len());
            let next = match &value {
                _ if number == skipped => {
                    self.first(at + link.at, link.call.is_some(), arity, depth)
                }
                Some(_) if TRANSPARENT.contains(&link.name) => continue,
                Some(value) => self.names.member(value, link.name, arity, 0),
                None => None,
            };
            // A module that is called is its default export.
            let next = match next {
                Some(module @ Value::Module(..)) if link.call.is_some() => {
                    self.names.member(&module, "default", arity, 0)
                }
                other => other,
            };
            let Some(next) = next else {
                is_whole = false;
                break;
            };
            let is_constant =
                matches!(&next, Value::Item(file, at) if file.header(*at).shape == Shape::Constant);
            value = if link.call.is_some() || is_constant {
                self.names.result(&next)
            } else {
                Some(next.clone())
            };
            found.push(next);
        }
        // What its variable was made with comes after what it names itself.
        let behind = self.used.split_off(known).into_iter().map(|(file, at)| Value::Item(file, at));
        found.into_iter().rev().chain(behind).for_each(|it| self.note(Some(&it)));
        value.filter(|_| is_whole)
    }

    /// What the first name of a chain stands for.
    fn first(
        &mut self,
        at: usize,
        is_called: bool,
        arity: Option<usize>,
        depth: usize,
    ) -> Option<Value> {
        let (tokens, file, name) = (self.tokens, self.file.clone(), self.tokens[at].text);
        if tokens.text(at + 1) == "::" {
            let root = || {
                Some(Value::Module(file.clone(), name.to_owned()))
                    .filter(|_| name != "super" || !Arc::ptr_eq(&file, &self.names.test))
            };
            let root = root().unwrap_or_else(|| Value::Module(file.clone(), String::new()));
            return self.names.in_file(&file, name, None, 0).or(Some(root));
        }
        let is_imported = file
            .imports
            .iter()
            .any(|it| it.1.name == name && file.items[it.0].range.end <= tokens[at].start);
        let from = if is_imported || is_called || name.starts_with(char::is_uppercase) {
            self.start.min(at)
        } else {
            at.saturating_sub(MAX_SEARCHED)
        };
        match self.declaration(name, from, at) {
            Some(place) if tokens[place..].iter().take(12).all(|it| it.text != "require") => {
                self.variable(place, at, depth)
            }
            _ => self.names.in_file(&file, name, arity, 0),
        }
    }

    /// The nearest place at or before `at` that binds a variable. Blocks that have ended are passed over.
    fn declaration(&self, name: &str, from: usize, mut at: usize) -> Option<usize> {
        let tokens = self.tokens;
        loop {
            let (before, next) = (tokens.text(at.wrapping_sub(1)), tokens.text(at + 1));
            if tokens[at].text == name && !matches!(before, "." | "::") {
                let is_typed = before.starts_with(char::is_uppercase) && !tokens[at].starts_line
                    || before == ">" && matches!(next, ";" | "," | ")")
                    || next == "*" && matches!(before, "(" | ",");
                let is_parameter = matches!(next, "=>" | "->")
                    || before == "|"
                    || matches!(before, "(" | ",")
                        && (next == ":" || next == ")" && tokens.text(at + 2) == "=>");
                if is_typed
                    || is_parameter
                    || matches!(before, "let" | "const" | "var" | "mut" | "for")
                    || matches!(next, "=" | ":=")
                    || next == "," && tokens.text(at + 3) == ":="
                {
                    return Some(at);
                }
            }
            at = at
                .checked_sub(if tokens[at].text == "}" {
                    tokens[at].reach.max(1) as usize
                } else {
                    1
                })
                .filter(|it| *it >= from)?;
        }
    }

    /// The value of the variable that is bound at `place`, as it is used at `at`.
    fn variable(&mut self, place: usize, at: usize, depth: usize) -> Option<Value> {
        let tokens = self.tokens;
        let start_of_value = |from: usize| {
            (from..tokens.len())
                .find(|&it| !matches!(tokens[it].text, "new" | "await" | "&" | "*" | "mut"))
        };
        let (before, next) = (tokens.text(place.wrapping_sub(1)), tokens.text(place + 1));
        let declared = match next {
            _ if before.starts_with(char::is_uppercase) && !tokens[place].starts_line => {
                self.value_at(place - 1, depth + 1)
            }
            ":" | "*" => self.value_at(start_of_value(place + 2)?, depth + 1),
            _ => None,
        };
        let assigned = match next {
            // The second of two results is most often an error.
            "=" | ":=" if before != "," => Some(place + 2),
            "," if tokens.text(place + 3) == ":=" => Some(place + 4),
            // It is given its value in a set-up function.
            _ if matches!(before, "let" | "var") || next == ";" => (place + 1..at)
                .find(|&it| tokens[it].text == tokens[place].text && tokens.text(it + 1) == "=")
                .map(|it| it + 2),
            _ => None,
        };
        let given = assigned
            .and_then(start_of_value)
            .filter(|&it| it < at)
            .and_then(|it| self.value_at(it, depth + 1));
        // A subclass's own methods are the ones that run.
        given.or(declared)
    }
}
