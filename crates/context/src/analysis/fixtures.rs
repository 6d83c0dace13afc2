//! Finds pytest fixtures as pytest does: in the test's class, in its module, in each `conftest.py`
//! from the test's folder up to the top, and then in plugins. What a fixture asks for is also sought
//! from the test, wherever that fixture stands.

use std::rc::Rc;

use super::imports::Symbol;
use super::{Analysis, FileId, ItemId, TEST_FILE};
use crate::files::{folders_above, join};
use crate::syntax::Name;

/// Fixtures are sought in at most this many files that one file imports with `*`, and as many plugins.
const MAX_FILES: usize = 64;

impl Analysis<'_, '_> {
    /// The fixture that a parameter of `requester` stands for.
    pub(super) fn fixture(&mut self, requester: ItemId, name: &Name) -> Option<ItemId> {
        if self.is_given(requester, name) || self.is_parametrized(name) {
            return None;
        }
        let mut named = self.fixtures_named(name);
        // A fixture that asks for its own name gets the one that it overrides.
        let own = named.iter().rposition(|it| it.as_written() == requester.as_written());
        named.drain(own.map_or(0, |at| at + 1)..).next()
    }

    /// The fixtures that run before `function`: its parameters and those in `usefixtures`.
    pub(super) fn requested_fixtures(&mut self, function: ItemId) -> Vec<ItemId> {
        let module = self.module(function.file);
        let parameters = module.signature(function.index).into_iter().flat_map(|it| &it.parameters);
        let marks = module.marks(function.index).filter(|it| it.chain.last_name() == "usefixtures");
        let marked = Vec::from_iter(
            marks.flat_map(|it| &it.fixture_names).filter(|_| !self.is_fixture(function)),
        );
        let names = parameters.map(|(name, _)| name).chain(marked);
        names.filter(|name| *name != "self").filter_map(|it| self.fixture(function, it)).collect()
    }

    /// The fixtures with `autouse=True` that apply to the test, or those that override them.
    pub(super) fn autouse_fixtures(&mut self) -> Vec<ItemId> {
        let mut fixtures = self.class_fixtures();
        self.fixture_files().iter().for_each(|&file| fixtures.extend(&*self.file_fixtures(file)));
        let is_autouse = |it: &&ItemId| {
            self.files[it.file].module.fixture_decorator(it.index).is_some_and(|it| it.is_autouse)
        };
        let names = Vec::from_iter(
            fixtures.iter().filter(is_autouse).map(|&it| Name::from(self.fixture_name(it))),
        );
        names.iter().filter_map(|name| self.fixtures_named(name).first().copied()).collect()
    }

    pub(super) fn is_fixture(&self, item: ItemId) -> bool {
        self.files[item.file].module.fixture_decorator(item.index).is_some()
    }

    /// Whether a parameter has a default, or is filled by a decorator such as `mock.patch`.
    fn is_given(&self, function: ItemId, name: &Name) -> bool {
        let module = &self.files[function.file].module;
        let Some(signature) = module.signature(function.index) else { return false };
        let names =
            Vec::from_iter(signature.parameters.iter().map(|it| &it.0).filter(|it| *it != "self"));
        let marks = || module.marks(function.index).filter(|_| !self.is_fixture(function));
        let [first, last] =
            [0, 1].map(|end| marks().map(|it| it.given_at_ends[end]).sum::<usize>());
        let at = names.iter().position(|it| *it == name);
        signature.optional.contains(name)
            || at.is_some_and(|at| at < first || at + last >= names.len())
    }

    /// The values that a test is given by name stand in for a fixture, whoever asks for it.
    fn is_parametrized(&self, name: &Name) -> bool {
        self.files[TEST_FILE]
            .module
            .marks(self.horizon)
            .any(|it| it.given_parameters.contains(name))
    }

    /// The fixtures of this name that the test can see, nearest first.
    fn fixtures_named(&mut self, name: &Name) -> Vec<ItemId> {
        let mut named = self.class_fixtures();
        named.retain(|&it| self.fixture_name(it) == name);
        for &file in self.fixture_files().iter() {
            let by_name = match self.global(file, name, usize::MAX) {
                // An alias names a fixture too, unless that has a `name=` of its own.
                Some(Symbol::Item(it)) => {
                    Some(it).filter(|&it| self.is_fixture(it) && self.given_name(it).is_none())
                }
                _ => None,
            };
            let all = self.file_fixtures(file);
            named.extend(
                by_name.or(all.iter().copied().find(|&it| self.given_name(it) == Some(name))),
            );
        }
        named
    }

