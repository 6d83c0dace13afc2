//! The files that scoring writes. Each appears whole or not at all, and replaces only its own kind.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use repoquarry_disk::{At, create_parent, persist, temporary};
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// This much of a file tells its kind.
const START_BYTES: u64 = 1 << 16;

/// A file that is being written under another name.
pub(crate) struct Output<'a> {
    path: &'a Path,
    /// Where it goes, behind any links, or `None` for a pipe or a device.
    pub destination: Option<PathBuf>,
    draft: NamedTempFile,
}

impl<'a> Output<'a> {
    /// `is_earlier_one` judges the start of a file that is there already.
    pub(crate) fn create(
        path: &'a Path,
        flag: &str,
        is_earlier_one: fn(&str) -> bool,
    ) -> Result<Self> {
        let is_file = path.is_file();
        if path.exists() && !is_file && !path.is_dir() {
            return Ok(Self { path, destination: None, draft: NamedTempFile::new().at(path)? });
        }
        let mut start = Vec::new();
        if is_file {
            File::open(path)
                .and_then(|file| file.take(START_BYTES).read_to_end(&mut start))
                .at(path)?;
        }
        if path.is_dir() || !start.is_empty() && !is_earlier_one(&String::from_utf8_lossy(&start)) {
            return Err(Error::Usage(format!(
                "{} is there already, and {flag} did not write it; give {flag} the name of a new file",
                path.display()
            )));
        }
        let folder = create_parent(path)?.canonicalize().at(path)?;
        let destination = path
            .canonicalize()
            .unwrap_or_else(|_| folder.join(path.file_name().unwrap_or_default()));
        let draft = temporary(destination.parent().unwrap_or(&folder))?;
        Ok(Self { path, destination: Some(destination), draft })
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.draft.as_file().write_all(bytes).at(self.path)?)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        Ok(match &self.destination {
            Some(destination) => {
                self.draft.as_file().sync_all().at(self.path)?;
                persist(self.draft.into_temp_path(), destination)
            }
            None => {
                self.draft.rewind().at(self.path)?;
                io::copy(&mut self.draft, &mut File::create(self.path).at(self.path)?)
                    .map(drop)
                    .at(self.path)
            }
        }?)
    }
}
