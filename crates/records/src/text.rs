//! Opens the text formats, and reads JSON Lines in blocks.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr_iter, memmem};

use crate::block::Rows;
use crate::gzip::Gzip;
use crate::{Error, Position, Result, json};

/// The most bytes that one row of a table may take: 64 MiB.
pub const MAX_ROW_BYTES: u64 = 64 << 20;
pub(crate) const BUFFER_BYTES: usize = 1 << 16;
/// A block of text ends with the row that takes it past this size.
pub(crate) const BLOCK_BYTES: usize = 1 << 20;

/// How some files start that people mistake for tables, with the cause and the remedy.
const LOOK_ALIKES: [(&[u8], &str, &str); 2] = [
    (
        b"version https://git-lfs",
        "it is a Git LFS pointer, not the table",
        "run `git lfs pull` in its repository",
    ),
    (b"PK\x03\x04", "it is a zip archive or an Excel workbook", "unpack it, or save it as CSV"),
];

pub(crate) type Input = Box<dyn BufRead + Send>;

/// Opens a file, and reads just enough to refuse what only looks like a table.
pub(crate) fn open_checked(path: &Path, is_gzip: bool) -> Result<impl Read + Send + use<>> {
    let (mut file, mut start) = (File::open(path).map_err(Error::open(path))?, Vec::new());
    file.by_ref().take(32).read_to_end(&mut start).map_err(Error::open(path))?;
    let gzip = (&b"\x1f\x8b"[..], "it is compressed", "end its name with .gz, or unpack it");
    match LOOK_ALIKES
        .into_iter()
        .chain((!is_gzip).then_some(gzip))
        .find(|it| start.starts_with(it.0))
    {
        Some((_, cause, remedy)) => Err(Error::malformed(path, None, cause, remedy)),
        None => Ok(Cursor::new(start).chain(file)),
    }
}

pub(crate) fn open(path: &Path, is_gzip: bool) -> Result<Input> {
    let file = BufReader::with_capacity(BUFFER_BYTES, open_checked(path, is_gzip)?);
    let bytes: Box<dyn Read + Send> =
        if is_gzip { Box::new(Gzip::new(file)) } else { Box::new(file) };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, text)))
}

/// The next lines that are not blank, or `None` at the end. `lines` counts those that were read.
pub(crate) fn next_lines(path: &Path, input: &mut Input, lines: &mut u64) -> Result<Option<Rows>> {
    let mut text = Vec::with_capacity(BLOCK_BYTES + BUFFER_BYTES);
    let read = input.take(BLOCK_BYTES as u64).read_to_end(&mut text);
    if let Err(error) =
        read.and_then(|_| input.take(MAX_ROW_BYTES + 1).read_until(b'\n', &mut text))
    {
        return Err(unreadable(path, *lines + line_ends(&text) + 1, &error));
    }
    let last = (!text.is_empty() && !text.ends_with(b"\n")).then_some(text.len());
    let has_non_numbers =
        ["NaN", "Infinity"].iter().any(|it| memmem::find(&text, it.as_bytes()).is_some());
    let (mut rows, mut start) = (Vec::new(), 0);
    for end in Vec::from_iter(memchr_iter(b'\n', &text).chain(last)) {
        *lines += 1;
        if (end - start) as u64 > MAX_ROW_BYTES {
            return Err(too_long(path, Position::Line(*lines)));
        }
        if has_non_numbers {
            json::blank_non_numbers(&mut text[start..end]);
        }
        // Files joined with `cat` have a byte order mark on each part.
        let line =
            text[start..end].strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text[start..end]);
        let length = line.trim_ascii_start().len();
        rows.extend((length > 0).then_some((Position::Line(*lines), end - length..end)));
        start = end + 1;
    }
    Ok((!text.is_empty()).then_some(Rows::Json(text, rows)))
}

pub(crate) fn line_ends(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}

pub(crate) fn unreadable(path: &Path, line: u64, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::UnexpectedEof => "the gzip data is cut short".to_owned(),
        _ => error.to_string(),
    };
    Error::malformed(path, Position::Line(line), cause, "download or copy the file again")
}

pub(crate) fn not_utf8(path: &Path, position: Position) -> Error {
    Error::malformed(path, position, "the text is not valid UTF-8", "save the file as UTF-8")
}

pub(crate) fn too_long(path: &Path, position: Position) -> Error {
    let cause = format!("the row is over the limit of {} MiB", MAX_ROW_BYTES >> 20);
    Error::malformed(path, position, cause, "remove it, or look for a missing quote or line end")
}
