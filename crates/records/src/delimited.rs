//! Reads CSV and TSV files.
//!
//! The csv crate does the parsing. This module finds the separator and the header row, which a
//! spreadsheet may put below a title, and reports damage that the csv crate would let through.

use std::cmp::Reverse;
use std::io::{self, Cursor, Read, Take};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use csv::{ByteRecord, ReaderBuilder};

use crate::Position::Line;
use crate::block::Rows;
use crate::text::{self, BLOCK_BYTES, BUFFER_BYTES, Input, MAX_ROW_BYTES, line_ends};
use crate::{Error, Result, is_same_name};

const SEPARATORS: [u8; 4] = *b",\t;|";
/// The header must be among this many rows at the start of the file.
const MAX_HEADER_ROW: usize = 20;
/// Appended to the input to detect a quote that is never closed, which the csv crate accepts. An
/// open quote takes the mark into its field, where we find it. Otherwise the mark is read as a
/// blank row and skipped.
const END_MARK: &[u8] = b"\n\x0c\x0c\x0c\x0c\n";

pub(crate) struct Delimited {
    path: PathBuf,
    input: csv::Reader<Take<Box<dyn Read + Send>>>,
    record: ByteRecord,
    header: ByteRecord,
    pub(crate) names: Arc<[String]>,
    /// Whether rows end with CRLF. The parser returns such a row before it reads the LF, so its
    /// line count is one behind.
    crlf: bool,
}

impl Delimited {
    pub(crate) fn new(path: &Path, mut rest: Input, known: &[&str]) -> Result<Self> {
        let mut head = Vec::new();
        if let Err(error) = rest.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut head) {
            return Err(text::unreadable(path, line_ends(&head) + 1, &error));
        }
        let empty = || {
            Error::malformed(
                path,
                Line(1),
                "the file is empty",
                "start it with a row that names its columns",
            )
        };
        let (separator, rows_above, header) = find_header(&head, known).ok_or_else(empty)?;
        let names = header.iter().map(|name| String::from_utf8_lossy(name).into()).collect();
        let crlf =
            head.split(|byte| *byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r"));
        // If the last row has no line end, the mark supplies one, which must be of the file's kind.
        let end = Cursor::new([if crlf { &b"\r"[..] } else { b"" }, END_MARK].concat());
        let input: Box<dyn Read + Send> = Box::new(Cursor::new(head).chain(rest).chain(end));
        let input = parser(separator).from_reader(input.take(0));
        let mut table =
            Self { path: path.to_owned(), input, record: ByteRecord::new(), header, names, crlf };
        for _ in 0..=rows_above {
            table.read_record()?;
        }
        Ok(table)
    }

    /// Reads the next row into `self.record`. Returns `false` at the end of the file.
    fn read_record(&mut self) -> Result<bool> {
        let first_line = self.input.position().line() + u64::from(self.crlf);
        self.input.get_mut().set_limit(MAX_ROW_BYTES + BUFFER_BYTES as u64);
        let found = self.input.read_byte_record(&mut self.record).map_err(|error| {
            text::unreadable(&self.path, self.input.position().line(), &into_io(error))
        })?;
        if self.input.get_ref().limit() == 0 {
            return Err(text::too_long(&self.path, Line(first_line)));
        }
        if self.record.as_slice().ends_with(END_MARK) {
            let line = self.input.position().line() - line_ends(self.record.as_slice());
            let remedy = "the file may be cut short, so copy it again, or close the quote";
            return Err(Error::malformed(
                &self.path,
                Line(line),
                "a quote is never closed",
                remedy,
            ));
        }
        Ok(found)
    }

    /// The line on which the current record starts. It is counted back from the record's end,
    /// because the position that the csv crate gives a record lies before any blank lines above it.
    fn line(&self) -> u64 {
        let counted = line_ends(self.record.as_slice()) + u64::from(!self.crlf);
        self.input.position().line().saturating_sub(counted).max(1)
    }

    /// The next rows that have data, or `None` at the end of the file.
    pub(crate) fn next_rows(&mut self) -> Result<Option<Rows>> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        while bytes < BLOCK_BYTES && self.read_record()? {
            // Files joined with `cat` repeat their header.
            if used_fields(&self.record) > 0 && self.record != self.header {
                bytes += self.record.as_slice().len() + self.record.len() * size_of::<String>();
                rows.push((self.line(), self.cells()?));
            }
        }
        Ok((!rows.is_empty()).then(|| Rows::Delimited(self.names.clone(), rows)))
    }

    /// Checks the current row.
    fn cells(&self) -> Result<Vec<String>> {
        let (record, names) = (&self.record, &self.header);
        if !(used_fields(record) <= names.len() && used_fields(names) <= record.len()) {
            let cause =
                format!("the row has {} fields, but the header has {}", record.len(), names.len());
            let remedy = "quote each field that holds a separator or a line break, and check that \
                          the file is not cut short";
            return Err(Error::malformed(&self.path, Line(self.line()), cause, remedy));
        }
        let fields: Result<Vec<_>, _> =
            record.iter().take(names.len()).map(str::from_utf8).collect();
        let mut fields = fields.map_err(|_| text::not_utf8(&self.path, Line(self.line())))?;
        // A header such as `code, docstring` shows that the file puts a space after each separator,
        // so that space is not part of a value.
        for (field, _) in fields.iter_mut().zip(names).filter(|(_, name)| name.starts_with(b" ")) {
            if field.starts_with(" \"") {
                let cause = "a space stands between a separator and a quote";
                return Err(Error::malformed(
                    &self.path,
                    Line(self.line()),
                    cause,
                    "remove such spaces",
                ));
            }
            *field = field.strip_prefix(' ').unwrap_or(field);
        }
        // A program that converts a file to CRLF also converts the line ends inside quoted fields.
        Ok(fields.into_iter().map(|field| field.replace("\r\n", "\n")).collect())
    }
}

fn parser(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(BUFFER_BYTES);
    builder
}

/// Unwraps an I/O error, so that its kind can still be read.
fn into_io(error: csv::Error) -> io::Error {
    let message = error.to_string();
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        _ => io::Error::other(message),
    }
}

/// The number of fields, without the blank ones that a spreadsheet leaves at the end.
fn used_fields(record: &ByteRecord) -> usize {
    record.len() - record.iter().rev().take_while(|field| field.trim_ascii().is_empty()).count()
}

/// The separator, the number of rows above the header, and the header. That is the first row with
/// the most `known` names or, if none has any, the first with several fields.
fn find_header(head: &[u8], known: &[&str]) -> Option<(u8, usize, ByteRecord)> {
    let candidates = SEPARATORS.into_iter().flat_map(|separator| {
        let records = parser(separator).from_reader(head).into_byte_records().map_while(Result::ok);
        records.take(MAX_HEADER_ROW).enumerate().map(move |(above, row)| (separator, above, row))
    });
    candidates.min_by_key(|(_, rows_above, row)| {
        let has =
            |name: &&&str| row.iter().any(|it| is_same_name(&String::from_utf8_lossy(it), name));
        let found = known.iter().filter(has).count();
        let is_title = found == 0 && !known.is_empty() && used_fields(row) < 2;
        (Reverse(found), is_title, *rows_above, Reverse(row.len()))
    })
}
