//! The assertions at a repository's last training commit, before any is chosen.

use repoquarry_extract::{KeptCommit, Repository, Skipped};
use repoquarry_splits::Chronology;

use super::{Summary, Worker};
use crate::cache::{Entry, Writer};
use crate::fault::Stop;

pub(super) fn collect(
    worker: &Worker<'_>,
    repository: &Repository,
    history: &Entry<Summary>,
    out: &mut Writer,
) -> Result<Summary, Stop> {
    let shares = worker.context.settings.in_repo_shares;
    if let Some(index) = Chronology::new(history.summary.kept_commits as usize, shares).anchor()
        && let Some(anchor) = history.records::<KeptCommit>()?.nth(index)
    {
        // Mining has counted whatever is skipped here.
        let files =
            repository.assertions_at(&anchor?.sha, &worker.rules, &mut Skipped::default())?;
        files.iter().try_for_each(|file| out.push(file))?;
    }
    Ok(Summary::default())
}
