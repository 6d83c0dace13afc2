//! Collects the assertions at a repository's anchor, which is its last training commit.

use repoquarry_extract::{KeptCommit, Skipped};
use repoquarry_recipe::Part;
use repoquarry_splits::Chronology;

use super::kind::{Kind, Need, Summary, TaskResult, Workbench};
use super::mine::{Mine, history_inputs};
use crate::cache::{Inputs, Writer};
use crate::setup::Setup;
use crate::source::Source;
use crate::stop::Stop;

/// Its records are a `TestFile` for each test file at the anchor. Rows are chosen from them later.
#[derive(Debug)]
pub(crate) struct Anchor;

impl Kind for Anchor {
    fn name(&self) -> &'static str {
        "anchor"
    }

    fn needs(&self) -> &'static [Need] {
        &[Need::Task(&Mine)]
    }

    fn inputs(&self, setup: &Setup, source: &Source) -> Option<Inputs> {
        let inputs = history_inputs(self, setup, source)?;
        let inputs = inputs.with("in_repo_shares", setup.settings.in_repo_shares);
        setup.settings.builds(Part::Snapshots).then_some(inputs)
    }

    fn run(&self, bench: &Workbench<'_>, out: &mut Writer) -> Result<Summary, Stop> {
        if let Some(anchor) = anchor_of(bench.needed[0], bench.setup)? {
            let (repository, _) = bench.open_repository()?;
            // Mining has already counted the files that are skipped here.
            let rules =
                bench.rules.clone().with_tests(bench.needed[0].summary.tests_by_content.clone());
            let files = repository.assertions_at(&anchor.sha, &rules, &mut Skipped::default())?;
            files.iter().try_for_each(|file| out.push(file))?;
        }
        Ok(Summary::default())
    }
}

/// Finds the anchor in a mined history. A history without training commits has none.
pub(super) fn anchor_of(history: &TaskResult, setup: &Setup) -> Result<Option<KeptCommit>, Stop> {
    let commits = history.summary.kept_commits as usize;
    let Some(index) = Chronology::new(commits, setup.settings.in_repo_shares).anchor() else {
        return Ok(None);
    };
    Ok(super::kept_commits(history)?.nth(index).transpose()?)
}
