//! Opens a repository on disk, resolves names to commits, and lists and reads a commit's files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use gix::ObjectId;
use gix::objs::Kind;

use crate::commit::Commit;
use crate::error::{Error, Result, root_cause};
use crate::objects::{Objects, Reader};
use crate::tree::{changes, path_text};

/// A work tree or a bare repository, read through its objects alone. The user's git settings,
/// attributes and replacement refs are ignored, so that every clone gives the same results.
pub struct Repository {
    pub(crate) objects: Objects,
    shallow: BTreeSet<ObjectId>,
    _lenders: Option<tempfile::TempDir>,
}

/// A regular file in a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub(crate) path: String,
    pub(crate) id: ObjectId,
}

impl File {
    /// Its path, with `\xNN` for bytes that are not UTF-8.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The id of its content, in hexadecimal.
    pub fn blob_id(&self) -> String {
        self.id.to_string()
    }
}

impl Repository {
    /// Opens the repository whose top is at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        let options = gix::open::Options::isolated().with_trust(gix::sec::Trust::Full);
        // With a given number of slots, gix does not look for lenders yet.
        let options = options.object_store_slots(gix::odb::store::init::Slots::Given(1));
        let mut git = gix::ThreadSafeRepository::open_opts(path, options).map_err(|error| {
            if path.join("reftable").is_dir() || path.join(".git/reftable").is_dir() {
                return Error::Reftable;
            }
            Error::NotARepository { path: path.to_owned(), cause: root_cause(&error) }
        })?;
        let store = crate::alternates::open_store(git.objects.path(), git.objects.object_hash());
        let (store, _lenders) = store.map_err(|error| Error::damaged("`objects`", &error))?;
        git.objects = store.into();
        let local = git.to_thread_local();
        if local.common_dir().join("reftable").is_dir() {
            return Err(Error::Reftable);
        }
        let shallow = local.shallow_commits().map_err(|e| Error::damaged("`shallow`", &e))?;
        let shallow = shallow.iter().flat_map(|ids| ids.iter().copied()).collect();
        Ok(Self { objects: Objects::new(git), shallow, _lenders })
    }

    /// The commits at which a shallow clone is cut off. A full clone has none.
    pub fn shallow_commits(&self) -> Vec<String> {
        self.shallow.iter().map(ObjectId::to_string).collect()
    }

    /// Returns those of `commits` that this repository has, on any branch.
    pub fn stored<'a>(&self, commits: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
        let mut git = self.objects.git.to_thread_local();
        git.objects.refresh_never();
        commits
            .into_iter()
            .filter(|sha| object_id(sha).is_ok_and(|id| git.has_object(id)))
            .collect()
    }

    /// The URL of the remote `origin` exactly as it is configured, so it may hold credentials.
    pub fn origin(&self) -> Option<String> {
        let git = self.objects.git.to_thread_local();
        git.config_snapshot().string("remote.origin.url").map(|url| url.to_string())
    }

    /// The id of the commit that a branch, tag or id names, or of HEAD if `revision` is `None`.
    /// Returns `None` for a repository without commits.
    pub fn resolve(&self, revision: Option<&str>) -> Result<Option<String>> {
        let git = self.objects.git.to_thread_local();
        let damaged = |error: gix::Error| Error::damaged("a reference", &error);
        let name = revision.unwrap_or("HEAD");
        if name == "HEAD" && git.head().map_err(damaged)?.is_unborn() {
            let references = git.references().map_err(damaged)?;
            let has_branches = references.local_branches().map_err(damaged)?.next().is_some();
            return if has_branches { Err(Error::UnbornHead) } else { Ok(None) };
        }
        let names = [name.to_owned(), format!("origin/{name}")];
        let reference = names.iter().find_map(|name| git.try_find_reference(name.as_str()).ok()?);
        let id = match reference {
            Some(mut reference) => Some(reference.peel_to_id().map_err(damaged)?.detach()),
            None => gix::hash::Prefix::from_hex(name)
                .ok()
                .filter(|prefix| prefix.hex_len() <= git.object_hash().len_in_hex())
                .and_then(|prefix| git.objects.lookup_prefix(prefix, None).ok()??.ok()),
        };
        let unknown = || Error::UnknownRevision(name.to_owned());
        let object = git.find_object(id.ok_or_else(unknown)?).and_then(|it| it.peel_tags_to_end());
        let object = object.map_err(|error| Error::damaged(format!("`{name}`"), &error))?;
        let id = (object.kind == Kind::Commit).then_some(object.id).ok_or_else(unknown)?;
        self.objects.with_reader(|reader| self.commit(reader, id))?;
        Ok(Some(id.to_string()))
    }

    /// The newest commit on the first-parent chain of `tip` for which `accept` returns true.
    /// `accept` is given the commit's id and its committer date in Unix seconds.
    pub fn find_ancestor(
        &self,
        tip: &str,
        mut accept: impl FnMut(&str, i64) -> bool,
    ) -> Result<Option<String>> {
        self.objects.with_reader(|reader| {
            for commit in self.chain(reader, object_id(tip)?) {
                let commit = commit?;
                let sha = commit.id.to_string();
                if accept(&sha, commit.committed.instant.as_second()) {
                    return Ok(Some(sha));
                }
            }
            Ok(None)
        })
    }

    /// The files of a commit whose paths `wanted` accepts, in git's order. `wanted` is also called
    /// for each folder, with a final `/`, and a folder that it refuses is not read.
    pub fn files(&self, commit: &str, wanted: impl Fn(&str) -> bool) -> Result<Vec<File>> {
        let all = self.objects.with_reader(|reader| {
            changes(reader, None, self.commit(reader, object_id(commit)?)?.tree, &wanted)
        })?;
        let files = all.into_iter().filter_map(|change| {
            Some(File { path: path_text(&change.path).into_owned(), id: change.new?.id })
        });
        Ok(files.collect())
    }

    /// The files that `wanted` accepts and that the first-parent history of `commit` has removed,
    /// each as it last was. `wanted` is called as in [`files`](Self::files).
    pub fn removed_files(&self, commit: &str, wanted: impl Fn(&str) -> bool) -> Result<Vec<File>> {
        self.objects.with_reader(|reader| {
            let (mut removed, mut later) = (BTreeMap::new(), None);
            for commit in self.chain(reader, object_id(commit)?) {
                let tree = commit?.tree;
                let Some(later) = later.replace(tree) else { continue };
                for change in changes(reader, Some(tree), later, &wanted)? {
                    if let (Some(old), None) = (change.old, change.new) {
                        removed.entry(path_text(&change.path).into_owned()).or_insert(old.id);
                    }
                }
            }
            Ok(removed.into_iter().map(|(path, id)| File { path, id }).collect())
        })
    }

    /// A file's content, or none when it is larger than `max_bytes`.
    pub fn read(&self, file: &File, max_bytes: u64) -> Result<Option<Vec<u8>>> {
        self.objects.with_reader(|reader| reader.read_blob_within(file.id, max_bytes))
    }

    /// Reads a commit. One at the edge of a shallow clone is given no parents.
    pub(crate) fn commit(&self, reader: &Reader, id: ObjectId) -> Result<Commit> {
        let mut commit = Commit::read(reader, id)?;
        if self.shallow.contains(&id) {
            commit.parents.clear();
        }
        Ok(commit)
    }

    /// The first-parent chain, newest first.
    pub(crate) fn chain(
        &self,
        reader: &Reader,
        tip: ObjectId,
    ) -> impl Iterator<Item = Result<Commit>> {
        std::iter::successors(Some(self.commit(reader, tip)), move |commit| {
            Some(self.commit(reader, *commit.as_ref().ok()?.parents.first()?))
        })
    }
}

pub(crate) fn object_id(sha: &str) -> Result<ObjectId> {
    ObjectId::from_hex(sha.as_bytes()).map_err(|_| Error::UnknownRevision(sha.to_owned()))
}
