//! Calls the Hugging Face hub's HTTP API for one repository: resolves a revision, lists its files
//! and downloads them.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use git2::{ObjectType, Oid};
use repoquarry_disk::At;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use ureq::Body;
use ureq::http::{Method, Response};
use url::Url;

use super::cache::RepoKind;
use super::environment::Environment;
use super::http::{Http, header};
use crate::error::{Error, Result};
use crate::files::{is_commit_id, is_hex};

pub(super) struct Client {
    http: Http,
    kind: RepoKind,
    name: String,
}

/// What the hub reports about a file before it is downloaded.
pub(super) struct FileMetadata {
    pub(super) commit: String,
    /// The git blob id of a small file, or the SHA-256 of a large one. It has been checked to be
    /// safe as a file name.
    pub(super) etag: String,
    pub(super) size: Option<u64>,
}

#[derive(Deserialize)]
struct RevisionInfo {
    sha: String,
}

#[derive(Deserialize)]
struct TreeEntry {
    r#type: String,
    path: String,
}

impl Client {
    pub(super) fn new(environment: &Environment, kind: RepoKind, name: &str) -> Result<Self> {
        Ok(Self { http: Http::new(environment, name)?, kind, name: name.to_owned() })
    }

    pub(super) fn is_token_refused(&self) -> bool {
        self.http.is_token_refused.get()
    }

    pub(super) fn commit_of(&self, revision: &str) -> Result<String> {
        let (RevisionInfo { sha }, _) =
            self.get_json_page(&self.api_url("revision", revision), revision)?;
        self.checked_commit(Some(&sha))
    }

