//! Reads the labelled rows of a dataset or an export, for scoring.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use repoquarry_dataset::Suite;
use repoquarry_judge::{NotRun, Site};
use repoquarry_labels::Role;
use repoquarry_languages::Slot;
use repoquarry_progress::Watcher;

use crate::input::{Dataset, Example, ensure_digest};
use crate::{Error, Manifest, Result, Settings, Source, stored};

/// What scoring needs to know about one assertion or docstring.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LabelledRow {
    /// The row's id.
    pub id: String,
    /// The repository's name.
    pub repo_id: String,
    /// The commit's id.
    pub commit_sha: String,
    /// `assert`, or the name of the call.
    pub assertion_type: String,
    /// The target, without the text that an export moves to the start of its completion.
    pub target: String,
    /// The place that a prediction fills. In an export it is the place at the end of the prompt.
    pub slot: Slot,
    /// The target of the nearest assertion above, if there is one.
    pub target_above: Option<String>,
    /// What the target is to its assertion.
    pub target_role: Option<Role>,
    /// Whether a model can neither guess, copy nor recall the target.
    pub hard: bool,
    /// The committer date in UTC, if the dataset has it.
    pub committed_at: Option<String>,
    /// Whether the target is too short to learn from.
    pub trivial: Option<bool>,
    /// For a row of an in-repo suite, how many kept commits it comes after the last training commit.
    pub commits_since_cut: Option<u32>,
    /// For a docstring, its function's name and parameters, as `add(a, b)`.
    pub signature: Option<String>,
    /// The assertion's file. An export of release 0.1.1 lacks it.
    pub test_file: Option<String>,
    /// Its line and column there.
    pub position: Option<(i64, i64)>,
}

impl LabelledRow {
    /// The assertion that a judge is to run, unless the row shows already that it cannot be.
    pub fn site(&self) -> Result<Site, NotRun> {
        let is_exception = match self.target_role {
            _ if self.slot.language != Default::default() => return Err(NotRun::NotPython),
            Some(Role::Exception) => true,
            Some(Role::Expected) => false,
            _ => return Err(NotRun::NotAnEquality),
        };
        let (test_file, position) =
            self.test_file.clone().zip(self.position).ok_or(NotRun::NotFound)?;
        let is_in_call = self.slot.place.part.is_in_call();
        Ok(Site { test_file, position, target: self.target.clone(), is_in_call, is_exception })
    }
}

/// The suites of a dataset or an export. Labels that a dataset lacks are worked out.
pub struct Suites(Folder);

enum Folder {
    Dataset(Box<Dataset>),
    Export(PathBuf, Box<Manifest>),
}

impl Suites {
    /// Opens an export, or a dataset's `qna` tables, or its snapshots if it has no `qna`. For a
    /// dataset this reads the training rows.
    pub fn open(dir: &Path) -> Result<Self> {
        Self::open_watched(dir, &())
    }

    /// Works like [`open`](Self::open), and reports the reading of the training rows.
    pub fn open_watched(dir: &Path, watcher: &dyn Watcher) -> Result<Self> {
        if let Some(manifest) = Manifest::read(dir)? {
            // The training rows are the bulk of an export, and are checked only if they are read.
            for suite in manifest.suites_with_rows().filter(|it| it.name != Suite::Train.name()) {
                checked_file(dir, &manifest, &suite.name)?;
            }
            return Ok(Self(Folder::Export(dir.to_owned(), manifest.into())));
        }
        let mut dataset = match Dataset::open(dir, Source::Qna) {
            Err(Error::NoTables { .. }) if dir.join("snapshots/qna").is_dir() => {
                Dataset::open(dir, Source::Snapshots)?
            }
            opened => opened?,
        };
        dataset.read_training(watcher)?;
        Ok(Self(Folder::Dataset(dataset.into())))
    }

    /// Fails if the folder was written again since it was opened, so that its rows may be of two builds.
    pub fn ensure_unchanged(&self) -> Result<()> {
        match &self.0 {
            Folder::Dataset(dataset) => dataset.folder.ensure_unchanged(),
            Folder::Export(dir, manifest)
                if Manifest::read(dir).is_ok_and(|it| it.as_ref() == Some(manifest)) =>
            {
                Ok(())
            }
            Folder::Export(dir, _) => Err(Error::Changed { dir: dir.clone() }),
        }
    }

    /// Whether the folder is an export, where a prediction continues `prompt` and not `prefix`.
    pub fn is_export(&self) -> bool {
        matches!(self.0, Folder::Export(..))
    }

    /// The URL of each repository, where that is known.
    pub fn urls(&self) -> BTreeMap<String, String> {
        match &self.0 {
            Folder::Dataset(dataset) => dataset.urls(),
            Folder::Export(_, manifest) => manifest.urls.clone(),
        }
    }

