//! Works out what the names in a test file refer to.
//!
//! Two rules keep a row's context independent of the text from its target on:
//!
//! - Of the test file, only the items before the *horizon* are visible. The horizon is the item
//!   that holds the row.
//! - No import can reach the test file, so what other files mean never depends on it.
//!
//! Every result is a pure function of its arguments. Recursion is bounded by an explicit depth that
//! is part of each cache key, and never by marking work as in progress, so the order in which rows
//! are analysed cannot change a result.

mod classes;
mod fixtures;
mod functions;
mod imports;
mod inference;
mod uses;
mod values;

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use repoquarry_python::ItemKind;

pub(crate) use self::functions::{Scope, TEST_DEPTH};
use self::imports::Symbol;
use self::inference::Goal;
use self::values::Value;
use crate::module::Module;
use crate::project::Project;
use crate::syntax::{Effect, ModulePath, Name, Target};
use crate::{Definition, Kind};

/// An index into `Analysis::files`.
pub(crate) type FileId = usize;

pub(crate) const TEST_FILE: FileId = 0;

/// A function, class or assignment: one item of a file's outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ItemId {
    pub file: FileId,
    pub index: usize,
    /// For an inherited method, the file and index of the class that it was looked up on. That
    /// class decides what `self.x` means in it.
    receiver: Option<(FileId, usize)>,
}

impl ItemId {
    pub(crate) fn new(file: FileId, index: usize) -> Self {
        Self { file, index, receiver: None }
    }

    /// The item as it stands in its file.
    fn as_written(self) -> Self {
        Self::new(self.file, self.index)
    }
}

struct File {
    path: Arc<str>,
    module: Arc<Module>,
}

/// The analysis of one test file at one commit.
pub(crate) struct Analysis<'a, 'p> {
    project: &'a mut Project<'p>,
    files: Vec<File>,
    /// The file at each path that was asked for, or `None` if it cannot be used.
    file_ids: HashMap<String, Option<FileId>>,
    /// The file of each module stem that was asked for.
    stems: HashMap<Rc<str>, Option<FileId>>,
    horizon: usize,
    /// Results about the test file, which hold only until the horizon moves.
    test_results: Results,
    other_results: Results,
    definitions: HashMap<ItemId, Arc<Definition>>,
}

#[derive(Default)]
struct Results {
    globals: HashMap<(FileId, Name), Option<Symbol>>,
    modules: HashMap<(FileId, ModulePath), Option<Rc<str>>>,
    ancestries: HashMap<ItemId, Rc<[ItemId]>>,
    /// These two are keyed by the depth of the inference too.
    inferences: HashMap<(ItemId, Goal, u8), Value>,
    variables: HashMap<(ItemId, u8), Value>,
    uses: HashMap<ItemId, Rc<[ItemId]>>,
    /// The fixtures that each file has at its top level.
    fixtures: HashMap<FileId, Rc<[ItemId]>>,
    fixture_files: Option<Rc<[FileId]>>,
}

impl<'a, 'p> Analysis<'a, 'p> {
    pub(crate) fn new(project: &'a mut Project<'p>, path: &str, module: Arc<Module>) -> Self {
        Self {
            project,
            files: vec![File { path: path.into(), module }],
            file_ids: [(path.to_owned(), None)].into_iter().collect(),
            stems: HashMap::default(),
            horizon: 0,
            test_results: Results::default(),
            other_results: Results::default(),
            definitions: HashMap::default(),
        }
    }

    /// Hides the items of the test file from `item` on.
    pub(crate) fn set_horizon(&mut self, item: usize) {
        self.horizon = item;
        self.test_results = Results::default();
    }

    /// The index of the first item of a file that is not visible.
    fn end_of(&self, file: FileId) -> usize {
        if file == TEST_FILE { self.horizon } else { usize::MAX }
    }

    fn results(&mut self, file: FileId) -> &mut Results {
        if file == TEST_FILE { &mut self.test_results } else { &mut self.other_results }
    }

    /// A fixture's parameters are those that the test sees, so its results are about the test too.
    fn results_of(&mut self, item: ItemId) -> &mut Results {
        let is_about_test =
            item.receiver.is_some_and(|it| it.0 == TEST_FILE) || self.is_fixture(item);
        self.results(if is_about_test { TEST_FILE } else { item.file })
    }

    fn module(&self, file: FileId) -> Arc<Module> {
        Arc::clone(&self.files[file].module)
    }

    fn path(&self, file: FileId) -> Arc<str> {
        Arc::clone(&self.files[file].path)
    }

    fn kind(&self, item: ItemId) -> ItemKind {
        self.files[item.file].module.outline.item(item.index).kind()
    }

    fn class_of(&self, item: ItemId) -> Option<ItemId> {
        Some(ItemId::new(item.file, self.files[item.file].module.class_of(item.index)?))
    }

    fn load(&mut self, path: &str) -> Option<FileId> {
        if let Some(&id) = self.file_ids.get(path) {
            return id;
        }
        let id = self.project.module(path).map(|module| {
            self.files.push(File { path: path.into(), module });
            self.files.len() - 1
        });
        self.file_ids.insert(path.to_owned(), id);
        id
    }

    pub(crate) fn definition(&mut self, id: ItemId) -> Arc<Definition> {
        let File { path, module } = &self.files[id.file];
        let definition = self.definitions.entry(id.as_written()).or_insert_with(|| {
            let item = module.outline.item(id.index);
            let own_name = item.name().or_else(|| assigned_name(module, id.index));
            let mut names: Vec<_> = item.ancestors().filter_map(|outer| outer.name()).collect();
            let kind = match item.kind() {
                ItemKind::Class => Kind::Class,
                ItemKind::Function if module.fixture_decorator(id.index).is_some() => Kind::Fixture,
                ItemKind::Function if names.is_empty() => Kind::Function,
                ItemKind::Function => Kind::Method,
                _ => Kind::Constant,
            };
            names.reverse();
            names.extend(own_name);
            let (path, text) = (Arc::clone(path), Arc::clone(module.text(id.index)));
            Arc::new(Definition { path, name: names.join("."), kind, text })
        });
        Arc::clone(definition)
    }
}

/// The first name that a line assigns.
fn assigned_name(module: &Module, item: usize) -> Option<&str> {
    module.header(item).iter().find_map(|statement| {
        let Effect::Assign(assignment) = &statement.effect else { return None };
        assignment.targets.iter().chain(&assignment.unpacked).find_map(|target| match target {
            Target::Name(name) => Some(name.as_str()),
            Target::OwnAttribute(_) => None,
        })
    })
}
