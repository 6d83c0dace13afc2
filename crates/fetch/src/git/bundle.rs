//! Unpacks a git bundle: one file that holds references and a pack, as `git bundle create` writes it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use git2::{Oid, Repository};
use repoquarry_disk::At;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::files;

const MAX_HEADER_BYTES: u64 = 64 << 20;

/// The file in an unpacked bundle that holds the digest of all the others.
const SEAL: &str = "digest";

/// If `file` is a git bundle, unpacks it as a bare repository in the folder `clones`, unless it is
/// there already and whole, and returns that repository's path.
pub fn unbundle(file: &Path, clones: &Path) -> Result<Option<PathBuf>> {
    let Some(mut input) =
        file.is_file().then(|| File::open(file).ok()).flatten().map(BufReader::new)
    else {
        return Ok(None);
    };
    let is_bundle = |start: &[u8]| {
        start.starts_with(b"# v2 git bundle\n") || start.starts_with(b"# v3 git bundle\n")
    };
    if !input.fill_buf().is_ok_and(is_bundle) {
        return Ok(None);
    }
    let lines = input.by_ref().take(MAX_HEADER_BYTES).split(b'\n').map_while(io::Result::ok);
    let lines = lines.take_while(|line| !line.is_empty());
    let header = Vec::from_iter(lines.map(|line| String::from_utf8_lossy(&line).into_owned()));
    if header.iter().any(|line| line.starts_with('-')) {
        let remedy = "make it with `git bundle create FILE --all`";
        return Err(Error::failed(
            file.display(),
            "the bundle holds only part of a history",
            remedy,
        ));
    }

    // The references decide everything that can be read from a bundle.
    let path =
        clones.join(format!("bundle-{:.32}", hex::encode(Sha256::digest(header.join("\n")))));
    let is_whole =
        || fs::read(path.join(SEAL)).is_ok_and(|seal| digest_of(&path).is_ok_and(|it| it == seal));
    if !is_whole() {
        fs::create_dir_all(clones).at(clones)?;
        let folder = tempfile::tempdir_in(clones).at(clones)?;
        let remedy = "check it with `git bundle verify`, or clone it with git and give that path";
        unpack(&header, &mut input, folder.path())
            .map_err(|cause| Error::failed(file.display(), cause, remedy))?;
        fs::write(folder.path().join(SEAL), digest_of(folder.path())?).at(clones)?;
        // Another build may have been quicker.
        let _lock = files::lock(&path.with_extension("lock"), "an unpacked bundle", &())?;
        if !is_whole() {
            files::remove_folder(&path)?;
            fs::rename(folder.path(), &path).at(&path)?;
        }
    }
    Ok(Some(path))
}

fn digest_of(folder: &Path) -> Result<Vec<u8>> {
    let (mut paths, mut digest) = (repoquarry_disk::files_in(folder)?, Sha256::new());
    paths.sort();
    for path in paths.iter().filter(|path| !path.ends_with(SEAL)) {
        let mut file = BufReader::new(File::open(path).at(path)?);
        while let block @ [_, ..] = file.fill_buf().at(path)? {
            digest.update(block);
            let length = block.len();
            file.consume(length);
        }
    }
    Ok(digest.finalize().to_vec())
}

fn unpack(
    header: &[String],
    pack: &mut impl Read,
    folder: &Path,
) -> Result<(), Box<dyn std::error::Error>> {
    let repository = Repository::init_bare(folder)?;
    let objects = repository.odb()?;
    let mut writer = objects.packwriter()?;
    io::copy(pack, &mut writer)?;
    writer.commit()?;

    let references = header.iter().filter(|line| !line.starts_with(['#', '@']));
    let references = Vec::from_iter(references.filter_map(|line| line.split_once(' ')));
    for (id, name) in references.iter().filter(|(_, name)| name.starts_with("refs/")) {
        repository.reference(name, Oid::from_str(id)?, true, "")?;
    }
    let named = |wanted| references.iter().find(|(_, name)| *name == wanted);
    let head = ["HEAD", "refs/heads/main", "refs/heads/master"].into_iter().find_map(named);
    let (head, _) = head.or(references.first()).ok_or("it names no branch")?;
    Ok(repository.set_head_detached(Oid::from_str(head)?)?)
}