    /// The settings of the export, if the folder is one.
    pub fn settings(&self) -> Option<&Settings> {
        match &self.0 {
            Folder::Dataset(_) => None,
            Folder::Export(_, manifest) => Some(&manifest.settings),
        }
    }

    /// The name of each suite that has rows, in order, and how many it has.
    pub fn sizes(&self) -> Vec<(&'static str, u64)> {
        let sizes = Suite::ALL.into_iter().map(|suite| (suite.name(), self.rows_of(suite)));
        sizes.filter(|&(_, rows)| rows > 0).collect()
    }

    /// The commonest target of each assertion type among all the dataset's training rows.
    pub fn commonest_targets(&self) -> &BTreeMap<String, String> {
        match &self.0 {
            Folder::Dataset(dataset) => &dataset.training.commonest_targets,
            Folder::Export(_, manifest) => &manifest.commonest_targets,
        }
    }

    /// Visits a suite's rows a few thousand at a time, from all threads and in no fixed order. An
    /// error from `visit` stops the reading.
    pub fn for_each_batch<E: From<Error> + Send>(
        &self,
        suite: &str,
        visit: impl Fn(Vec<LabelledRow>) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let suite = suite.parse().map_err(Error::from)?;
        let dataset = match &self.0 {
            _ if self.rows_of(suite) == 0 => return Ok(()),
            Folder::Export(dir, manifest) => {
                let path = match suite {
                    Suite::Train => checked_file(dir, manifest, suite.name())?,
                    _ => dir.join(manifest.settings.format.file_of(suite.name())),
                };
                return stored::for_each_batch(&path, manifest.settings.from, visit);
            }
            Folder::Dataset(dataset) => dataset,
        };
        Vec::from_iter(dataset.parts_of(suite)).into_par_iter().try_for_each(|part| {
            let mut rows = Vec::with_capacity(part.section.rows() as usize);
            dataset.for_each_example(part, |example| {
                rows.extend(labelled_row(example));
                Ok(())
            })?;
            visit(rows)
        })
    }

    /// Calls `visit` with the id, the model's input and the text that continues it, for each row of
    /// a suite. This reads the prompts, so it is much slower than [`for_each_batch`](Self::for_each_batch).
    pub fn for_each_text(
        &self,
        suite: &str,
        mut visit: impl FnMut(&str, &str, &str),
    ) -> Result<()> {
        let suite = suite.parse()?;
        match &self.0 {
            _ if self.rows_of(suite) == 0 => Ok(()),
            Folder::Export(dir, manifest) => stored::for_each_text(
                &dir.join(manifest.settings.format.file_of(suite.name())),
                visit,
            ),
            Folder::Dataset(dataset) => dataset.parts_of(suite).try_for_each(|part| {
                dataset.for_each_example(part, |example| {
                    visit(example.id, example.prefix, example.target);
                    Ok(())
                })
            }),
        }
    }

    fn rows_of(&self, suite: Suite) -> u64 {
        match &self.0 {
            Folder::Dataset(dataset) => dataset.parts_of(suite).map(|it| it.section.rows()).sum(),
            Folder::Export(_, manifest) => {
                manifest.suites.iter().find(|it| it.name == suite.name()).map_or(0, |it| it.rows)
            }
        }
    }
}

/// The file of a suite of an export, if it is as it was written.
fn checked_file(dir: &Path, manifest: &Manifest, suite: &str) -> Result<PathBuf> {
    let name = manifest.settings.format.file_of(suite);
    let path = dir.join(&name);
    ensure_digest(&path, manifest.files.get(&name)).map(|_| path)
}

/// Returns `None` for a docstring.
pub(crate) fn labelled_row(example: &Example) -> Option<LabelledRow> {
    let (row, labels, hard) = example.assertion?;
    let slot = row.slot().with_lead(row.language.lead(row.assertion_type, row.prefix));
    Some(LabelledRow {
        id: example.id.to_owned(),
        repo_id: row.commit.repo_id.to_owned(),
        commit_sha: row.commit.sha.to_owned(),
        assertion_type: row.assertion_type.to_owned(),
        target: slot.target_in(row.target),
        slot,
        target_above: row.language.target_above(row.assertion_type, row.prefix),
        target_role: Some(labels.target_role),
        trivial: Some(labels.trivial),
        commits_since_cut: example.commits_since_cut.and_then(|it| it.try_into().ok()),
        signature: None,
        test_file: Some(row.test_file.to_owned()),
        position: row.position,
        hard,
        committed_at: row.commit.committed_at.map(str::to_owned),
    })
}
