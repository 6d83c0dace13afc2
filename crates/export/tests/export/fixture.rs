//! Datasets to export, and a way to read the result.

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use repoquarry_dataset::{Prefix, QnaRow, SharedText, Suite, Table, TableWriter, label_rows};
use repoquarry_export::{Format, Manifest, Result, Settings, export};
use repoquarry_smartcap::Caps;
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};
use serde_json::Value;
use tempfile::TempDir;

use crate::tokenizer::Kind;

/// A dataset, a tokenizer, and a place for the export.
pub(crate) struct Bench {
    pub(crate) dataset: PathBuf,
    pub(crate) out: PathBuf,
    pub(crate) tokenizer: PathBuf,
    pub(crate) folder: TempDir,
}

impl Bench {
    pub(crate) fn new(rows: &[QnaRow], tokenizer: Kind) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [dataset, out] = ["dataset", "out"].map(|name| folder.path().join(name));
        for split in [CrossRepoSplit::Train, CrossRepoSplit::Val, CrossRepoSplit::Test] {
            write(
                &dataset,
                Table::Qna(split),
                rows.iter().filter(|it| it.cross_repo_split == split),
            );
        }
        Self { dataset, out, tokenizer: tokenizer.write(folder.path()), folder }
    }

    pub(crate) fn export(&self, change: impl FnOnce(&mut Settings)) -> Result<Manifest> {
        let mut settings = Settings::default();
        change(&mut settings);
        export(&self.dataset, &self.out, &self.tokenizer, &settings, &|_| ControlFlow::Continue(()))
    }

    /// Exports as JSON Lines, and returns the manifest and each suite's rows.
    pub(crate) fn rows(
        &self,
        change: impl FnOnce(&mut Settings),
    ) -> (Manifest, BTreeMap<String, Vec<Value>>) {
        let exported = self.export(|settings| {
            settings.format = Format::Jsonl;
            change(settings);
        });
        let manifest = exported.unwrap();
        let rows = manifest.suites.iter().map(|suite| {
            let text = fs::read_to_string(self.out.join(format!("{}.jsonl", suite.name))).unwrap();
            let rows = text.lines().map(|line| serde_json::from_str(line).unwrap());
            (suite.name.clone(), rows.collect())
        });
        (manifest.clone(), rows.collect())
    }
}

pub(crate) fn write<'a>(dataset: &Path, table: Table, rows: impl IntoIterator<Item = &'a QnaRow>) {
    let mut writer = TableWriter::create(dataset, table, false).unwrap();
    rows.into_iter().for_each(|row| writer.push(row.clone()).unwrap());
    writer.finish().unwrap();
}

/// Every file under a folder, by its path from there.
pub(crate) fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(
                files_in(&entry.path()).into_iter().map(|(it, bytes)| (name.join(it), bytes)),
            );
        }
        files.insert(name, fs::read(entry.path()).unwrap_or_default());
    }
    files
}

pub(crate) fn suite_of(row: &QnaRow) -> &'static str {
    Suite::of(row.cross_repo_split, row.in_repo_split).name()
}

/// A row of `cr_test`.
pub(crate) fn test_row(prefix: &str, target: &str) -> QnaRow {
    let mut row = QnaRow::default();
    (row.cross_repo_split, row.assertion_type) = (CrossRepoSplit::Test, "assert".to_owned());
    (row.prefix, row.target) = (prefix.to_owned().into(), target.to_owned());
    row
}

/// Two training repositories and two test ones. Each has six commits, in the years from 2020 on.
pub(crate) fn history(rows_per_commit: usize, is_labelled: bool) -> Vec<QnaRow> {
    const FORMS: [[&str; 3]; 3] = [
        ["assert", "assert f() == ", ""],
        ["self.assertEqual", "self.assertEqual(f(), ", ")"],
        ["self.assertTrue", "self.assertTrue(", ")"],
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut rows = Vec::new();
    for (repository, index) in (0..4).flat_map(|repository| (0..6).map(move |it| (repository, it)))
    {
        let mut commit = QnaRow::default();
        commit.repo_id = format!("owner/repo{repository}").into();
        commit.cross_repo_split = [CrossRepoSplit::Train, CrossRepoSplit::Test][repository / 2];
        (commit.commit_index, commit.commit_sha) = (index as i32, format!("sha{index}").into());
        commit.in_repo_split = InRepoSplit::ALL[usize::saturating_sub(index, 3)];
        let (mut code, mut found) = ("def test_f(self):\n".to_owned(), Vec::new());
        for line in 0..rows_per_commit {
            let [assertion_type, start, end] = FORMS[random.usize(..FORMS.len())];
            let mut row = commit.clone();
            (row.lineno, row.assertion_type) = (line as i32 + 2, assertion_type.to_owned());
            row.target = format!("{}.x{end}", "x".repeat(random.usize(1..40)));
            code += &format!("    {start}");
            let prefix_len = code.len();
            code += &format!("{}\n", row.target);
            found.push((row, prefix_len));
        }
        let (text, first) = (SharedText::from(code), rows.len());
        for (mut row, prefix_len) in found {
            row.prefix = Prefix::new(text.clone(), prefix_len);
            rows.push(row);
        }
        if is_labelled {
            let first_of_july = 1_593_561_600 + index as i64 * 365 * 86_400;
            label_rows(&mut rows[first..], first_of_july, &Caps::default());
        }
    }
    rows
}
