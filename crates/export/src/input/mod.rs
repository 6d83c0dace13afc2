//! Reads the rows of a dataset, with their labels, as texts and what should follow them.

mod checked;
mod context;
mod hold_out;
mod training;

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;
use repoquarry_dataset::{
    Detail, StoredAssertion, StoredDocstring, Suite, SuitePart, Table, TableFile, TableKind,
};
use repoquarry_labels::{Labels, RowId};
use repoquarry_languages::AnyLanguage;
use repoquarry_progress::Watcher;
use repoquarry_smartcap::Caps;

pub(crate) use self::checked::{Checked, ensure_digest};
pub(crate) use self::context::ContextTable;
use self::training::Training;
use crate::{Error, Result, Source};

/// One row of a dataset.
pub(crate) struct Example<'a> {
    pub(crate) id: &'a str,
    pub(crate) repo_id: Option<&'a str>,
    pub(crate) commit_sha: Option<&'a str>,
    pub(crate) prefix: &'a str,
    pub(crate) target: &'a str,
    /// An assertion has its stored row, its labels, and whether it is hard.
    pub(crate) assertion: Option<(&'a StoredAssertion<'a>, Labels, bool)>,
    /// For a row of an in-repo suite, how many kept commits it comes after the last training commit.
    pub(crate) commits_since_cut: Option<i64>,
    /// A docstring has its stored pair, and its function's name and parameters, as `add(a, b)`.
    pub(crate) docstring: Option<(&'a StoredDocstring<'a>, &'a str)>,
}

/// The tables of one [`Source`], with what is needed to label their rows.
pub(crate) struct Dataset {
    source: Source,
    pub(crate) folder: Checked,
    pub(crate) parts: Vec<SuitePart>,
    pub(crate) training: Training,
    /// Whether the manifest says that the dataset was built under the `paper` rules.
    pub(crate) has_paper_rules: bool,
    /// The table of definitions, if the prompts are to hold context.
    pub(crate) context: Option<ContextTable>,
    /// Whether the prompts show the code that stands after a target.
    pub(crate) shows_suffix: bool,
    /// The repositories whose docstrings have no split, but are evaluated on.
    held_out: HashMap<String, Suite>,
    caps: Caps,
}

impl Dataset {
    /// Finds the tables. Until [`Self::read_training`] is called, no row repeats a training row.
    pub(crate) fn open(dir: &Path, source: Source) -> Result<Self> {
        let mut folder = Checked::open(dir)?;
        let files = folder.of_kind(source.kind())?;
        if files.is_empty() {
            return Err(Error::NoTables { dir: dir.to_owned(), part: source.into() });
        }
        let parts = parts_of(&files)?;
        let settings = folder.manifest.as_ref().map(|it| it.settings.clone()).unwrap_or_default();
        let (has_paper_rules, caps) = (settings.rules == "paper", settings.cap.unwrap_or_default());
        Ok(Self {
            source,
            folder,
            parts,
            training: Training::default(),
            has_paper_rules,
            context: None,
            shows_suffix: false,
            held_out: HashMap::default(),
            caps,
        })
    }

    /// Reads the training rows of `qna` and of the snapshots. Those of `qna` give the commonest
    /// targets, unless there is no `qna`.
    pub(crate) fn read_training(&mut self, watcher: &dyn Watcher) -> Result<()> {
        let other = match self.source {
            Source::Qna => TableKind::SnapshotQna,
            Source::Snapshots => TableKind::Qna,
            Source::Docstrings => return Ok(()),
        };
        let others =
            parts_of(&self.folder.tables(|table| table == Table::of(other, Suite::Train))?)?;
        self.training = match other == TableKind::Qna && !others.is_empty() {
            true => Training::read(&others, &self.parts, watcher)?,
            false => Training::read(&self.parts, &others, watcher)?,
        };
        self.training.find_cuts(&self.parts)?;
        Ok(())
    }

    /// The URL of each repository, where the manifest has one.
    pub(crate) fn urls(&self) -> BTreeMap<String, String> {
        let repositories = self.folder.manifest.iter().flat_map(|it| &it.repositories);
        repositories.filter_map(|it| Some((it.id.clone(), it.url.clone()?))).collect()
    }

    /// The suites that get a file in an export, even an empty one.
    pub(crate) fn suites(&self) -> impl Iterator<Item = Suite> {
        Suite::ALL.into_iter().filter(|&suite| match suite {
            Suite::IrVal | Suite::IrTest => self.source != Source::Docstrings,
            Suite::OodTest => self.parts_of(suite).next().is_some(),
            _ => true,
        })
    }

    pub(crate) fn parts_of(&self, suite: Suite) -> impl Iterator<Item = &SuitePart> {
        self.parts.iter().filter(move |part| part.suite == suite)
    }

    /// Visits the rows of a part in order.
    pub(crate) fn for_each_example(
        &self,
        part: &SuitePart,
        mut visit: impl FnMut(&Example) -> Result<()>,
    ) -> Result<()> {
        if self.source == Source::Docstrings {
            return part.section.docstrings(|pair| {
                if !self.is_in(pair, part) {
                    return Ok(());
                }
                // A table that another program wrote may have only the flat docstring.
                let target = pair.docstring_indented.unwrap_or(pair.docstring);
                let header = AnyLanguage::default().signature(pair.code).unwrap_or_default();
                let signature = format!("{}({})", header.name, header.parameters.join(", "));
                visit(&Example {
                    id: RowId::of(&[pair.code, target]).as_str(),
                    repo_id: pair.repo_id,
                    commit_sha: pair.commit_sha,
                    prefix: pair.code,
                    target,
                    assertion: None,
                    commits_since_cut: None,
                    docstring: Some((pair, &signature)),
                })
            });
        }
        let detail =
            if self.context.is_some() { Detail::PromptsWithContext } else { Detail::Prompts };
        part.section.assertions(detail, |row| {
            let labels = row.labels_when(&self.caps, self.shows_suffix);
            let worked_out = row.id.is_none().then(|| row.unlabelled().id());
            let is_hard = labels.is_hard(false) && !self.training.gives_away(row, part.suite);
            visit(&Example {
                id: row.id.or(worked_out.as_ref().map(RowId::as_str)).unwrap_or_default(),
                repo_id: Some(row.commit.repo_id),
                commit_sha: Some(row.commit.sha),
                prefix: row.prefix,
                target: row.target,
                assertion: Some((row, labels, is_hard)),
                commits_since_cut: self.training.commits_since_cut(row, part.suite),
                docstring: None,
            })
        })
    }
}

fn parts_of(files: &[TableFile]) -> Result<Vec<SuitePart>> {
    let parts = files.iter().map(|file| SuitePart::all_of(&file.open()?, file.table.kind()));
    Ok(parts.collect::<Result<Vec<_>, _>>()?.concat())
}
