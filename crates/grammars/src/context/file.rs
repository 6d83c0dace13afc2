//! One file's definitions and imports.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use repoquarry_language::{Definition, Kind, Language};

use crate::engine::{Grammar, Header, Item};
use crate::profile::{Import, Shape};

/// A member that is longer is shown in its class by its header alone.
const MAX_SHOWN_LINES: usize = 3;

pub(super) struct File {
    pub path: Arc<str>,
    pub text: String,
    pub items: Arc<[Item]>,
    pub imports: Vec<(usize, Import)>,
    /// The places among `items` of the definitions, by their names.
    pub by_name: HashMap<String, Vec<usize>>,
    /// Whether the whole file is a test's, in a language that keeps those out of context.
    is_hidden: bool,
    shown: Vec<OnceLock<Arc<Definition>>>,
}

impl File {
    pub(super) fn new(grammar: Grammar, path: &str, text: String) -> Self {
        let items = grammar.engine.outline(&text);
        let imports = grammar.engine.imports(&text, &items);
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for (at, item) in
            items.iter().enumerate().filter(|(at, _)| !imports.iter().any(|it| it.0 == *at))
        {
            // What a group of tests defines is local to it.
            let is_local = item.parents(&items).any(|it| it.shape() == Some(Shape::Titled));
            if let Some(header) = item.header.as_ref().filter(|it| {
                !is_local && !matches!(it.shape, Shape::Methods | Shape::Module | Shape::Titled)
            }) {
                by_name.entry(header.name.clone()).or_default().push(at);
            }
        }
        let is_hidden = grammar.profile.test_attributes.is_some()
            && grammar.is_test_path(path)
            && items.iter().any(|it| it.is_test);
        let shown = items.iter().map(|_| OnceLock::new()).collect();
        Self { path: path.into(), text, items, imports, by_name, is_hidden, shown }
    }

    pub(super) fn header(&self, at: usize) -> &Header {
        self.items[at].header.as_deref().expect("only items with a header have a name")
    }

    /// The type that a definition belongs to, or `""`.
    pub(super) fn owner(&self, at: usize) -> &str {
        let around = self.items[at]
            .parent
            .map(|it| self.header(it))
            .filter(|it| matches!(it.shape, Shape::Class | Shape::Methods));
        around.map_or(&self.header(at).owner, |it| &it.name)
    }

    /// A definition as context shows it, unless it is a test.
    pub(super) fn definition(&self, at: usize) -> Option<Arc<Definition>> {
        let (header, owner) = (self.header(at), self.owner(at));
        let is_test = self.items[at].is_test || self.is_hidden;
        let make = || {
            let kind = match header.shape {
                Shape::Function if owner.is_empty() => Kind::Function,
                Shape::Function => Kind::Method,
                Shape::Constant => Kind::Constant,
                _ => Kind::Class,
            };
            let name = if owner.is_empty() {
                header.name.clone()
            } else {
                format!("{owner}.{}", header.name)
            };
            let text = if header.shape == Shape::Class {
                self.outline(at)
            } else {
                self.lines(at, self.items[at].range.len()).to_owned()
            };
            Arc::new(Definition { path: self.path.clone(), name, kind, text: text.into() })
        };
        (!is_test).then(|| self.shown[at].get_or_init(make).clone())
    }

    /// The first bytes of an item, with its indentation.
    fn lines(&self, at: usize, len: usize) -> &str {
        let start = self.items[at].range.start;
        &self.text[self.text[..start].trim_end_matches([' ', '\t']).len()..start + len]
    }

    fn outline(&self, class: usize) -> String {
        let mut text = self.lines(class, self.header(class).len).to_owned();
        for (at, member) in
            self.items.iter().enumerate().skip(class).filter(|it| it.1.parent == Some(class))
        {
            let whole = self.lines(at, member.range.len());
            let signature = member
                .header
                .as_ref()
                .map(|it| self.lines(at, it.len))
                .filter(|it| it.ends_with('{'));
            match signature {
                _ if whole.trim_start().starts_with("private ") => {}
                Some(signature) => text += &format!("\n{signature} ... }}"),
                None if whole.lines().count() > MAX_SHOWN_LINES => {
                    text += &format!("\n{} ...", whole.lines().next().unwrap_or_default())
                }
                None => text += &format!("\n{whole}"),
            }
        }
        let indentation = self.lines(class, 0);
        format!("{text}\n{indentation}}}")
    }
}
