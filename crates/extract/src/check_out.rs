//! Writes a commit's files into a folder.

use std::path::{Component, Path};
use std::{fs, io};

use crate::error::Result;
use crate::repository::{Repository, object_id};
use crate::tree::{changes, path_text};

/// Larger files are left out.
const MAX_FILE_BYTES: u64 = 256 << 20;

impl Repository {
    /// Writes the files of a commit into a new folder. A link to a file becomes a copy, and other
    /// links and submodules are left out, so nothing can lead out of the folder. The inner error is the disk's.
    pub fn check_out(&self, commit: &str, folder: &Path) -> Result<io::Result<()>> {
        let linked = self.linked_files(commit, |_| true)?;
        self.objects.with_reader(|reader| {
            let all =
                changes(reader, None, self.commit(reader, object_id(commit)?)?.tree, &|_| true)?;
            let regular = all.iter().filter_map(|it| {
                Some((path_text(&it.path).into_owned(), it.new?.id, it.new?.is_executable))
            });
            for (path, id, is_executable) in
                regular.chain(linked.iter().map(|it| (it.path.clone(), it.id, false)))
            {
                let is_inside = Path::new(&path)
                    .components()
                    .all(|it| matches!(it, Component::Normal(name) if name != ".git"));
                if is_inside
                    && let Some(bytes) = reader.read_blob_within(id, MAX_FILE_BYTES).or_else(
                        |error| match error {
                            // Mirrors often leave large files out, and few tests need one.
                            crate::Error::MissingObject(_) if !path.ends_with(".py") => Ok(None),
                            other => Err(other),
                        },
                    )?
                    && let Err(error) = write(&folder.join(path), &bytes, is_executable)
                    && !matches!(
                        error.kind(),
                        io::ErrorKind::InvalidFilename
                            | io::ErrorKind::AlreadyExists
                            | io::ErrorKind::NotADirectory
                    )
                {
                    return Ok(Err(error));
                }
            }
            Ok(fs::create_dir_all(folder))
        })
    }
}

fn write(path: &Path, bytes: &[u8], _is_executable: bool) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if _is_executable { 0o755 } else { 0o644 },
    );
    io::Write::write_all(&mut options.write(true).create_new(true).open(path)?, bytes)
}
