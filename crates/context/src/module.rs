//! One version of a Python file. Its outline is made at once, and everything else on first use.
//!
//! A module knows neither its path nor any other file, so it can be cached by its content.

use std::sync::{Arc, OnceLock};

use repoquarry_python::{LogicalLine, Outline, Token, tokens};

use crate::namespace::Namespace;
use crate::syntax::{Decorator, Effect, Name, Signature, Statement, Target, parse_line};

/// The text of a longer definition is cut, so that it leaves room for others.
const MAX_DEFINITION_BYTES: usize = 6_000;

pub(crate) struct Module {
    pub outline: Outline,
    globals: OnceLock<Namespace>,
    /// The other names of `pytest.fixture`, each with the item that binds it.
    fixture_aliases: OnceLock<Vec<(usize, Name)>>,
    is_python2: OnceLock<bool>,
    /// One entry for each item of the outline. It is boxed because most are never filled.
    items: Vec<OnceLock<Box<ParsedItem>>>,
}

#[derive(Default)]
struct ParsedItem {
    header: OnceLock<Vec<Statement>>,
    body: OnceLock<Vec<BodyLine>>,
    members: OnceLock<Namespace>,
    text: OnceLock<Arc<str>>,
}

/// A logical line in the body of a function.
pub(crate) struct BodyLine {
    /// Its byte offset in the file.
    pub start: usize,
    /// Whether it is inside a function or class that the body defines.
    is_nested: bool,
    pub statements: Vec<Statement>,
}

impl Module {
    pub(crate) fn new(outline: Outline) -> Self {
        let items = outline.items().map(|_| OnceLock::new()).collect();
        Self {
            outline,
            globals: OnceLock::new(),
            fixture_aliases: OnceLock::new(),
            is_python2: OnceLock::new(),
            items,
        }
    }

    fn parsed(&self, item: usize) -> &ParsedItem {
        self.items[item].get_or_init(Box::default)
    }

    /// The names at the top level.
    pub(crate) fn globals(&self) -> &Namespace {
        self.globals.get_or_init(|| Namespace::new(self, None))
    }

    /// The names in the body of a class.
    pub(crate) fn members(&self, class: usize) -> &Namespace {
        self.parsed(class).members.get_or_init(|| Namespace::new(self, Some(class)))
    }

    /// The statements of an item's decorators and of its first other line.
    pub(crate) fn header(&self, item: usize) -> &[Statement] {
        self.parsed(item).header.get_or_init(|| {
            let lines = self.outline.item(item).header_lines();
            lines.flat_map(|line| parse_line(line.text)).collect()
        })
    }

