//! Follows a global name through imports to the item or module that it stands for.

use std::rc::Rc;

use foldhash::HashSet;

use super::{Analysis, FileId, ItemId, TEST_FILE};
use crate::files::{folders_above, join};
use crate::syntax::{Import, ModulePath, Name};

/// A name is followed through at most this many modules in a row.
const MAX_IMPORT_DEPTH: usize = 32;

/// One look-up follows at most this many `import *`, however many modules import each other.
const MAX_STARS: usize = 1_000;

/// What a global name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Item(ItemId),
    /// A module or package of the project, by its stem.
    Module(Rc<str>),
}

/// The state of one look-up, which ends import cycles.
#[derive(Default)]
struct Search {
    visited: HashSet<(FileId, Name)>,
    depth: usize,
    stars: usize,
}

impl Analysis<'_, '_> {
    /// What `name` means at the top level of `file`, counting only the items before `end`.
    pub(super) fn global(&mut self, file: FileId, name: &Name, end: usize) -> Option<Symbol> {
        if end < self.end_of(file) {
            return self.search_globals(file, name, end, &mut Search::default());
        }
        let key = (file, name.clone());
        if let Some(symbol) = self.results(file).globals.get(&key) {
            return symbol.clone();
        }
        let mut search =
            Search { visited: [key.clone()].into_iter().collect(), ..Search::default() };
        let symbol = self.search_globals(file, name, self.end_of(file), &mut search);
        self.results(file).globals.insert(key, symbol.clone());
        symbol
    }

    /// What `import` binds when it stands in `file`.
    pub(super) fn import(&mut self, file: FileId, import: &Import) -> Option<Symbol> {
        self.search_import(file, import, &mut Search::default())
    }

    /// The attribute `name` of the module at `stem`.
    pub(super) fn module_attribute(&mut self, stem: &str, name: &Name) -> Option<Symbol> {
        let global = self.file_at(stem).and_then(|file| self.global(file, name, usize::MAX));
        global.or_else(|| self.submodule(stem, name))
    }

    fn search_globals(
        &mut self,
        file: FileId,
        name: &Name,
        end: usize,
        search: &mut Search,
    ) -> Option<Symbol> {
        let module = self.module(file);
        let globals = module.globals();
        let mut candidates = globals.candidates(name, end).peekable();
        // A star below the last binding overrides it.
        let bound_at = candidates.peek().map_or(0, |binding| binding.item);
        for (_, path) in
            globals.star_imports.iter().rev().filter(|it| (bound_at..end).contains(&it.0))
        {
            search.stars += 1;
            if search.stars > MAX_STARS {
                break;
            }
            let Some(stem) = self.find_module(file, path) else { continue };
            let is_exported =
                self.file_at(&stem).is_some_and(|it| self.files[it].module.globals().exports(name));
            if let Some(symbol) =
                is_exported.then(|| self.search_module(&stem, name, search)).flatten()
            {
                return Some(symbol);
            }
        }
        candidates.find_map(|binding| match &binding.import {
            Some(import) => self.search_import(file, import, search),
            None => Some(Symbol::Item(ItemId::new(file, binding.item))),
        })
    }

    fn search_module(&mut self, stem: &str, name: &Name, search: &mut Search) -> Option<Symbol> {
        let file = self.file_at(stem)?;
        if search.depth >= MAX_IMPORT_DEPTH || !search.visited.insert((file, name.clone())) {
            return None;
        }
        search.depth += 1;
        let symbol = self.search_globals(file, name, usize::MAX, search);
        search.depth -= 1;
        symbol
    }

    fn search_import(
        &mut self,
        file: FileId,
        import: &Import,
        search: &mut Search,
    ) -> Option<Symbol> {
        let stem = self.find_module(file, import.path())?;
        match import {
            Import::Module { alias: Some(_), .. } => Some(Symbol::Module(stem)),
            // `import a.b.c` binds `a`.
            Import::Module { path, alias: None } => {
                let mut packages = [&*stem].into_iter().chain(folders_above(&stem));
                Some(Symbol::Module(packages.nth(path.parts.len().checked_sub(1)?)?.into()))
            }
            Import::Member { path, name, .. } => {
                let member = self.search_module(&stem, name, search);
                member.or_else(|| self.submodule(&stem, name)).or_else(|| {
                    // A namespace package can have its parts under several roots.
                    let parts = path.parts.iter().chain([name]).cloned().collect();
                    self.find_module(file, &ModulePath { parts, ..*path }).map(Symbol::Module)
                })
            }
            Import::Star(_) => None,
        }
    }

    fn submodule(&mut self, stem: &str, name: &str) -> Option<Symbol> {
        self.existing_module(join(stem, name)).map(|stem| Symbol::Module(stem.into()))
    }

    fn existing_module(&mut self, stem: String) -> Option<String> {
        (self.project.file_of(&stem).is_some() || self.project.is_folder(&stem)).then_some(stem)
    }

    /// The file of the module that `path` names in an import of `file`.
    pub(super) fn module_file(&mut self, file: FileId, path: &ModulePath) -> Option<FileId> {
        self.find_module(file, path).and_then(|stem| self.file_at(&stem))
    }

    fn file_at(&mut self, stem: &str) -> Option<FileId> {
        if let Some(&file) = self.stems.get(stem) {
            return file;
        }
        let file = self.project.file_of(stem).and_then(|path| self.load(&path));
        self.stems.insert(stem.into(), file);
        file
    }

    /// The stem of the module that `path` names in an import of `file`.
    pub(super) fn find_module(&mut self, file: FileId, path: &ModulePath) -> Option<Rc<str>> {
        let key = (file, path.clone());
        if let Some(stem) = self.results(file).modules.get(&key) {
            return stem.clone();
        }
        let importer = self.path(file);
        let stem = match path.dots.checked_sub(1) {
            Some(levels_up) => folders_above(&importer).nth(levels_up).and_then(|package| {
                let stem = path.parts.iter().fold(package.to_owned(), |it, part| join(&it, part));
                if stem.is_empty() { Some(stem) } else { self.existing_module(stem) }
            }),
            None => (self.project.find_absolute(&importer, &path.parts))
                .or_else(|| self.find_implicitly_relative(file, &path.parts)),
        };
        let stem = stem.map(Rc::from);
        self.results(file).modules.insert(key, stem.clone());
        stem
    }

    /// In Python 2, `import util` inside a package finds the `util.py` beside the importer. That is
    /// assumed only for a file that never imports from its package in a way that Python 3 allows and,
    /// outside the test, only if one of the two has Python 2's syntax. Otherwise `import json` would
    /// find a package's own `json.py`.
    fn find_implicitly_relative(&mut self, file: FileId, parts: &[Name]) -> Option<String> {
        let (importer, module, end) = (self.path(file), self.module(file), self.end_of(file));
        let imports = |package: &str| {
            module.globals().first_imports.get(package).is_some_and(|&item| item < end)
        };
        let (folder, _) = importer.rsplit_once('/')?;
        if imports("") || folder.split('/').any(imports) {
            return None;
        }
        let stem = join(folder, &parts.join("/"));
        let sibling = self.file_at(&stem).filter(|&it| it != file)?;
        (file == TEST_FILE || module.is_python2() || self.files[sibling].module.is_python2())
            .then_some(stem)
    }
}
