//! A hub with one repository, `o/n`, that keeps its large files on a second server.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use git2::{ObjectType, Oid};
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::server::{Answer, Request, Server};
use crate::Hub;

pub(super) const COMMIT: &str = "1111111111111111111111111111111111111111";

pub(super) struct State {
    pub(super) commit: &'static str,
    pub(super) files: Vec<(&'static str, &'static str)>,
    /// Changes each answer of the hub before it is sent.
    pub(super) fault: Box<dyn FnMut(Answer) -> Answer + Send>,
}

pub(super) struct FakeHub {
    pub(super) server: Server,
    pub(super) storage: Server,
    pub(super) home: TempDir,
    state: Arc<Mutex<State>>,
}

pub(super) fn blob_id(content: &str) -> String {
    Oid::hash_object(ObjectType::Blob, content.as_bytes()).unwrap().to_string()
}

impl FakeHub {
    pub(super) fn new(files: &[(&'static str, &'static str)]) -> Self {
        let state =
            State { commit: COMMIT, files: files.to_vec(), fault: Box::new(|answer| answer) };
        let state = Arc::new(Mutex::new(state));
        let shared = Arc::clone(&state);
        let storage = Server::start(move |request| {
            let index: usize = request.target[1..].parse().unwrap();
            Answer::new(
                if request.method == "GET" { 200 } else { 403 },
                shared.lock().unwrap().files[index].1,
            )
        });
        let (shared, storage_url) = (Arc::clone(&state), storage.url.clone());
        let server = Server::start(move |request| {
            let mut state = shared.lock().unwrap();
            let answer = answer(&state, &storage_url, request);
            (state.fault)(answer)
        });
        Self { server, storage, home: TempDir::new().unwrap(), state }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub(super) fn client(&self, variables: &[(&str, &str)]) -> Hub {
        let base =
            [("HF_ENDPOINT", &*self.server.url), ("HF_HOME", self.home.path().to_str().unwrap())];
        Hub::from_variables(false, &|name| {
            variables
                .iter()
                .chain(&base)
                .find(|(key, _)| *key == name)
                .map(|(_, value)| value.into())
        })
    }

    pub(super) fn cached(&self, path: &str) -> PathBuf {
        self.home.path().join("hub").join(path)
    }
}

fn answer(state: &State, storage: &str, request: &Request) -> Answer {
    let error = |status, code| Answer::new(status, "").with("X-Error-Code", code);
    if request.target.starts_with("/old/name/") {
        return Answer::new(307, "").with("Location", request.target.replace("old/name", "o/n"));
    }
    let Some((_, rest)) = request.target.split_once("/o/n/") else {
        return error(401, "RepoNotFound");
    };
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let parts: Vec<_> = rest.splitn(3, '/').collect();
    if !["main", "refs%2Fconvert%2Fparquet", state.commit].contains(&parts[1]) {
        return error(404, "RevisionNotFound");
    }
    match parts[..] {
        ["revision", _] => Answer::new(200, json!({"sha": state.commit}).to_string()),
        ["tree", _] if query.contains("recursive=true") => {
            let page = query.split_once("cursor=").map_or(0, |(_, page)| page.parse().unwrap());
            let entries = json!([
                {"type": "directory", "path": "folder.jsonl"},
                {"type": "file", "path": state.files[page].0},
            ]);
            let answer = Answer::new(200, entries.to_string());
            if page + 1 == state.files.len() {
                return answer;
            }
            let host = &request.headers["host"];
            let next =
                format!("http://{host}/api/datasets/o/n/{rest}?recursive=true&cursor={}", page + 1);
            answer.with("Link", format!("<{next}>; rel=\"next\""))
        }
        ["resolve", _, name] => {
            let name = name.replace("%20", " ").replace("%23", "#");
            let Some(index) = state.files.iter().position(|file| file.0 == name) else {
                return error(404, "EntryNotFound").with("X-Repo-Commit", state.commit);
            };
            let content = state.files[index].1;
            let answer = if name.ends_with(".safetensors") {
                Answer::new(302, "Found")
                    .with("Location", format!("{storage}/{index}"))
                    .with("X-Linked-ETag", format!("\"{}\"", hex::encode(Sha256::digest(content))))
                    .with("X-Linked-Size", content.len())
            } else {
                Answer::new(200, content).with("ETag", format!("W/\"{}\"", blob_id(content)))
            };
            answer.with("X-Repo-Commit", state.commit)
        }
        _ => Answer::new(400, ""),
    }
}
