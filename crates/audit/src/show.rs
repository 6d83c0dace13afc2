//! Sample rows of a suite or a repository.

use std::collections::BTreeSet;
use std::path::Path;

use repoquarry_dataset::{Detail, Suite, TableFile, TableKind};
use repoquarry_text::escape_line_keeping_tabs;

use crate::context::Definitions;
use crate::sample::{Sample, Sampler};
use crate::{Error, Result};

/// Which rows [`show`] draws from, and how many.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Only assertions of this suite.
    pub suite: Option<Suite>,
    /// Only rows of this repository.
    pub repo_id: Option<String>,
    /// Docstring pairs in place of assertions. They are also shown when a dataset has nothing else.
    pub docstrings: bool,
    /// Assertions of `snapshots/qna` in place of `qna`. They are also shown when there is no `qna`.
    pub snapshots: bool,
    /// The most rows to give; 5 by default.
    pub rows: usize,
    /// Lines of the prefix above the target's own; 8 by default.
    pub context_lines: usize,
    /// The same seed gives the same rows.
    pub seed: u64,
}

impl Default for Selection {
    fn default() -> Self {
        Self {
            suite: None,
            repo_id: None,
            docstrings: false,
            snapshots: false,
            rows: 5,
            context_lines: 8,
            seed: 3407,
        }
    }
}

/// Draws rows at random from the dataset in `dir`. There are none when nothing matches.
pub fn show(dir: &Path, selection: &Selection) -> Result<Vec<Sample>> {
    let wanted_suite = selection.suite;
    let files = files_to_read(dir, selection)?;
    let mut sampler = Sampler::new(selection.rows, selection.seed);
    let mut seen_ids = BTreeSet::<String>::new();
    let mut is_wanted = |repo_id: Option<&str>| {
        let Some(wanted) = &selection.repo_id else { return true };
        seen_ids.extend(repo_id.filter(|id| !seen_ids.contains(*id)).map(str::to_owned));
        repo_id == Some(wanted)
    };
    for file in &files {
        if file.table.kind() == TableKind::Docstrings {
            file.rows()?.docstrings::<Error>(|row| {
                if is_wanted(row.repo_id) {
                    sampler.offer(|| Sample::of_docstring(row));
                }
                Ok(())
            })?;
        } else if wanted_suite.is_none_or(|suite| file.table.holds(suite)) {
            file.rows()?.assertions::<Error>(Detail::All, |row| {
                let (cross_repo, in_repo) = row.commit.splits(file)?;
                let suite = Suite::of(cross_repo, in_repo);
                if is_wanted(Some(row.commit.repo_id)) && wanted_suite.is_none_or(|s| s == suite) {
                    let lines = selection.context_lines;
                    sampler.offer(|| Sample::of_assertion(suite.name(), row, lines));
                }
                Ok(())
            })?;
        }
    }
    match &selection.repo_id {
        Some(wanted) if !seen_ids.contains(wanted) => Err(Error::UnknownRepository {
            repo_id: escape_line_keeping_tabs(wanted),
            searched: match wanted_suite {
                Some(suite) => format!("the {} suite of {}", suite.name(), dir.display()),
                None => dir.display().to_string(),
            },
            similar: most_similar(wanted, seen_ids),
        }),
        _ => {
            let mut samples = Vec::from_iter(sampler.finish());
            if let Some(definitions) = Definitions::among(&TableFile::all_in(dir)?)? {
                definitions.complete(&mut samples)?;
            }
            Ok(samples)
        }
    }
}

fn files_to_read(dir: &Path, selection: &Selection) -> Result<Vec<TableFile>> {
    if selection.docstrings && (selection.snapshots || selection.suite.is_some()) {
        return Err(Error::DocstringsHaveNoSuites);
    }
    let config = |file: &TableFile| match file.table.kind() {
        TableKind::Qna => "qna",
        TableKind::SnapshotQna => "snapshots",
        TableKind::Docstrings => "docstrings",
        _ => "commits",
    };
    let choices: &[&str] = match selection {
        Selection { docstrings: true, .. } => &["docstrings"],
        Selection { snapshots: true, .. } => &["snapshots"],
        Selection { suite: Some(_), .. } => &["qna", "snapshots"],
        _ => &["qna", "snapshots", "docstrings"],
    };
    let mut files = TableFile::all_in(dir)?;
    let chosen = choices
        .iter()
        .find(|&&choice| files.iter().any(|file| config(file) == choice))
        .ok_or_else(|| Error::NotBuilt { dir: dir.to_owned(), config: choices[0] })?;
    files.retain(|file| config(file) == *chosen);
    Ok(files)
}

/// The few ids that share the most pairs of letters with `wanted`, whatever their case.
fn most_similar(wanted: &str, ids: BTreeSet<String>) -> Vec<String> {
    let pairs = |text: &str| -> BTreeSet<(char, char)> {
        let text = text.to_lowercase();
        text.chars().zip(text.chars().skip(1)).collect()
    };
    let wanted = pairs(wanted);
    let mut ids = Vec::from_iter(ids);
    ids.sort_by_cached_key(|id| (wanted.difference(&pairs(id)).count(), id.len()));
    ids.iter().take(3).map(|id| escape_line_keeping_tabs(id)).collect()
}
