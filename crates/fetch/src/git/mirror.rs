//! Keeps a mirror: a bare copy of a remote repository in the cache.
//!
//! A mirror never loses a commit that it has returned, even after a force push, so a dataset can
//! always be rebuilt. It uses these references:
//! - `refs/incoming/*` holds what the latest fetch received.
//! - `refs/heads/default` is the remote's default branch, as last fetched.
//! - `refs/names/<digest>` is the commit that a branch, tag or id resolved to, for use offline.
//! - `refs/pins/<commit>` keeps each returned commit from being garbage-collected.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use git2::{ErrorCode, ObjectType, Oid, Reference, Repository, RepositoryInitOptions};
use repoquarry_disk::At;
use repoquarry_progress::{Callback, Event, Watcher};
use sha2::{Digest, Sha256};

use super::Remote;
use super::transfer::{OBJECTS, transfer};
use crate::error::{Error, Result};
use crate::files::{self, is_commit_id, is_hex};
use crate::retry::with_retries;

/// The version of the mirror's layout. It is part of the folder's name, so that a release with
/// another layout uses another folder.
const LAYOUT_VERSION: u32 = 1;
/// The mirror's `HEAD`: the remote's default branch as last fetched.
const DEFAULT_BRANCH: &str = "refs/heads/default";
/// Where a fetch puts the references that it receives. It is emptied before each fetch, so that a
/// branch deleted on the remote is not found here.
const INCOMING: &str = "refs/incoming";

/// The copy of one remote in the cache. Any number of threads and processes can share it.
#[derive(Clone, Debug)]
pub struct Mirror {
    path: PathBuf,
    remote: Remote,
}

impl Mirror {
    /// The mirror of `remote` in `clones_dir`. Nothing is read or written yet.
    pub fn new(clones_dir: &Path, remote: &Remote) -> Self {
        let name = format!("{}-v{LAYOUT_VERSION}.git", digest(remote.identity()));
        Self { path: clones_dir.join(name), remote: remote.clone() }
    }

    /// The bare repository, which exists once [`fetch`](Self::fetch) has succeeded.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the mirror has the commit with this full id.
    pub fn has_commit(&self, sha: &str) -> bool {
        is_commit_id(sha) && self.cached(Some(sha)).is_some()
    }

    /// The commit that `rev` named when it was last fetched. This does not use the network.
    pub fn cached(&self, rev: Option<&str>) -> Option<String> {
        let rev = rev.filter(|rev| *rev != "HEAD");
        let repository = Repository::open_bare(&self.path).ok()?;
        let commit = commit_of(&repository, &reference_for_revision(rev));
        commit.or_else(|| commit_by_id(&repository, rev?)).map(|id| id.to_string())
    }

    /// Clones or updates the mirror. Returns the commit that `rev` names, or `None` if the
    /// repository is empty.
    ///
    /// `rev` is a branch, a tag, or a full or abbreviated commit id; `None` is the remote's default
    /// branch. A full id that the mirror already has needs no network. `progress` is called with
    /// the number of objects received and the total.
    pub fn fetch(
        &self,
        rev: Option<&str>,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Option<String>> {
        let observer = |event: Event<'_>| {
            if let Event::Progress { task: OBJECTS, done, total } = event {
                progress(done, total);
            }
        };
        self.fetch_watched(rev, &Callback::new(&observer))
    }

    /// Works like [`fetch`](Self::fetch), for a watcher, which can also cancel it.
    pub fn fetch_watched(
        &self,
        rev: Option<&str>,
        watcher: &dyn Watcher,
    ) -> Result<Option<String>> {
        let rev = rev.filter(|rev| *rev != "HEAD");
        let _lock = self.lock(watcher)?;
        let repository = self.open_or_create()?;
        clear_incoming(&repository).at(&self.path)?;
        let commit = match rev {
            None => self.fetch_default(&repository, watcher)?,
            Some(rev) => Some(self.fetch_revision(&repository, rev, watcher)?),
        };
        if let Some(commit) = commit {
            // The pin never moves, so `git gc` keeps the commit even after a force push.
            for name in [format!("refs/pins/{commit}"), reference_for_revision(rev)] {
                repository.reference(&name, commit, true, "fetch").at(&self.path)?;
            }
        } else if let Ok(mut stale) = repository.find_reference(DEFAULT_BRANCH) {
            stale.delete().at(&self.path)?;
        }
        Ok(commit.map(|id| id.to_string()))
    }

    /// Deletes the mirror, which is the remedy when it is damaged. The next fetch clones it again.
    pub fn discard(&self) -> Result<()> {
        let _lock = self.lock(&())?;
        self.remove()
    }

    fn fetch_default(&self, repository: &Repository, watcher: &dyn Watcher) -> Result<Option<Oid>> {
        self.transfer_with_retries(repository, &[default_refspec()], watcher)?;
        if let Some(commit) = commit_of(repository, &format!("{INCOMING}/HEAD")) {
            return Ok(Some(commit));
        }
        // The remote's HEAD names no commit. Its branches tell whether it is empty or HEAD is
        // wrong.
        self.transfer_with_retries(repository, &[refspec("heads/*")], watcher)?;
        let prefix = format!("{INCOMING}/heads/");
        let mut branches = repository.references_glob(&format!("{prefix}*")).at(&self.path)?;
        let Some(branch) = branches.next().transpose().at(&self.path)? else { return Ok(None) };
        let name = String::from_utf8_lossy(&branch.name_bytes()[prefix.len()..]);
        let cause = format!("its default branch does not exist, though {name:?} does");
        Err(Error::failed(&self.remote, cause, "name a branch in the recipe"))
    }

