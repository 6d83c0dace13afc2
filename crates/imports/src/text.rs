//! Opens the text formats, JSON Lines and CSV. All that this crate knows about gzip, encodings and
//! byte order marks is here, with the errors that both formats share.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::error::{Error, Result};
use crate::gzip::Gzip;

/// The most bytes that one row of a table may take: 64 MiB.
pub const MAX_ROW_BYTES: u64 = 64 << 20;

pub(crate) const BUFFER_BYTES: usize = 1 << 16;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The decompressed bytes of a text file: `head` followed by `rest`.
pub(crate) struct Text {
    /// The first [`BUFFER_BYTES`], read ahead so that a reader can look for the header.
    pub(crate) head: Vec<u8>,
    pub(crate) rest: Box<dyn Read + Send>,
}

/// Opens a file as UTF-8 text. UTF-16, and gzip in a file whose name lacks `.gz`, get errors of
/// their own here, because parsing them would fail with a misleading message.
pub(crate) fn open(path: &Path, file: File, gzip: bool) -> Result<Text> {
    let mut rest: Box<dyn Read + Send> = if gzip {
        Box::new(Gzip::new(BufReader::with_capacity(BUFFER_BYTES, file)))
    } else {
        Box::new(file)
    };
    let mut head = Vec::new();
    if let Err(error) = rest.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut head) {
        return Err(unreadable(path, line_ends(&head) + 1, &error));
    }
    if is_utf16(&head) {
        return Err(Error::malformed(path, 1, "the text is UTF-16", "save the file as UTF-8"));
    }
    if head.starts_with(&GZIP_MAGIC) {
        let remedy = "end its name with .gz, or unpack it";
        return Err(Error::malformed(path, None, "it is compressed", remedy));
    }
    Ok(Text { head, rest })
}

fn is_utf16(head: &[u8]) -> bool {
    match Encoding::for_bom(head) {
        Some((encoding, _)) => encoding != UTF_8,
        // Without a byte order mark, UTF-16 shows as a zero byte beside each ASCII character.
        None => matches!(head, [0, 1..=255, 0, ..] | [1..=255, 0, _, 0, ..]),
    }
}

/// Skips a byte order mark, for JSON Lines. The csv crate skips one itself.
pub(crate) fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

pub(crate) fn line_ends(bytes: &[u8]) -> u64 {
    bytes.iter().filter(|byte| **byte == b'\n').count() as u64
}

pub(crate) fn unreadable(path: &Path, line: u64, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::UnexpectedEof => "the gzip data is cut short".to_owned(),
        _ => error.to_string(),
    };
    Error::malformed(path, line, cause, "download or copy the file again")
}

pub(crate) fn not_utf8(path: &Path, line: u64) -> Error {
    Error::malformed(path, line, "the text is not valid UTF-8", "save the file as UTF-8")
}

pub(crate) fn too_long(path: &Path, line: u64) -> Error {
    let cause = format!("the row is over the limit of {} MiB", MAX_ROW_BYTES >> 20);
    Error::malformed(path, line, cause, "remove it, or look for a missing quote or line end")
}
