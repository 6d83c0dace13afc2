//! Reads the licence files at a repository's commit.

use repoquarry_extract::Repository;

use super::{Job, RepositoryJob, Summary};
use crate::fault::{Stop, isolate};
use crate::license;

const MAX_LICENSE_BYTES: u64 = 1 << 20;

/// Whether the licence file that an earlier clone of this commit lacked can be read now.
pub(super) fn has_arrived(job: &Job, earlier: &Summary) -> bool {
    let lacks_it = |summary: &Summary| summary.skipped.reasons().next().is_some();
    let Job::Repository(RepositoryJob { path, commit: Some(commit), .. }) = job else {
        return false;
    };
    let again = || isolate(|| detect(&Repository::open(path)?, commit));
    lacks_it(earlier) && matches!(again(), Ok(Ok(now)) if !lacks_it(&now))
}

pub(super) fn detect(repository: &Repository, commit: &str) -> Result<Summary, Stop> {
    let mut texts = Vec::new();
    for file in repository.files(commit, license::is_license_file)? {
        let bytes = match repository.read(&file, MAX_LICENSE_BYTES) {
            // No row needs it, so a partial clone may lack it.
            Err(repoquarry_extract::Error::MissingObject(_)) => {
                let mut summary = Summary::default();
                summary.skipped.add(
                    commit,
                    file.path(),
                    "no licence read: the clone lacks the file",
                );
                return Ok(summary);
            }
            bytes => bytes?,
        };
        texts.extend(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()));
    }
    Ok(Summary { license: license::detect(&texts), ..Summary::default() })
}
