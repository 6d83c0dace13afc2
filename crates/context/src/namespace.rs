//! The names that the top level of a module or the body of a class binds.
//!
//! Every entry records the outline item that made it, so that a caller can leave out whatever
//! comes after some point in the file.

use foldhash::{HashMap, HashSet};
use repoquarry_python::{ItemKind, OutlineItem, Token, tokens};

use crate::branches::Branches;
use crate::module::Module;
use crate::syntax::{Effect, Import, ModulePath, Name, Target};

#[derive(Default)]
pub(crate) struct Namespace {
    /// The bindings of each name, in source order.
    bindings: HashMap<Name, Vec<Binding>>,
    /// The modules of `from … import *`.
    pub star_imports: Vec<(usize, ModulePath)>,
    /// The functions that are pytest fixtures.
    pub fixtures: Vec<usize>,
    /// The modules that `pytest_plugins` names.
    pub plugins: Vec<(usize, ModulePath)>,
    /// The names in `__all__`, if that is one literal that is never changed.
    exports: Option<HashSet<Name>>,
    mentions_exports: bool,
    /// The first item that has a relative import, or that imports from each top-level package.
    /// Relative imports are under the empty name.
    pub first_imports: HashMap<Name, usize>,
}

/// A `def`, `class`, assignment or import that binds a name.
pub(crate) struct Binding {
    pub item: usize,
    /// The import, unless the item itself defines the name.
    pub import: Option<Import>,
    /// Whether it is in an `except` clause, where code usually defines a fallback.
    is_fallback: bool,
    /// Whether it is in any block, such as an `if`, so that another binding may apply.
    is_conditional: bool,
}

impl Namespace {
    /// Collects the names of the class that is item `class`, or of the top level.
    pub(crate) fn new(module: &Module, class: Option<usize>) -> Self {
        let (mut namespace, mut branches) = (Self::default(), Branches::default());
        let add = |item: OutlineItem<'_>| {
            if module.class_of(item.index()) == class && !branches.is_dead(item) {
                namespace.add(module, item);
            }
        };
        match class {
            Some(class) => module.outline.item(class).descendants().for_each(add),
            None => module.outline.items().for_each(add),
        }
        namespace
    }

    /// The bindings of `name` before the item `end`, in the order in which to try them.
    ///
    /// The last one comes first, as it does when Python runs the file. Earlier ones follow only as
    /// far as the later ones are conditional, and fallbacks come after all others.
    pub(crate) fn candidates(&self, name: &str, end: usize) -> impl Iterator<Item = &Binding> {
        let all = self.bindings.get(name).map_or(&[][..], Vec::as_slice);
        let visible = &all[..all.partition_point(|binding| binding.item < end)];
        let start = visible.iter().rposition(|binding| !binding.is_conditional).unwrap_or(0);
        let latest_first = visible[start..].iter().rev();
        let fallbacks = latest_first.clone().filter(|binding| binding.is_fallback);
        latest_first.filter(|binding| !binding.is_fallback).chain(fallbacks)
    }

    /// Whether `from … import *` takes this name.
    pub(crate) fn exports(&self, name: &str) -> bool {
        self.exports
            .as_ref()
            .map_or(self.mentions_exports || !name.starts_with('_'), |it| it.contains(name))
    }

    /// The names that imports bind, in source order.
    pub(crate) fn imported(&self) -> Vec<&Name> {
        let last = self.bindings.iter().filter_map(|(name, all)| Some((all.last()?, name)));
        let is_member = |(it, _): &(&Binding, _)| matches!(it.import, Some(Import::Member { .. }));
        let mut imported = Vec::from_iter(last.filter(is_member).map(|(it, name)| (it.item, name)));
        imported.sort_unstable();
        imported.into_iter().map(|(_, name)| name).collect()
    }

    fn add(&mut self, module: &Module, item: OutlineItem<'_>) {
        if let Some(name) = item.name() {
            // A property's setter has the name of its getter, which is the one that tests read.
            let decorators = || item.header_lines().rev().skip(1).map(|line| line.text);
            if !decorators().any(|text| text.ends_with(".setter") || text.ends_with(".deleter")) {
                self.bind(name.into(), item, None);
            }
            if module.fixture_decorator(item.index()).is_some() {
                self.fixtures.push(item.index());
            }
            return;
        }
        let is_about_exports = item.header_lines().any(|line| line.text.contains("__all__"));
        if is_about_exports {
            self.exports = literal_exports(item).filter(|_| !self.mentions_exports);
            self.mentions_exports = true;
        }
        for statement in module.header(item.index()) {
            match &statement.effect {
                Effect::Import(imports) => imports.iter().for_each(|it| self.add_import(it, item)),
                Effect::Assign(assignment) if item.kind() == ItemKind::Simple => {
                    for target in assignment.targets.iter().chain(&assignment.unpacked) {
                        if let Target::Name(name) = target {
                            self.bind(name.clone(), item, None);
                        }
                    }
                    let plugins = assignment.plugins.iter().map(|it| ModulePath::absolute(it));
                    self.plugins.extend(plugins.map(|path| (item.index(), path)));
                }
                _ => {}
            }
        }
    }

    fn add_import(&mut self, import: &Import, item: OutlineItem<'_>) {
        let path = import.path();
        let package = path.parts.first().filter(|_| path.dots == 0).cloned().unwrap_or_default();
        self.first_imports.entry(package).or_insert(item.index());
        match import.bound_name() {
            Some(name) => self.bind(name.clone(), item, Some(import.clone())),
            None => self.star_imports.push((item.index(), path.clone())),
        }
    }

    fn bind(&mut self, name: Name, item: OutlineItem<'_>, import: Option<Import>) {
        // The item itself counts, because of lines such as `except ImportError: json = None`.
        let blocks = item.ancestors().take_while(|outer| outer.kind() == ItemKind::Block);
        let (mut is_conditional, mut is_fallback) = (false, false);
        for keyword in blocks.chain([item]).filter_map(first_keyword) {
            is_conditional |= matches!(keyword, "if" | "elif" | "else" | "try" | "except");
            is_fallback |= keyword == "except";
        }
        let binding = Binding { item: item.index(), import, is_fallback, is_conditional };
        self.bindings.entry(name).or_default().push(binding);
    }
}

fn literal_exports(item: OutlineItem<'_>) -> Option<HashSet<Name>> {
    let mut value = tokens(item.header_lines().next()?.text.strip_prefix("__all__")?);
    value
        .find(|token| matches!(token, Token::Punctuation("=" | "+=" | ".")))
        .filter(|it| *it == Token::Punctuation("="))?;
    let names =
        value.filter(|token| !matches!(token, Token::Punctuation("[" | "]" | "(" | ")" | ",")));
    names
        .map(|token| if let Token::String { body, .. } = token { Some(body.into()) } else { None })
        .collect()
}

fn first_keyword(item: OutlineItem<'_>) -> Option<&str> {
    match tokens(item.header_lines().next_back()?.text).next()? {
        Token::Keyword(keyword) => Some(keyword),
        _ => None,
    }
}
