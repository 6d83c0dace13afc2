//! A hub on loopback with one repository, `o/n`, that keeps its earlier commits.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::server::{Answer, Server};

type Files = BTreeMap<String, String>;

pub(crate) struct Hub {
    pub server: Server,
    commits: Arc<Mutex<Vec<Files>>>,
}

impl Hub {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let commits = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&commits);
        let server = Server::start(move |request| answer(&shared.lock().unwrap(), &request.target));
        let hub = Self { server, commits };
        hub.commit(files);
        hub
    }

    /// Moves `main` to a commit with just these files, and returns its id.
    pub(crate) fn commit(&self, files: &[(&str, &str)]) -> String {
        let mut commits = self.commits.lock().unwrap();
        commits.push(files.iter().map(|&(path, text)| (path.into(), text.into())).collect());
        format!("{:040}", commits.len())
    }
}

fn answer(commits: &[Files], target: &str) -> Answer {
    let error = |status, code| Answer::new(status, "").with("X-Error-Code", code);
    let Some((_, rest)) = target.split_once("/o/n/") else { return error(401, "RepoNotFound") };
    let parts = Vec::from_iter(rest.split('?').next().unwrap().splitn(3, '/'));
    let number = parts[1].parse().unwrap_or(commits.len());
    let (commit, files) = (format!("{number:040}"), &commits[number - 1]);
    let answer = match parts[..] {
        ["revision", _] => Answer::new(200, json!({"sha": commit}).to_string()),
        ["tree", _] => {
            // The same name serves as a model, and its tokenizer is no part of the dataset.
            let paths = files.keys().filter(|path| *path != "tokenizer.json");
            let entries = paths.map(|path| json!({"type": "file", "path": path}));
            Answer::new(200, json!(Vec::from_iter(entries)).to_string())
        }
        ["resolve", _, path] if files.contains_key(path) => {
            let digest = Sha256::digest(&files[path]);
            let digest = String::from_iter(digest.iter().map(|byte| format!("{byte:02x}")));
            Answer::new(200, &*files[path]).with("ETag", format!("\"{digest}\""))
        }
        _ => error(404, "EntryNotFound"),
    };
    answer.with("X-Repo-Commit", commit)
}
