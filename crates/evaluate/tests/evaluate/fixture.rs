//! A small dataset, its export, and predictions for both.

use std::fs;
use std::ops::ControlFlow::Continue;
use std::path::PathBuf;

use repoquarry_dataset::{QnaRow, Table, TableWriter};
use repoquarry_evaluate::{Evaluation, Options, Result, Run, evaluate};
use repoquarry_export::{Format, Settings, export};
use repoquarry_splits::CrossRepoSplit;
use serde_json::{Value, json};
use tempfile::TempDir;

/// The end of each row's prefix, and its target. Every commit has these four rows.
const ASSERTIONS: [[&str; 3]; 4] = [
    ["assert", "assert f(1) == ", "'first'"],
    ["assert", "assert f(2) == ", "'first'"],
    ["self.assertEqual", "self.assertEqual(f(3), ", "[1, 2, 3])"],
    ["self.assertTrue", "self.assertTrue(", "f(4))"],
];

/// One training repository and six of `cr_test`, each with two commits.
pub(crate) struct Bench {
    folder: TempDir,
    pub dataset: PathBuf,
    pub export: PathBuf,
}

impl Bench {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [dataset, out, tokenizer] =
            ["dataset", "export", "tokenizer.json"].map(|name| folder.path().join(name));
        for (split, repositories) in CrossRepoSplit::ALL.into_iter().zip([0..1, 1..1, 1..7]) {
            let mut writer = TableWriter::create(&dataset, Table::Qna(split), false).unwrap();
            for (repository, commit) in
                repositories.flat_map(|repository| [(repository, 0), (repository, 1)])
            {
                let mut row = QnaRow::default();
                (row.repo_id, row.cross_repo_split) =
                    (format!("owner/repo{repository}").into(), split);
                (row.commit_index, row.commit_sha) = (commit, format!("sha{commit}").into());
                row.committed_at = (commit == 1).then(|| "2025-04-01T09:30:00Z".into());
                let mut code = format!("def test_{repository}_{commit}(self):");
                for [assertion_type, start, target] in ASSERTIONS {
                    code += &format!("\n    {start}");
                    (row.assertion_type, row.target) = (assertion_type.into(), target.into());
                    (row.lineno, row.prefix) = (row.lineno + 1, code.clone().into());
                    writer.push(row.clone()).unwrap();
                    code += target;
                }
            }
            writer.finish().unwrap();
        }
        // This tokenizer joins a bracket to the word after it, so the export moves brackets.
        let model = json!({"type": "BPE", "vocab": {"f": 0, "(": 1, "a": 2, "(a": 3}, "merges": [["(", "a"]]});
        fs::write(&tokenizer, json!({"model": model}).to_string()).unwrap();
        let mut settings = Settings::default();
        settings.format = Format::Jsonl;
        export(&dataset, &out, &tokenizer, &settings, &|_| Continue(())).unwrap();
        Self { folder, dataset, export: out }
    }

    /// The export's rows of one suite.
    pub(crate) fn rows(&self, suite: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.export.join(format!("{suite}.jsonl"))).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Each id of a suite, with its completion.
    pub(crate) fn answers(&self, suite: &str) -> Vec<(String, String)> {
        let text = |row: &Value, key: &str| row[key].as_str().unwrap().to_owned();
        self.rows(suite).iter().map(|row| (text(row, "id"), text(row, "completion"))).collect()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Scores the runs against the export.
    pub(crate) fn score(&self, runs: &[Run]) -> Result<Evaluation> {
        evaluate(&self.export, runs, &Options::default(), |_| Continue(()))
    }

    /// The message for a run at this path, without the bench's folder.
    pub(crate) fn refusal(&self, path: PathBuf) -> String {
        let message = self.score(&[Run::from_path("run", path)]).unwrap_err().to_string();
        message.replace(&self.path("").display().to_string(), "")
    }
}

pub(crate) fn json_lines(pairs: &[(String, String)]) -> String {
    pairs.iter().map(|(id, text)| format!("{}\n", json!({"id": id, "prediction": text}))).collect()
}

/// The exact match of the first run on `cr_test`.
pub(crate) fn exact(evaluation: &Evaluation) -> f64 {
    evaluation.report.runs[0].suites["cr_test"].metrics.exact_match.mean
}
