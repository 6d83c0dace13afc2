//! Finds each row's context: the repository's own definitions that its test uses.

use std::collections::HashMap;
use std::sync::Arc;

use repoquarry_extract::{ContextFinder, TestFile};
use repoquarry_language::{Context as RowContext, Definition};
use repoquarry_languages::AnyLanguage;
use serde::{Deserialize, Serialize};

use super::anchor::{Anchor, anchor_of};
use super::kept_commits;
use super::kind::{Kind, Need, Summary, Workbench};
use super::mine::{Mine, history_inputs, inputs_of_ancestor};
use crate::cache::{Inputs, Writer, libraries};
use crate::setup::Setup;
use crate::source::Source;
use crate::stop::Stop;

/// Its records are a [`CommitContext`] for each kept commit.
#[derive(Debug)]
pub(crate) struct Context;

/// Its one record is the [`CommitContext`] of the assertions at the anchor. It is a task of its own
/// because the anchor moves as a history grows, while earlier commits keep their context.
#[derive(Debug)]
pub(crate) struct AnchorContext;

/// The context of the rows of one commit. Within a task's result, definitions are numbered in the
/// order in which they first appear, so that each is stored once.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct CommitContext {
    pub new_definitions: Vec<Arc<Definition>>,
    /// Each run of neighbouring rows that have the same context: how many rows, and its definitions.
    pub runs: Vec<(usize, Vec<usize>)>,
}

impl Kind for Context {
    fn name(&self) -> &'static str {
        "context"
    }

    fn needs(&self) -> &'static [Need] {
        &[Need::Task(&Mine)]
    }

    fn inputs(&self, setup: &Setup, source: &Source) -> Option<Inputs> {
        with_resolver(history_inputs(self, setup, source)?, setup)
    }

    fn run(&self, bench: &Workbench<'_>, out: &mut Writer) -> Result<Summary, Stop> {
        let ((repository, tip), history) = (bench.open_repository()?, bench.needed[0]);
        let (mut numbering, mut summary) = (Numbering::default(), Summary::default());
        let ancestor = inputs_of_ancestor(bench, repository, tip)?;
        let earlier = ancestor.and_then(|inputs| bench.cache.get::<Summary>(&inputs));
        summary.tests_by_content.clone_from(&history.summary.tests_by_content);
        if let Some(earlier) =
            earlier.filter(|it| it.summary.tests_by_content == summary.tests_by_content)
        {
            for record in earlier.records::<CommitContext>()? {
                record?.new_definitions.iter().for_each(|it| _ = numbering.number_of(it));
            }
            out.start_with(&earlier)?;
            summary = earlier.summary;
        }

        let mut finder = ContextFinder::new(repository, bench.rules);
        for commit in kept_commits(history)?.skip(summary.kept_commits as usize) {
            bench.ensure_not_cancelled()?;
            bench.activity.reach(summary.kept_commits, history.summary.kept_commits)?;
            let commit = commit?;
            let contexts = finder.find(&commit.sha, &commit.files, &mut summary.skipped)?;
            out.push(&numbering.record(&contexts.concat()))?;
            summary.kept_commits += 1;
        }
        Ok(summary)
    }
}

impl Kind for AnchorContext {
    fn name(&self) -> &'static str {
        "anchor-context"
    }

    fn needs(&self) -> &'static [Need] {
        &[Need::Task(&Mine), Need::Task(&Anchor)]
    }

    fn inputs(&self, setup: &Setup, source: &Source) -> Option<Inputs> {
        with_resolver(Anchor.inputs(setup, source)?.with("task", self.name()), setup)
    }

    fn run(&self, bench: &Workbench<'_>, out: &mut Writer) -> Result<Summary, Stop> {
        let mut summary = Summary::default();
        if let Some(anchor) = anchor_of(bench.needed[0], bench.setup)? {
            let files = bench.needed[1].records::<TestFile>()?.collect::<Result<Vec<_>, _>>()?;
            let (repository, _) = bench.open_repository()?;
            let mut finder = ContextFinder::new(repository, bench.rules);
            let contexts = finder.find(&anchor.sha, &files, &mut summary.skipped)?;
            out.push(&Numbering::default().record(&contexts.concat()))?;
        }
        Ok(summary)
    }
}

fn with_resolver(inputs: Inputs, setup: &Setup) -> Option<Inputs> {
    let versions =
        Vec::from_iter(AnyLanguage::all().iter().map(|it| it.conventions().resolver_version));
    setup.settings.context.then(|| inputs.with("resolvers", (versions, libraries::CONTEXT)))
}

/// The number of each definition that a task has met, by a digest of the definition.
#[derive(Default)]
struct Numbering(HashMap<String, usize>);

impl Numbering {
    /// Returns a definition's number, and whether it is new.
    fn number_of(&mut self, definition: &Definition) -> (usize, bool) {
        let next = self.0.len();
        let number = *self.0.entry(definition.id("")).or_insert(next);
        (number, number == next)
    }

    fn record(&mut self, rows: &[RowContext]) -> CommitContext {
        // Rows share their definitions in memory, so an address spares hashing the text again.
        let (mut record, mut by_address) = (CommitContext::default(), HashMap::new());
        for run in rows.chunk_by(Arc::ptr_eq) {
            let number = |definition: &Arc<Definition>| {
                *by_address.entry(Arc::as_ptr(definition)).or_insert_with(|| {
                    let (number, is_new) = self.number_of(definition);
                    record.new_definitions.extend(is_new.then(|| definition.clone()));
                    number
                })
            };
            let numbers = run[0].iter().map(number).collect();
            record.runs.push((run.len(), numbers));
        }
        record
    }
}
