//! Holds the files that are read to the digests in their manifest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use repoquarry_dataset::{Manifest, Table, TableFile, TableKind, ensure_finished, sha256_file};
use repoquarry_disk::At;

use crate::{Error, Result};

/// A dataset's folder as it was when it was opened.
pub(crate) struct Checked {
    dir: PathBuf,
    pub(crate) manifest: Option<Manifest>,
    pub(crate) files: Vec<TableFile>,
    /// The SHA-256 of each table that was checked, by its path from the folder.
    pub(crate) digests: BTreeMap<String, String>,
}

impl Checked {
    pub(crate) fn open(dir: &Path) -> Result<Self> {
        let manifest = Manifest::read(dir)?;
        let files = match TableFile::all_in(dir) {
            Err(repoquarry_dataset::Error::NoTables { .. }) => Vec::new(),
            found => found?,
        };
        Ok(Self { dir: dir.to_owned(), manifest, files, digests: BTreeMap::new() })
    }

    /// The wanted tables, once each is known to be the one that the manifest lists, if there is one.
    pub(crate) fn tables(&mut self, is_wanted: impl Fn(Table) -> bool) -> Result<Vec<TableFile>> {
        let listed =
            |table| self.manifest.as_ref().map(|it| it.file(table).map(|file| &file.sha256));
        let is_there = |table| self.files.iter().any(|file| file.table == table);
        if let Some(table) = Table::all()
            .find(|&it| is_wanted(it) && listed(it).flatten().is_some() && !is_there(it))
        {
            return Err(self.changed_or(Error::NotAsListed {
                path: self.dir.join(table.path()),
                cause: "is missing",
            }));
        }
        let files = Vec::from_iter(self.files.iter().filter(|file| is_wanted(file.table)).cloned());
        let unchecked = files.par_iter().filter(|file| !self.digests.contains_key(&file.name));
        let digests = unchecked.map(|file| match listed(file.table) {
            Some(listed) => {
                ensure_digest(&file.path, listed).map(|digest| (file.name.clone(), digest))
            }
            None => Ok((file.name.clone(), sha256_file(&file.path).at(&file.path)?)),
        });
        let digests: Result<Vec<_>> = Vec::from_par_iter(digests).into_iter().collect();
        self.digests.extend(digests.map_err(|error| self.changed_or(error))?);
        Ok(files)
    }

    pub(crate) fn of_kind(&mut self, kind: TableKind) -> Result<Vec<TableFile>> {
        self.tables(|table| table.kind() == kind)
    }

    /// Fails if a build has replaced the dataset since it was opened, or has begun to.
    pub(crate) fn ensure_unchanged(&self) -> Result<()> {
        let is_same = ensure_finished(&self.dir).is_ok()
            && Manifest::read(&self.dir).ok().as_ref() == Some(&self.manifest);
        if is_same { Ok(()) } else { Err(Error::Changed { dir: self.dir.clone() }) }
    }

    /// A rebuild explains any other error.
    fn changed_or(&self, error: Error) -> Error {
        self.ensure_unchanged().err().unwrap_or(error)
    }
}

/// A file's digest, if it is the listed one.
pub(crate) fn ensure_digest(path: &Path, listed: Option<&String>) -> Result<String> {
    let cause = match listed {
        _ if !path.exists() => "is missing",
        Some(listed) if *listed == sha256_file(path).at(path)? => return Ok(listed.clone()),
        Some(_) => "is damaged, or was changed after it was written",
        None => "is not among the files that were written",
    };
    Err(Error::NotAsListed { path: path.to_owned(), cause })
}
