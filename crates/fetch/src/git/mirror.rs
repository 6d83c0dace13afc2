//! A bare copy of a remote that keeps every commit it has ever handed out.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use git2::{ErrorCode, Oid, Reference, Repository, RepositoryInitOptions};
use sha2::{Digest, Sha256};

use super::Remote;
use super::transfer::{Progress, transfer};
use crate::error::{At, Error, Result};
use crate::files::{self, is_commit_id, is_hex};
use crate::retry::with_retries;

/// Part of the folder's name, so that another layout never meets this one.
const LAYOUT_VERSION: u32 = 1;
/// The mirror's `HEAD`: the remote's default branch as last fetched.
const DEFAULT_BRANCH: &str = "refs/heads/default";
/// Where a fetch puts references. It is emptied first, so it shows only what the remote has now.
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

    /// Whether the commit with this full id is here.
    pub fn has_commit(&self, sha: &str) -> bool {
        is_commit_id(sha) && self.cached(Some(sha)).is_some()
    }

    /// The commit that `rev` named when it was last fetched. This touches no network.
    pub fn cached(&self, rev: Option<&str>) -> Option<String> {
        let rev = rev.filter(|rev| *rev != "HEAD");
        let repository = Repository::open_bare(&self.path).ok()?;
        let commit = commit_of(&repository, &record_of(rev));
        commit.or_else(|| commit_by_id(&repository, rev?)).map(|id| id.to_string())
    }

    /// Clones or updates, and returns the commit that `rev` names, or `None` if the repository is
    /// empty.
    ///
    /// `rev` is a branch, a tag, or a full or abbreviated commit id; `None` is the remote's default
    /// branch. A full id that is here already needs no network. `progress` is told how many
    /// objects have arrived, and of how many.
    pub fn fetch(
        &self,
        rev: Option<&str>,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Option<String>> {
        let rev = rev.filter(|rev| *rev != "HEAD");
        let _lock = self.lock()?;
        let repository = self.open_or_create()?;
        clear_incoming(&repository).at(&self.path)?;
        let commit = match rev {
            None => self.fetch_default(&repository, progress)?,
            Some(rev) => Some(self.fetch_revision(&repository, rev, progress)?),
        };
        if let Some(commit) = commit {
            // The first reference outlives forced pushes, so `git gc` would keep the commit too.
            for name in [format!("refs/pins/{commit}"), record_of(rev)] {
                repository.reference(&name, commit, true, "fetch").at(&self.path)?;
            }
        } else if let Ok(mut stale) = repository.find_reference(DEFAULT_BRANCH) {
            stale.delete().at(&self.path)?;
        }
        Ok(commit.map(|id| id.to_string()))
    }

    /// Deletes the copy, for when it is damaged. The next fetch clones again.
    pub fn discard(&self) -> Result<()> {
        let _lock = self.lock()?;
        self.remove()
    }

    fn fetch_default(&self, repository: &Repository, progress: Progress) -> Result<Option<Oid>> {
        self.receive(repository, &[default_refspec()], progress)?;
        if let Some(commit) = commit_of(repository, &format!("{INCOMING}/HEAD")) {
            return Ok(Some(commit));
        }
        self.receive(repository, &[refspec("heads/*")], progress)?;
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
        progress: Progress,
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
            self.receive(repository, &refspecs, progress)?;
            let arrived = |name| commit_of(repository, &format!("{INCOMING}/{name}"));
            match names.iter().find_map(arrived) {
                Some(commit) => return Ok(commit),
                None if !is_hex(rev) => return Err(missing()),
                None => {}
            }
        }
        // Other branches can dwarf the default one, so they come only when it lacks the commit.
        for refspecs in [vec![default_refspec()], vec![refspec("heads/*"), refspec("tags/*")]] {
            if commit_by_id(repository, rev).is_none() {
                self.receive(repository, &refspecs, progress)?;
            }
        }
        if is_commit_id(rev) && commit_by_id(repository, rev).is_none() {
            // Some servers still give out a commit that a forced push left behind. The others
            // refuse in many ways, which all mean that it cannot be had.
            let by_id = [format!("+{rev}:{INCOMING}/commit")];
            transfer(repository, &self.remote, &by_id, progress).map_err(|_| missing())?;
        }
        commit_by_id(repository, rev).ok_or_else(missing)
    }

    fn receive(
        &self,
        repository: &Repository,
        refspecs: &[String],
        progress: Progress,
    ) -> Result<()> {
        with_retries(|| transfer(repository, &self.remote, refspecs, progress))
    }

    fn lock(&self) -> Result<File> {
        files::lock(&self.path.with_extension("lock"))
    }

    /// Folders are made and deleted under this name, so the real one is whole or absent.
    fn scratch(&self) -> PathBuf {
        self.path.with_extension("tmp")
    }

    fn remove(&self) -> Result<()> {
        files::remove_folder(&self.scratch())?;
        if self.path.exists() {
            fs::rename(&self.path, self.scratch()).at(&self.path)?;
        }
        files::remove_folder(&self.scratch())
    }

    fn open_or_create(&self) -> Result<Repository> {
        match Repository::open_bare(&self.path) {
            Err(error) if error.code() == ErrorCode::NotFound => {}
            opened => return self.sweep().and(opened.at(&self.path)),
        }
        self.remove()?;
        let mut options = RepositoryInitOptions::new();
        options.bare(true).external_template(false).initial_head(DEFAULT_BRANCH);
        Repository::init_opts(self.scratch(), &options).at(&self.path)?;
        fs::rename(self.scratch(), &self.path).at(&self.path)?;
        Repository::open_bare(&self.path).at(&self.path)
    }

    /// Deletes what a killed fetch left. We hold the lock, so no live fetch owns these files.
    fn sweep(&self) -> Result<()> {
        for file in files::walk(&self.path)? {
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

/// The reference that remembers what `rev` named. By digest, `a`, `A` and `a/b` cannot clash.
fn record_of(rev: Option<&str>) -> String {
    rev.map_or_else(|| DEFAULT_BRANCH.to_owned(), |rev| format!("refs/names/{}", digest(rev)))
}

fn refspec(name: &str) -> String {
    format!("+refs/{name}:{INCOMING}/{name}")
}

/// A pattern, because libgit2 takes a plain `HEAD` to mean a branch of that name if there is one.
fn default_refspec() -> String {
    format!("+HEAD*:{INCOMING}/HEAD*")
}

fn clear_incoming(repository: &Repository) -> Result<(), git2::Error> {
    let references: Result<Vec<_>, _> =
        repository.references_glob(&format!("{INCOMING}/*"))?.collect();
    references?.iter_mut().try_for_each(Reference::delete)
}

fn commit_of(repository: &Repository, reference: &str) -> Option<Oid> {
    Some(repository.find_reference(reference).ok()?.peel_to_commit().ok()?.id())
}

fn commit_by_id(repository: &Repository, id: &str) -> Option<Oid> {
    Some(repository.find_commit_by_prefix(id).ok()?.id())
}
