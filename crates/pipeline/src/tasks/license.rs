//! Reads the licence files and the declared licence at a repository's commit.

use repoquarry_extract::Repository;
use repoquarry_screen::license;

use super::kind::{Kind, Need, Summary, Workbench};
use crate::cache::{Inputs, Writer, libraries};
use crate::setup::Setup;
use crate::source::{PinnedRepository, Source};
use crate::stop::{Stop, isolate};

/// Raise this when the same files are to give another licence.
const RULES_VERSION: u32 = 4;
const MAX_LICENSE_BYTES: u64 = 1 << 20;

/// It has no records. The licence is in its summary.
#[derive(Debug)]
pub(crate) struct License;

impl Kind for License {
    fn name(&self) -> &'static str {
        "license"
    }

    fn needs(&self) -> &'static [Need] {
        &[Need::Source]
    }

    fn inputs(&self, _: &Setup, source: &Source) -> Option<Inputs> {
        let inputs = Inputs::new(self.name(), RULES_VERSION, libraries::LICENSES);
        Some(inputs.with("commit", source.repository()?.commit.as_ref()?))
    }

    fn run(&self, bench: &Workbench<'_>, _: &mut Writer) -> Result<Summary, Stop> {
        let (repository, commit) = bench.open_repository()?;
        detect(&repository, commit)
    }

    /// A partial clone may lack the licence file, and a later clone of the same commit may have it.
    fn is_outdated(&self, source: &Source, cached: &Summary) -> bool {
        let lacks_file = |summary: &Summary| summary.skipped.reasons().next().is_some();
        let Some(PinnedRepository { path, commit: Some(commit), .. }) = source.repository() else {
            return false;
        };
        let detect_again = || isolate(|| detect(&Repository::open(path)?, commit));
        lacks_file(cached) && matches!(detect_again(), Ok(Ok(now)) if !lacks_file(&now))
    }
}

fn detect(repository: &Repository, commit: &str) -> Result<Summary, Stop> {
    let (mut summary, mut texts) = (Summary::default(), Vec::new());
    let mut files = repository.files(commit, license::is_evidence)?;
    // A partial clone may lack what a link leads through.
    files.extend(repository.linked_files(commit, license::is_evidence).unwrap_or_default());
    for file in files {
        let bytes = match repository.read(&file, MAX_LICENSE_BYTES) {
            // No row needs this file, so its absence from a partial clone is no failure.
            Err(repoquarry_extract::Error::MissingObject(_)) => {
                summary.skipped.add(
                    commit,
                    file.path(),
                    "no licence read: the clone lacks the file",
                );
                return Ok(summary);
            }
            bytes => bytes?,
        };
        // A file that is too large stays, empty, so that it counts as a licence that is not known.
        texts.push((
            file.path().to_owned(),
            String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned(),
        ));
    }
    Ok(Summary { license: license::assess(&texts), ..summary })
}