    fn fetch_revision(
        &self,
        repository: &Repository,
        rev: &str,
        watcher: &dyn Watcher,
    ) -> Result<Oid> {
        let missing =
            || Error::NoSuchRevision { what: self.remote.to_string(), revision: rev.to_owned() };
        if !Reference::is_valid_name(&format!("refs/heads/{}", rev.replace('\0', " "))) {
            return Err(missing());
        }
        if !is_commit_id(rev) {
            // A tag wins over a branch of the same name, as in git.
            let names = match rev.strip_prefix("refs/") {
                Some(name) => vec![name.to_owned()],
                None => vec![format!("tags/{rev}"), format!("heads/{rev}")],
            };
            let refspecs: Vec<_> = names.iter().map(|name| refspec(name)).collect();
            self.transfer_with_retries(repository, &refspecs, watcher)?;
            let arrived = |name| commit_of(repository, &format!("{INCOMING}/{name}"));
            match names.iter().find_map(arrived) {
                Some(commit) => return Ok(commit),
                None if !is_hex(rev) => return Err(missing()),
                None => {}
            }
        }
        // `rev` may be a commit id. Look on the default branch first, because the other branches
        // can be far larger.
        for refspecs in [vec![default_refspec()], vec![refspec("heads/*"), refspec("tags/*")]] {
            if commit_by_id(repository, rev).is_none() {
                self.transfer_with_retries(repository, &refspecs, watcher)?;
            }
        }
        if is_commit_id(rev) && commit_by_id(repository, rev).is_none() {
            // No branch or tag has the commit, but some servers still send one that a force push
            // left behind. Others refuse with various errors, which all mean that it is missing.
            let by_id = [format!("+{rev}:{INCOMING}/commit")];
            transfer(repository, &self.remote, &by_id, watcher).map_err(|error| {
                if matches!(error, Error::Cancelled) { error } else { missing() }
            })?;
        }
        commit_by_id(repository, rev).ok_or_else(missing)
    }

    fn transfer_with_retries(
        &self,
        repository: &Repository,
        refspecs: &[String],
        watcher: &dyn Watcher,
    ) -> Result<()> {
        with_retries(|| transfer(repository, &self.remote, refspecs, watcher))
    }

    fn lock(&self, watcher: &dyn Watcher) -> Result<File> {
        files::lock(
            &self.path.with_extension("lock"),
            &format!("the clone of {}", self.remote),
            watcher,
        )
    }

    /// A mirror is created here and then renamed, and is renamed to here before it is deleted. So a
    /// killed process never leaves half a mirror at the real path.
    fn temporary_path(&self) -> PathBuf {
        self.path.with_extension("tmp")
    }

    fn remove(&self) -> Result<()> {
        files::remove_folder(&self.temporary_path())?;
        if self.path.exists() {
            fs::rename(&self.path, self.temporary_path()).at(&self.path)?;
        }
        files::remove_folder(&self.temporary_path())
    }

    fn open_or_create(&self) -> Result<Repository> {
        match Repository::open_bare(&self.path) {
            Err(error) if error.code() == ErrorCode::NotFound => {}
            opened => return self.remove_stale_files().and(Ok(opened.at(&self.path)?)),
        }
        self.remove()?;
        let mut options = RepositoryInitOptions::new();
        options.bare(true).external_template(false).initial_head(DEFAULT_BRANCH);
        Repository::init_opts(self.temporary_path(), &options).at(&self.path)?;
        fs::rename(self.temporary_path(), &self.path).at(&self.path)?;
        Ok(Repository::open_bare(&self.path).at(&self.path)?)
    }

    /// Deletes the lock files and partial packs that a killed fetch left. The caller holds the
    /// mirror's lock, so no running fetch is using them.
    fn remove_stale_files(&self) -> Result<()> {
        for file in repoquarry_disk::files_in(&self.path)? {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            if name.ends_with(".lock") || name.starts_with("pack_git2_") {
                fs::remove_file(&file).at(&file)?;
            }
        }
        Ok(())
    }
}

fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}

/// The name of the reference that records which commit `rev` resolved to. It uses a digest because
/// references are files, and `a`, `A` and `a/b` could clash as file names.
fn reference_for_revision(rev: Option<&str>) -> String {
    rev.map_or_else(|| DEFAULT_BRANCH.to_owned(), |rev| format!("refs/names/{}", digest(rev)))
}

fn refspec(name: &str) -> String {
    format!("+refs/{name}:{INCOMING}/{name}")
}

/// The refspec for the remote's `HEAD`. It is a pattern, because libgit2 takes a plain `HEAD` to
/// mean a branch named `HEAD` if there is one.
fn default_refspec() -> String {
    format!("+HEAD*:{INCOMING}/HEAD*")
}

fn clear_incoming(repository: &Repository) -> Result<(), git2::Error> {
    let references: Result<Vec<_>, _> =
        repository.references_glob(&format!("{INCOMING}/*"))?.collect();
    references?.iter_mut().try_for_each(Reference::delete)
}

fn commit_of(repository: &Repository, reference: &str) -> Option<Oid> {
    peel(repository, repository.refname_to_id(reference).ok()?)
}

fn commit_by_id(repository: &Repository, id: &str) -> Option<Oid> {
    let objects = repository.odb().ok()?;
    let id = objects.exists_prefix(Oid::from_str(id).ok()?, id.len()).ok()?;
    (objects.read_header(id).ok()?.1 == ObjectType::Commit).then_some(id)
}

/// Follows tags to a commit without parsing it, because libgit2 refuses a malformed author.
fn peel(repository: &Repository, id: Oid) -> Option<Oid> {
    match repository.odb().ok()?.read(id).ok()?.kind() {
        ObjectType::Commit => Some(id),
        _ => peel(repository, repository.find_tag(id).ok()?.target_id()),
    }
}
