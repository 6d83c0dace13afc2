//! Reads the licence files and the declared licence at a repository's commit, in every folder.

use std::cell::RefCell;
use std::collections::BTreeSet;

use repoquarry_extract::{File, Repository, Rules};
use repoquarry_screen::license;

use super::kind::{Kind, Need, Summary, Workbench};
use crate::cache::{Inputs, Writer, libraries};
use crate::setup::Setup;
use crate::source::{PinnedRepository, Source};
use crate::stop::{Stop, isolate};

/// Raise this when the same files are to give another licence.
const RULES_VERSION: u32 = 8;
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

    fn inputs(&self, setup: &Setup, source: &Source) -> Option<Inputs> {
        let inputs = Inputs::new(self.name(), RULES_VERSION, libraries::LICENSES)
            .with("vendored", setup.settings.extract.vendored_folders())
            .with("removed folders", setup.settings.allow_licenses.is_some());
        Some(inputs.with("commit", source.repository()?.commit.as_ref()?))
    }

    fn run(&self, bench: &Workbench<'_>, _: &mut Writer) -> Result<Summary, Stop> {
        let (repository, commit) = bench.open_repository()?;
        let mut files = evidence(repository, commit, bench.rules)?;
        if bench.setup.settings.allow_licenses.is_some() {
            files.extend(of_removed_folders(repository, commit, bench.rules)?);
        }
        detect(repository, commit, &files)
    }

    /// A partial clone may lack the licence file, and a later clone of the same commit may have it.
    fn is_outdated(&self, source: &Source, cached: &Summary) -> bool {
        let Some(PinnedRepository { path, commit: Some(commit), .. }) = source.repository() else {
            return false;
        };
        let has_come = |place: &String| {
            let (repository, lacking) =
                (Repository::open(path)?, place.split_once(':').map(|it| it.1));
            let files = repository.files(commit, |it| it.ends_with('/') || Some(it) == lacking)?;
            let linked =
                repository.linked_files(commit, |it| it.ends_with('/') || Some(it) == lacking)?;
            let file = files.first().or(linked.first());
            Ok::<_, Stop>(file.is_some_and(|it| repository.read(it, MAX_LICENSE_BYTES).is_ok()))
        };
        let mut places = cached.skipped.reasons().flat_map(|(_, _, places)| places);
        places.any(|place| matches!(isolate(|| has_come(place)), Ok(Ok(true))))
    }
}

fn is_wanted(path: &str, rules: &Rules) -> bool {
    path.strip_suffix('/').map_or_else(|| license::is_evidence(path), |it| !rules.is_vendored(it))
}

fn evidence(repository: &Repository, commit: &str, rules: &Rules) -> Result<Vec<File>, Stop> {
    let mut files = repository.files(commit, |path| is_wanted(path, rules))?;
    // A partial clone may lack what a link leads through.
    files
        .extend(repository.linked_files(commit, |path| is_wanted(path, rules)).unwrap_or_default());
    Ok(files)
}

/// A folder that has been removed or moved still gives rows, under the terms that it last had.
fn of_removed_folders(
    repository: &Repository,
    commit: &str,
    rules: &Rules,
) -> Result<Vec<File>, Stop> {
    let present = RefCell::new(BTreeSet::new());
    repository.files(commit, |path| {
        path.ends_with('/') && present.borrow_mut().insert(path.to_owned())
    })?;
    let is_gone = |file: &File| {
        let folder = file.path().trim_end_matches(|it| it != '/');
        let is_for_top = folder.is_empty() || license::is_evidence(&format!("{folder}any"));
        !is_for_top && !present.borrow().contains(folder)
    };
    let removed = repository.removed_files(commit, |path| is_wanted(path, rules))?;
    Ok(removed.into_iter().filter(is_gone).collect())
}

fn detect(repository: &Repository, commit: &str, files: &[File]) -> Result<Summary, Stop> {
    let (mut summary, mut texts) = (Summary::default(), Vec::new());
    for file in files {
        let bytes = match repository.read(file, MAX_LICENSE_BYTES) {
            // No row needs this file, so its absence from a partial clone is no failure.
            Err(repoquarry_extract::Error::MissingObject(_)) => {
                summary.skipped.add(
                    commit,
                    file.path(),
                    "no licence read: the clone lacks the file",
                );
                if !file.path().contains('/') {
                    return Ok(summary);
                }
                None
            }
            bytes => bytes?,
        };
        // A file that is too large or missing stays, empty, so that it counts as a licence that is not known.
        texts.push((
            file.path().to_owned(),
            String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned(),
        ));
    }
    Ok(Summary { license: license::assess(&texts), ..summary })
}