    /// The lines of a function after its header.
    pub(crate) fn body(&self, function: usize) -> &[BodyLine] {
        self.parsed(function).body.get_or_init(|| {
            // The indentation of the outermost nested definition that has not ended yet.
            let mut nested_at = None;
            let parse = |line: LogicalLine<'_>| {
                nested_at.take_if(|indent| line.indent <= *indent);
                let (is_nested, statements) = (nested_at.is_some(), parse_line(line.text));
                if statements.first().is_some_and(Statement::starts_definition) {
                    nested_at.get_or_insert(line.indent);
                }
                BodyLine { start: line.start, is_nested, statements }
            };
            self.outline.item(function).body_lines().map(parse).collect()
        })
    }

    /// The statements of a function's body, without those inside nested functions and classes.
    pub(crate) fn own_statements(
        &self,
        function: usize,
    ) -> impl DoubleEndedIterator<Item = &Statement> {
        let header = self.header(function);
        let def = header.iter().position(|it| matches!(it.effect, Effect::Function(_)));
        let on_header_line = &header[def.map_or(header.len(), |def| def + 1)..];
        let lines = self.body(function).iter().filter(|line| !line.is_nested);
        on_header_line.iter().chain(lines.flat_map(|line| match &line.statements[..] {
            // The rest of this line is the body of a nested definition.
            [first, ..] if first.starts_definition() => std::slice::from_ref(first),
            statements => statements,
        }))
    }

    /// Whether the body of a method assigns `self.name`.
    pub(crate) fn assigns_own_attribute(&self, method: usize, name: &str) -> bool {
        let is_wanted = |target: &Target| matches!(target, Target::OwnAttribute(it) if it == name);
        self.own_statements(method).any(|statement| match &statement.effect {
            Effect::Assign(it) => it.targets.iter().chain(&it.unpacked).any(is_wanted),
            _ => false,
        })
    }

    pub(crate) fn text(&self, item: usize) -> &Arc<str> {
        let text = || self.outline.item(item).text(MAX_DEFINITION_BYTES).into();
        self.parsed(item).text.get_or_init(text)
    }

    pub(crate) fn decorators(&self, item: usize) -> impl Iterator<Item = &Decorator> {
        // Checking the lines first saves parsing the header of an item without decorators.
        let is_decorated = self.outline.item(item).header_lines().nth(1).is_some();
        let header = if is_decorated { self.header(item) } else { &[] };
        header.iter().filter_map(|statement| match &statement.effect {
            Effect::Decorator(decorator) => Some(&**decorator),
            _ => None,
        })
    }

    /// The decorator that makes a function a pytest fixture, such as `@pytest.fixture`.
    pub(crate) fn fixture_decorator(&self, function: usize) -> Option<&Decorator> {
        let aliases =
            || self.fixture_aliases().iter().filter(|it| it.0 < function).map(|it| it.1.as_str());
        // Searching the text first saves parsing every other decorator.
        let mut lines = self.outline.item(function).header_lines().rev().skip(1);
        lines.find(|line| aliases().chain(["fixture"]).any(|name| line.text.contains(name)))?;
        self.decorators(function).find(|it| {
            it.chain.last_name().ends_with("fixture")
                || aliases().any(|name| name == it.chain.last_name())
        })
    }

    fn fixture_aliases(&self) -> &[(usize, Name)] {
        use Token::{Keyword, Name, Punctuation};
        let alias = |line: &str| match Vec::from_iter(tokens(line))[..] {
            [Name(alias), Punctuation("="), Name("pytest"), _, Name("fixture"), ..] => {
                Some(alias.into())
            }
            ref import => import.windows(3).find_map(|three| match three {
                [Name("fixture"), Keyword("as"), Name(alias)] => Some((*alias).into()),
                _ => None,
            }),
        };
        self.fixture_aliases.get_or_init(|| {
            let lines = self
                .outline
                .items()
                .filter_map(|it| Some((it.index(), it.header_lines().next()?.text)));
            lines
                .filter(|it| it.1.contains("fixture"))
                .filter_map(|(at, line)| Some((at, alias(line)?)))
                .collect()
        })
    }

    /// Whether it has a statement that only Python 2 accepts.
    pub(crate) fn is_python2(&self) -> bool {
        use Token::{Keyword, Name, Punctuation, String};
        let is_old = |line: LogicalLine<'_>| {
            let start = Vec::from_iter(tokens(line.text).take(4));
            matches!(
                start[..],
                [Name("print" | "exec"), Name(_) | String { .. } | Punctuation(">>"), ..]
                    | [Keyword("except" | "raise"), Name(_), Punctuation(","), ..]
            )
        };
        let mut lines =
            self.outline.items().flat_map(|it| it.header_lines().chain(it.body_lines()));
        *self.is_python2.get_or_init(|| lines.any(is_old))
    }

    /// The marks on a function, on its class and on its module: decorators, and `pytestmark` above it.
    pub(crate) fn marks(&self, function: usize) -> impl Iterator<Item = &Decorator> {
        let class = self.class_of(function);
        let namespaces = class.map(|it| self.members(it)).into_iter().chain([self.globals()]);
        let assigned = namespaces.flat_map(move |it| it.candidates("pytestmark", function));
        let assigned =
            assigned.flat_map(|it| self.header(it.item)).flat_map(|it| match &it.effect {
                Effect::Assign(assignment) => &assignment.marks[..],
                _ => &[],
            });
        [function].into_iter().chain(class).flat_map(|item| self.decorators(item)).chain(assigned)
    }

    pub(crate) fn signature(&self, function: usize) -> Option<&Signature> {
        self.header(function).iter().find_map(|statement| match &statement.effect {
            Effect::Function(signature) => Some(&**signature),
            _ => None,
        })
    }

    /// The innermost class around an item.
    pub(crate) fn class_of(&self, item: usize) -> Option<usize> {
        // An ancestor is never a function, so one with a name is a class.
        let class = self.outline.item(item).ancestors().find(|outer| outer.name().is_some());
        class.map(|class| class.index())
    }
}
