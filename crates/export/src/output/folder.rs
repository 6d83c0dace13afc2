//! Writes an export in a staging folder and then moves it into place, without touching any file
//! that an earlier export did not write.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use repoquarry_dataset::sha256_file;
use tempfile::TempDir;

use super::harness;
use crate::input::SUITES;
use crate::{Error, Format, Manifest, Result, Settings, Source};

pub(crate) struct Folder {
    out: PathBuf,
    /// The files that this export may write, with the manifest last.
    planned: Vec<String>,
    /// Holds the staging folder, and the earlier export's files once they are replaced.
    scratch: TempDir,
    staging: PathBuf,
}

impl Folder {
    pub(crate) const CARD: &str = "README.md";

    /// Fails at once if a file is in the way, so that no work is wasted.
    pub(crate) fn prepare(out: &Path, suites: &[&str], settings: &Settings) -> Result<Self> {
        let planned = file_names(suites, &[settings.format], settings.from);
        replaceable_files(out, &planned)?;
        // A rename cannot cross file systems, so the staging folder is as near to `out` as can be.
        let nearest = out.ancestors().find(|it| it.is_dir()).unwrap_or(Path::new("."));
        let failed = Error::writing(out);
        let scratch =
            tempfile::Builder::new().prefix(".export-").tempdir_in(nearest).map_err(failed)?;
        let staging = scratch.path().join("new");
        fs::create_dir(&staging).map_err(failed)?;
        Ok(Self { out: out.to_owned(), planned, scratch, staging })
    }

    /// Where the export's files are written.
    pub(crate) fn staging(&self) -> &Path {
        &self.staging
    }

    /// Writes a small file, and returns its name and its SHA-256.
    pub(crate) fn write(&self, name: &str, text: &str) -> Result<(String, String)> {
        let path = self.staging.join(name);
        let written = create_parent(&path).and_then(|()| fs::write(&path, text));
        written.map_err(Error::writing(&self.out))?;
        self.digest(name)
    }

    /// The SHA-256 of each file that has been written so far.
    pub(crate) fn digests(&self) -> Result<BTreeMap<String, String>> {
        Vec::from_iter(self.staged()).into_par_iter().map(|name| self.digest(name)).collect()
    }

    /// Puts the export in the place of the earlier one. If a step fails, the others are undone.
    pub(crate) fn publish(self) -> Result<()> {
        let mut moves = Vec::new();
        if self.out.exists() {
            // The old manifest goes first and the new one comes last, so that a folder with a
            // manifest is always a whole export.
            for name in replaceable_files(&self.out, &self.planned)?.iter().rev() {
                moves.push((self.out.join(name), self.scratch.path().join("old").join(name)));
            }
            moves.extend(self.staged().map(|name| (self.staging.join(name), self.out.join(name))));
        } else {
            moves.push((self.staging.clone(), self.out.clone()));
        }
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(cause) = create_parent(to).and_then(|()| fs::rename(from, to)) {
                for (from, to) in moves[..done].iter().rev() {
                    _ = fs::rename(to, from);
                }
                return Err(Error::writing(&self.out)(cause));
            }
        }
        Ok(())
    }

    fn staged(&self) -> impl Iterator<Item = &str> {
        self.planned.iter().map(String::as_str).filter(|name| self.staging.join(name).exists())
    }

    fn digest(&self, name: &str) -> Result<(String, String)> {
        let path = self.staging.join(name);
        Ok((name.to_owned(), sha256_file(&path).map_err(Error::reading(&path))?))
    }
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// The files that an export of these suites can have, with the manifest last.
fn file_names(suites: &[&str], formats: &[Format], source: Source) -> Vec<String> {
    let mut names = Vec::new();
    for format in formats {
        names.extend(suites.iter().map(|suite| format.file_of(suite)));
    }
    if source != Source::Docstrings {
        names.extend(harness::file_names(suites));
    }
    names.extend([Folder::CARD, Manifest::FILE].map(str::to_owned));
    names
}

/// The files in `out` that an earlier export wrote and that nobody has changed since. It is an
/// error if any other file has one of the `planned` names.
fn replaceable_files(out: &Path, planned: &[String]) -> Result<Vec<String>> {
    let in_the_way = |path: &Path| Error::InTheWay { path: path.to_owned() };
    for folder in [out, &out.join(harness::FOLDER)] {
        if folder.symlink_metadata().is_ok() && !folder.is_dir() {
            return Err(in_the_way(folder));
        }
    }
    let earlier = match Manifest::read(out) {
        Err(Error::Malformed { path, .. }) => return Err(in_the_way(&path)),
        read => read?,
    };
    let mut replaceable = Vec::new();
    // Only the names that an export can have are tried, whatever paths the manifest lists.
    for name in file_names(&SUITES, &Format::ALL, Source::Qna) {
        let path = out.join(&name);
        let Ok(metadata) = path.symlink_metadata() else { continue };
        let is_unchanged = |listed: &String| sha256_file(&path).is_ok_and(|found| found == *listed);
        let is_listed = |earlier: &Manifest| {
            name == Manifest::FILE || earlier.files.get(&name).is_some_and(is_unchanged)
        };
        if metadata.is_file() && earlier.as_ref().is_some_and(is_listed) {
            replaceable.push(name);
        } else if planned.contains(&name) {
            return Err(in_the_way(&path));
        }
    }
    Ok(replaceable)
}