    fn given_name(&self, fixture: ItemId) -> Option<&Name> {
        self.files[fixture.file].module.fixture_decorator(fixture.index)?.fixture_names.first()
    }

    fn fixture_name(&self, fixture: ItemId) -> &str {
        let defined = self.files[fixture.file].module.outline.item(fixture.index).name();
        self.given_name(fixture).map(Name::as_str).or(defined).unwrap_or_default()
    }

    /// The fixtures that the test's class has or inherits, nearest first.
    fn class_fixtures(&mut self) -> Vec<ItemId> {
        let Some(class) = self.class_of(ItemId::new(TEST_FILE, self.horizon)) else {
            return Vec::new();
        };
        let ancestry = self.ancestry(class);
        let own = ancestry.iter().flat_map(|it| self.defined_fixtures(it.file, Some(it.index)));
        own.map(|it| self.bound_to(it, class)).collect()
    }

    /// The files whose top-level fixtures the test can see, nearest first.
    fn fixture_files(&mut self) -> Rc<[FileId]> {
        if let Some(files) = &self.test_results.fixture_files {
            return Rc::clone(files);
        }
        let path = self.path(TEST_FILE);
        let conftests = folders_above(&path).filter_map(|it| self.load(&join(it, "conftest.py")));
        let mut files: Vec<_> = [TEST_FILE].into_iter().chain(conftests).collect();
        let layouts = self.project.layouts.clone();
        let installed = layouts
            .iter()
            .flat_map(|it| &it.plugins)
            .filter_map(|it| self.module_file(TEST_FILE, it));
        let mut installed = Vec::from_iter(installed);
        // A plugin can name further plugins. Of those in one list, the last one wins.
        for at in 0..MAX_FILES {
            if at == files.len() {
                files.append(&mut installed);
            }
            let Some(&owner) = files.get(at) else { break };
            let end = self.end_of(owner);
            for (_, plugin) in
                self.module(owner).globals().plugins.iter().rev().filter(|it| it.0 < end)
            {
                files.extend(self.module_file(owner, plugin).filter(|it| !files.contains(it)));
            }
        }
        Rc::clone(self.test_results.fixture_files.insert(files.into()))
    }

    /// The fixtures at the top level of a file: its own, and those that it imports.
    fn file_fixtures(&mut self, file: FileId) -> Rc<[ItemId]> {
        if let Some(fixtures) = self.results(file).fixtures.get(&file) {
            return Rc::clone(fixtures);
        }
        let (mut fixtures, mut files) = (self.defined_fixtures(file, None), vec![file]);
        for at in 0..MAX_FILES {
            let Some(&importer) = files.get(at) else { break };
            let end = self.end_of(importer);
            for (_, path) in
                self.module(importer).globals().star_imports.iter().filter(|it| it.0 < end)
            {
                let Some(imported) =
                    self.module_file(importer, path).filter(|it| !files.contains(it))
                else {
                    continue;
                };
                files.push(imported);
                fixtures.extend(self.defined_fixtures(imported, None));
            }
        }
        // Following every import of a test would read most of the project.
        for name in self.module(file).globals().imported().into_iter().filter(|_| file != TEST_FILE)
        {
            if let Some(Symbol::Item(item)) = self.global(file, name, usize::MAX) {
                fixtures.extend(self.is_fixture(item).then_some(item));
            }
        }
        Rc::clone(self.results(file).fixtures.entry(file).or_insert(fixtures.into()))
    }

    /// The fixtures that a class, or the top level of a file, defines itself. The last comes first.
    fn defined_fixtures(&self, file: FileId, class: Option<usize>) -> Vec<ItemId> {
        let module = &self.files[file].module;
        let namespace = class.map_or_else(|| module.globals(), |class| module.members(class));
        let visible = namespace.fixtures.iter().rev().filter(|&&index| index < self.end_of(file));
        visible.map(|&index| ItemId::new(file, index)).collect()
    }
}
