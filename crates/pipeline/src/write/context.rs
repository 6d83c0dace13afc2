//! Gives rows their `context_ids`, and keeps each definition until a row that is written needs it.

use std::collections::{HashMap, HashSet};
use std::iter::repeat_n;
use std::sync::Arc;

use repoquarry_dataset::{DefinitionRow, QnaRow};
use repoquarry_language::Definition;
use repoquarry_screen::{Finding, Screens};

use super::screening;
use super::written::{Written, count};
use crate::tasks::CommitContext;

/// The definitions of one repository.
#[derive(Default)]
pub(super) struct Definitions {
    /// Every id so far, so that no definition is written twice.
    known: HashSet<Arc<str>>,
    /// Those that no written row has needed yet, each with whether it held a credential.
    unwritten: HashMap<Arc<str>, (DefinitionRow, bool)>,
    /// Those that hold a benchmark's text.
    contaminated: HashMap<Arc<str>, Finding>,
}

/// The id of each definition of one task's result, in the order in which that task numbered them.
pub(super) type Ids = Vec<Arc<str>>;

impl Definitions {
    /// Sets the context of all the rows of one commit, before any of them is dropped.
    pub(super) fn attach(
        &mut self,
        rows: &mut [QnaRow],
        context: CommitContext,
        ids: &mut Ids,
        screens: &Screens,
    ) {
        let repo_id = rows.first().map(|row| row.repo_id.clone()).unwrap_or_default();
        for definition in context.new_definitions {
            ids.push(self.add(Arc::unwrap_or_clone(definition), &repo_id, screens));
        }
        let lists = context.runs.into_iter().flat_map(|(length, numbers)| {
            repeat_n(Arc::from_iter(numbers.into_iter().map(|number| ids[number].clone())), length)
        });
        rows.iter_mut().zip(lists).for_each(|(row, list)| row.context_ids = Some(list));
    }

    /// The benchmark's item that a row's context holds, if any.
    pub(super) fn contamination(&self, row: &QnaRow) -> Option<Finding> {
        row.context_ids.as_ref()?.iter().find_map(|id| self.contaminated.get(id)).cloned()
    }

    /// Returns the definitions of these rows that have not been written yet.
    pub(super) fn take_needed(
        &mut self,
        rows: &[QnaRow],
        written: &mut Written,
    ) -> Vec<DefinitionRow> {
        let mut lists = Vec::from_iter(rows.iter().flat_map(|row| &row.context_ids));
        lists.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let ids = lists.into_iter().flat_map(|list| list.iter());
        let needed = ids.filter_map(|id| self.unwritten.remove(id));
        let counted = needed.map(|(row, held_credential)| {
            count(&mut written.credentials, "context", usize::from(held_credential));
            row
        });
        counted.collect()
    }

    /// The text is screened before it gives the id, so that the id follows from what is published.
    fn add(&mut self, mut definition: Definition, repo_id: &str, screens: &Screens) -> Arc<str> {
        let mut row = DefinitionRow::default();
        row.text = definition.text.to_string();
        let held_credential = screening::definition(screens, &mut row.text);
        definition.text = row.text.as_str().into();
        (row.definition_id, row.repo_id) = (definition.id(repo_id), repo_id.to_owned());
        (row.path, row.kind) = (definition.path.to_string(), definition.kind.name().to_owned());
        row.name = definition.name;

        let id = Arc::<str>::from(row.definition_id.as_str());
        if self.known.insert(id.clone()) {
            self.contaminated.extend(screens.contamination(&row.text).map(|it| (id.clone(), it)));
            self.unwritten.insert(id.clone(), (row, held_credential));
        }
        id
    }
}
