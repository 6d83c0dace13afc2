//! Finds pytest fixtures as pytest does: in the test's class, in its module, and then in each
//! `conftest.py` from the test's folder up to the top, with the plugins that those name.

use super::imports::Symbol;
use super::{Analysis, FileId, ItemId};
use crate::files::{folders_above, join};
use crate::syntax::Name;

impl Analysis<'_, '_> {
    /// The fixture that a parameter of `requester` stands for. A fixture that asks for its own
    /// name gets the one that it overrides.
    pub(super) fn fixture(&mut self, requester: ItemId, name: &Name) -> Option<ItemId> {
        let module = self.module(requester.file);
        let marked =
            [Some(requester.index), module.class_of(requester.index)].into_iter().flatten();
        if marked
            .flat_map(|item| module.decorators(item))
            .any(|it| it.given_parameters.contains(name))
        {
            return None;
        }
        let method = self.class_of(requester).and_then(|class| self.method(class, name));
        if let Some(method) = method.filter(|&it| it != requester && self.is_fixture(it)) {
            return Some(method);
        }
        self.fixture_files(requester.file).into_iter().find_map(|file| {
            let renamed = self.fixtures_in(file, None).into_iter().find(|it| {
                let decorator = self.files[it.file].module.fixture_decorator(it.index);
                decorator.is_some_and(|decorator| decorator.fixture_names.contains(name))
            });
            let found = renamed.or_else(|| match self.global(file, name, usize::MAX)? {
                Symbol::Item(item) => Some(item),
                Symbol::Module(_) => None,
            });
            found.filter(|&item| item != requester && self.is_fixture(item))
        })
    }

    /// The fixtures that run before `function`: its parameters and those in `usefixtures`.
    pub(super) fn requested_fixtures(&mut self, function: ItemId) -> Vec<ItemId> {
        let module = self.module(function.file);
        let parameters = module.signature(function.index).into_iter().flat_map(|it| &it.parameters);
        let marked = [Some(function.index), module.class_of(function.index)].into_iter().flatten();
        let marks = marked.flat_map(|item| module.decorators(item));
        let marks = marks.filter(|decorator| decorator.chain.last_name() == "usefixtures");
        let names = parameters.map(|(name, _)| name).chain(marks.flat_map(|it| &it.fixture_names));
        names.filter(|name| *name != "self").filter_map(|it| self.fixture(function, it)).collect()
    }

    /// The fixtures with `autouse=True` that apply to `test`, nearest first.
    pub(super) fn autouse_fixtures(&mut self, test: ItemId) -> Vec<ItemId> {
        let classes = self.class_of(test).map(|class| self.ancestry(class)).unwrap_or_default();
        let mut fixtures = Vec::new();
        for file in self.fixture_files(test.file) {
            fixtures.extend(self.fixtures_in(file, None));
        }
        let methods =
            classes.iter().flat_map(|&class| self.fixtures_in(class.file, Some(class.index)));
        let is_autouse = |item: &ItemId| {
            self.files[item.file]
                .module
                .fixture_decorator(item.index)
                .is_some_and(|it| it.is_autouse)
        };
        methods.chain(fixtures).filter(is_autouse).collect()
    }

    pub(super) fn is_fixture(&self, item: ItemId) -> bool {
        self.files[item.file].module.fixture_decorator(item.index).is_some()
    }

    /// The files whose top-level fixtures are visible from `file`, nearest first.
    fn fixture_files(&mut self, file: FileId) -> Vec<FileId> {
        let path = self.path(file);
        let conftests = folders_above(&path).filter_map(|it| self.load(&join(it, "conftest.py")));
        let mut files: Vec<_> = [file].into_iter().chain(conftests).collect();
        for owner in files.clone() {
            let end = self.end_of(owner);
            for (_, plugin) in self.module(owner).globals().plugins.iter().filter(|it| it.0 < end) {
                files.extend(self.find_module(owner, plugin).and_then(|stem| self.file_at(&stem)));
            }
        }
        files
    }

    /// The fixtures that a class, or the top level of a file, defines itself.
    fn fixtures_in(&self, file: FileId, class: Option<usize>) -> Vec<ItemId> {
        let module = &self.files[file].module;
        let namespace = class.map_or_else(|| module.globals(), |class| module.members(class));
        let visible = namespace.fixtures.iter().take_while(|&&index| index < self.end_of(file));
        visible.map(|&index| ItemId { file, index }).collect()
    }
}
