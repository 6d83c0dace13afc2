//! Finds the objects that a repository borrows from others, also at second hand.
//!
//! A relative path in `info/alternates` starts at the folder of objects that holds that file. gix
//! starts every one at the first repository's, so it loses what a lender has borrowed in turn.

use std::path::{Path, PathBuf};
use std::{fs, io};

use gix::hash::Kind;
use gix::odb::Store;
use tempfile::TempDir;

/// Opens the store of objects at `path` with all its lenders. If gix would miss one, the store is in
/// a temporary folder that names them all itself, and that must outlive it.
pub(crate) fn open_store(path: &Path, hash: Kind) -> io::Result<(Store, Option<TempDir>)> {
    let open = |path: &Path| {
        Store::at_opts(path.into(), hash, &mut std::iter::empty(), Default::default())
    };
    let (mut folders, mut read, mut depth) = (vec![path.canonicalize()?], 0, 0);
    while let Some(borrower) = folders.get(read).cloned() {
        for lender in lenders(&borrower) {
            if read > 0 && lender.is_relative() {
                depth = lender.components().count().max(depth);
            }
            let found = borrower.join(&lender).canonicalize().ok();
            folders.extend(found.filter(|it| !folders.contains(it)));
        }
        read += 1;
    }
    if depth == 0 {
        return Ok((open(path)?, None));
    }
    // The folder lies so deep that the paths which gix gets wrong lead to nothing, inside it.
    let temporary = tempfile::tempdir()?;
    let front = temporary.path().join("_/".repeat(depth));
    let lines = Vec::from_iter(folders.iter().map(|it| it.as_os_str().as_encoded_bytes()));
    fs::create_dir_all(front.join("info"))?;
    fs::write(front.join("info/alternates"), lines.join(&b'\n'))?;
    Ok((open(&front)?, Some(temporary)))
}

fn lenders(objects: &Path) -> Vec<PathBuf> {
    let list = fs::read(objects.join("info/alternates")).unwrap_or_default();
    gix::odb::alternate::parse(&list).unwrap_or_default()
}
