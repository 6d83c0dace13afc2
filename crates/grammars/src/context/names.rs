//! Finds what a name stands for, in a file, a module or a type.

use std::sync::Arc;

use super::{File, Project};
use crate::profile::{Import, Shape};

/// This ends circles of imports and of base classes.
const MAX_DEPTH: usize = 12;
const MAX_STEPS: usize = 2000;

/// What a name stands for.
#[derive(Clone)]
pub(super) enum Value {
    /// An item of a file. For a type it stands for its instances too.
    Item(Arc<File>, usize),
    /// A module, as a file names it. An empty name is that file itself.
    Module(Arc<File>, String),
}

pub(super) struct Names<'a, 'p> {
    pub project: &'a mut Project<'p>,
    /// The test's own file, of which only what ends before `visible` may be used.
    pub test: Arc<File>,
    pub visible: usize,
    pub steps: usize,
}

/// The one value, if all are the same.
fn only(mut values: Vec<Value>) -> Option<Value> {
    values.dedup_by(|a, b| matches!((&*a, &*b), (Value::Item(a, x), Value::Item(b, y)) if a.path == b.path && x == y));
    values.pop().filter(|_| values.is_empty())
}

impl Names<'_, '_> {
    fn is_visible(&self, file: &Arc<File>, at: usize) -> bool {
        let item = &file.items[at];
        let end =
            if item.shape() == Some(Shape::Module) { item.range.start } else { item.range.end };
        !Arc::ptr_eq(file, &self.test) || end <= self.visible
    }

    /// Overloads are told apart by their number of arguments, where that is known.
    fn defined(
        &self,
        file: &Arc<File>,
        owner: &str,
        name: &str,
        arity: Option<usize>,
    ) -> Vec<Value> {
        let all = file.by_name.get(name).into_iter().flatten().copied();
        let mut all =
            Vec::from_iter(all.filter(|&at| file.owner(at) == owner && self.is_visible(file, at)));
        if all.len() > 1 && all.iter().any(|&at| Some(file.header(at).arity) == arity) {
            all.retain(|&at| Some(file.header(at).arity) == arity);
        }
        all.into_iter().map(|at| Value::Item(file.clone(), at)).collect()
    }

    fn files(&mut self, from: &Arc<File>, module: &str, name: &str) -> Vec<Arc<File>> {
        let paths = if module.is_empty() {
            vec![from.path.to_string()]
        } else {
            self.project.locate(&from.path, module, name)
        };
        paths
            .iter()
            .filter_map(|path| {
                if **path == *self.test.path {
                    Some(self.test.clone())
                } else {
                    self.project.file(path)
                }
            })
            .collect()
    }

    /// A name as it is used at the top of a file.
    pub(super) fn in_file(
        &mut self,
        file: &Arc<File>,
        name: &str,
        arity: Option<usize>,
        depth: usize,
    ) -> Option<Value> {
        self.steps += 1;
        let own = self.defined(file, "", name, arity);
        if !own.is_empty() || depth > MAX_DEPTH || self.steps > MAX_STEPS {
            return only(own);
        }
        let imports = |wanted: &str| {
            Vec::from_iter(
                file.imports
                    .iter()
                    .filter(|it| it.1.name == wanted && self.is_visible(file, it.0))
                    .map(|it| &it.1),
            )
        };
        let (named, wildcards) = (imports(name), imports("*"));
        if !named.is_empty() {
            // `use super::a` in a module of the same file leads back here.
            let others =
                named.into_iter().filter(|it| !(it.module.is_empty() && it.members == [name]));
            let found = Vec::from_iter(others.map(|it| self.imported(file, it, arity, depth + 1)));
            if !found.is_empty() {
                return only(found.into_iter().collect::<Option<_>>()?);
            }
        }
        let wildcards =
            wildcards.into_iter().filter(|it| !(it.module.is_empty() && it.members.is_empty()));
        // The way to a wildcard's module does not lead through wildcards.
        let through = |it: &Import| {
            let place = self.imported(file, it, None, depth + 4)?;
            self.member(&place, name, arity, depth + 1)
        };
        only(
            wildcards
                .filter(|it| it.members.first().is_none_or(|first| first != name))
                .filter_map(through)
                .collect(),
        )
    }

    fn imported(
        &mut self,
        file: &Arc<File>,
        import: &Import,
        arity: Option<usize>,
        depth: usize,
    ) -> Option<Value> {
        let mut value = Value::Module(file.clone(), import.module.clone());
        for (at, member) in import.members.iter().enumerate() {
            let found = self.member(&value, member, arity, depth);
            // A path may start with the name of a crate.
            let is_root = at == 0
                && import.module.is_empty()
                && import.members.len() + usize::from(import.name == "*") > 1;
            value =
                found.or_else(|| is_root.then(|| Value::Module(file.clone(), member.clone())))?;
        }
        Some(value)
    }

    pub(super) fn member(
        &mut self,
        value: &Value,
        name: &str,
        arity: Option<usize>,
        depth: usize,
    ) -> Option<Value> {
        match value {
            _ if depth > MAX_DEPTH => None,
            Value::Module(from, module) => {
                let files = self.files(from, module, name);
                let defined =
                    Vec::from_iter(files.iter().flat_map(|it| self.defined(it, "", name, arity)));
                // Only a module of one file passes on what it imports.
                match &files[..] {
                    [file] if defined.is_empty() && !self.project.grammar.profile.has_packages => {
                        self.in_file(file, name, arity, depth + 1)
                    }
                    _ => only(defined),
                }
            }
            Value::Item(file, at) => {
                let header = file.header(*at);
                let mut found = self.defined(file, &header.name, name, arity);
                if found.is_empty() && header.shape == Shape::Type {
                    // Its methods may stand anywhere in its package.
                    found = self
                        .files(file, ".", name)
                        .iter()
                        .flat_map(|it| self.defined(it, &header.name, name, arity))
                        .collect();
                }
                if found.is_empty() && !header.base.is_empty() {
                    let base = self.in_file(file, &header.base, None, depth + 1)?;
                    return self.member(&base, name, arity, depth + 1);
                }
                only(found)
            }
        }
    }

    /// What calling something gives, or what a constant holds, where its text says so.
    pub(super) fn result(&mut self, value: &Value) -> Option<Value> {
        let Value::Item(file, at) = value else { return None };
        let (header, text) = (file.header(*at), &file.text[file.items[*at].range.clone()]);
        let returned = || {
            pattern!(r"(return|=) (new (?<type>\w+)|(?<own>this);?\s*\}\s*$)")
                .all_groups(text, ["type", "own"])
                .last()
        };
        let name = match (header.shape, &*header.result) {
            (Shape::Class | Shape::Type, _) => return Some(value.clone()),
            (_, "") => returned()
                .filter(|_| text.matches("return ").count() <= 2)
                .map(|[kind, own]| if own.is_empty() { kind } else { own })?,
            (_, result) => result,
        };
        let name = if matches!(name, "Self" | "this") { file.owner(*at) } else { name };
        let nested = only(
            self.defined(file, file.owner(*at), name, None).into_iter().filter(is_type).collect(),
        );
        nested.or_else(|| self.in_file(file, name, None, 0)).filter(is_type)
    }
}

pub(super) fn is_type(value: &Value) -> bool {
    matches!(value, Value::Item(file, at) if matches!(file.header(*at).shape, Shape::Class | Shape::Type))
}
