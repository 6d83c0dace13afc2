//! The seal: a comment at the end of our card and report, which holds digests of their text and of
//! the manifest. It shows that a page is ours, and whether someone has edited it.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use repoquarry_disk::{At, Result};
use sha2::{Digest, Sha256};

const START: &str = "\n<!-- repoquarry seal v1 manifest=";

/// What stands where the card or the report goes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Page {
    Absent,
    Foreign,
    /// Ours, with changes that someone else made.
    Edited,
    /// As we wrote it, for the manifest with this digest.
    Intact {
        manifest: String,
    },
}

impl Page {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        match path.symlink_metadata() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Self::Absent),
            Err(cause) => Err(cause).at(path),
            Ok(_) if !path.is_file() => Ok(Self::Foreign),
            Ok(_) => Ok(Self::of(&String::from_utf8_lossy(&fs::read(path).at(path)?))),
        }
    }

    fn of(contents: &str) -> Self {
        let Some((text, rest)) = contents.rsplit_once(START) else { return Self::Foreign };
        match rest.split_once(' ') {
            Some((manifest, _)) if contents[text.len()..] == trailer(text, manifest) => {
                Self::Intact { manifest: manifest.to_owned() }
            }
            _ => Self::Edited,
        }
    }
}

/// The text, with the seal that binds it to a manifest.
pub(crate) fn sealed(text: &str, manifest_json: &str) -> String {
    text.to_owned() + &trailer(text, &digest(manifest_json.as_bytes()))
}

fn trailer(text: &str, manifest: &str) -> String {
    format!("{START}{manifest} text={} -->\n", digest(text.as_bytes()))
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