    pub(super) fn list(&self, commit: &str) -> Result<Vec<String>> {
        let mut first = self.api_url("tree", commit);
        first.set_query(Some("recursive=true"));
        let (mut files, mut visited, mut next) = (Vec::new(), HashSet::new(), Some(first));
        while let Some(url) = next {
            let entries: Vec<TreeEntry>;
            (entries, next) = self.get_json_page(&url, commit)?;
            files.extend(entries.into_iter().filter(|it| it.r#type == "file").map(|it| it.path));
            if !visited.insert(url) {
                return Err(self.http.unexpected_response("its list of files runs in a circle"));
            }
        }
        Ok(files)
    }

    /// Asks the hub about a file. Returns `None` if the revision has no such file.
    pub(super) fn file_metadata(&self, revision: &str, file: &str) -> Result<Option<FileMetadata>> {
        self.http.request(&Method::HEAD, &self.file_url(revision, file), |response| {
            let value = |name| header(response.headers(), name);
            // The hub says why with `x-error-code`, but a mirror of the hub may send a bare 404.
            if response.status() == 404
                && matches!(value("x-error-code"), None | Some("EntryNotFound"))
            {
                return Ok(None);
            }
            self.check_status(&response, revision)?;
            let commit = self.checked_commit(value("x-repo-commit"))?;
            let etag = value("x-linked-etag").or(value("etag")).unwrap_or_default();
            let etag = etag.trim_start_matches("W/").trim_matches('"');
            if etag.is_empty() || !etag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
                return Err(self
                    .http
                    .unexpected_response(format!("it gives no usable ETag for {file}")));
            }
            let size = value("x-linked-size").or(value("content-length"));
            let size = size.and_then(|size| size.parse().ok());
            Ok(Some(FileMetadata { commit, etag: etag.to_owned(), size }))
        })
    }

    /// Downloads a file to the path `to`, and checks its size and hash against `expected`.
    pub(super) fn download(
        &self,
        commit: &str,
        file: &str,
        expected: &FileMetadata,
        to: &Path,
    ) -> Result<()> {
        let broken = |cause: String| Error::unreachable(&self.http.what, format!("{file} {cause}"));
        self.http.request(&Method::GET, &self.file_url(commit, file), |response| {
            self.check_status(&response, commit)?;
            let limit = expected.size.map_or(u64::MAX, |size| size.saturating_add(1));
            let mut body = response.into_body().into_reader().take(limit);
            let mut output = File::create(to).at(to)?;
            let (mut sha256, mut size, mut buffer) = (Sha256::new(), 0, vec![0; 1 << 16]);
            while let count @ 1.. = body
                .read(&mut buffer)
                .map_err(|error| broken(format!("was cut short ({error})")))?
            {
                output.write_all(&buffer[..count]).at(to)?;
                sha256.update(&buffer[..count]);
                size += count as u64;
            }
            if let Some(promised) = expected.size.filter(|promised| *promised != size) {
                return Err(broken(format!("does not have the promised size of {promised} bytes")));
            }
            let digest = match expected.etag.len() {
                64 if is_hex(&expected.etag) => hex::encode(sha256.finalize()),
                40 if is_hex(&expected.etag) => {
                    Oid::hash_file(ObjectType::Blob, to).at(to)?.to_string()
                }
                _ => return Ok(()),
            };
            if !digest.eq_ignore_ascii_case(&expected.etag) {
                return Err(broken(format!("arrived with digest {digest}, not {}", expected.etag)));
            }
            Ok(())
        })
    }

    /// Fetches one page of JSON. Returns it with the URL of the next page, if there is one.
    fn get_json_page<T: DeserializeOwned>(
        &self,
        url: &Url,
        revision: &str,
    ) -> Result<(T, Option<Url>)> {
        self.http.request(&Method::GET, url, |mut response| {
            self.check_status(&response, revision)?;
            let next =
                header(response.headers(), "link").and_then(next_link).map(|link| url.join(link));
            let next = next
                .transpose()
                .map_err(|_| self.http.unexpected_response("it links to an invalid URL"))?;
            let body = response.body_mut().with_config().limit(256 << 20).read_to_vec();
            let body = body.map_err(|error| Error::unreachable(&self.http.what, error))?;
            let value = serde_json::from_slice(&body).map_err(|error| {
                self.http.unexpected_response(format!("its answer is not the hub's JSON ({error})"))
            })?;
            Ok((value, next))
        })
    }

    fn check_status(&self, response: &Response<Body>, revision: &str) -> Result<()> {
        let (what, status) = (&self.http.what, response.status());
        match (status.as_u16(), header(response.headers(), "x-error-code")) {
            (200..=399, _) => Ok(()),
            (_, Some("RevisionNotFound")) => {
                Err(Error::NoSuchRevision { what: what.clone(), revision: revision.to_owned() })
            }
            (_, Some("GatedRepo")) => Err(Error::failed(
                what,
                "it is gated",
                "accept its terms on the hub, and set HF_TOKEN",
            )),
            (401 | 403 | 404, _) => Err(Error::failed(
                what,
                format!("it does not exist, or access to it was refused ({status})"),
                "check the name, and for a private repository set a valid HF_TOKEN",
            )),
            _ => Err(self.http.unexpected_response(format!("it answers {status}"))),
        }
    }

    fn checked_commit(&self, commit: Option<&str>) -> Result<String> {
        let commit = commit.filter(|commit| is_commit_id(commit)).map(str::to_ascii_lowercase);
        commit.ok_or_else(|| {
            self.http.unexpected_response("its answer names no commit, as a hub's would")
        })
    }

    fn api_url(&self, call: &str, revision: &str) -> Url {
        self.url(&["api", self.kind.plural()], [call, revision])
    }

    fn file_url(&self, revision: &str, file: &str) -> Url {
        let prefix: &[_] = match self.kind {
            RepoKind::Model => &[],
            RepoKind::Dataset => &["datasets"],
        };
        self.url(prefix, ["resolve", revision].into_iter().chain(file.split('/')))
    }

    fn url<'a>(&self, before: &[&str], after: impl IntoIterator<Item = &'a str>) -> Url {
        let mut url = self.http.endpoint.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(before).extend(self.name.split('/')).extend(after);
        }
        url
    }
}

/// The target of `<URL>; rel="next"` in a `Link` header.
fn next_link(links: &str) -> Option<&str> {
    let mut links = links.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, about)| about.replace('"', "").contains("rel=next")).map(|(url, _)| url)
}
