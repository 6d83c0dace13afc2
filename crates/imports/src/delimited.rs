//! Reads CSV and TSV files.
//!
//! The csv crate does the parsing. This module finds the separator and the header row, which a
//! spreadsheet may put below a title, and reports damage that the csv crate would let through.

use std::cmp::Reverse;
use std::io::{self, Cursor, Read, Take};
use std::path::{Path, PathBuf};

use csv::{ByteRecord, ReaderBuilder};

use crate::columns::PerField;
use crate::error::{Error, Result};
use crate::rows::Reader;
use crate::text::{self, BUFFER_BYTES, MAX_ROW_BYTES, Text, line_ends};
use crate::{Columns, Row};

const SEPARATORS: [u8; 4] = *b",\t;|";
/// The header must be among this many rows at the start of the file.
const MAX_HEADER_ROW: usize = 20;
/// Appended to the input to detect a quote that is never closed, which the csv crate accepts. An
/// open quote takes the mark into its field, where we find it. Otherwise the mark is read as a
/// blank row and skipped.
const END_MARK: &[u8] = b"\n\x0c\x0c\x0c\x0c\n";

/// Recognises a header by its names. It returns what it found in them, or else an error and how
/// many of the names it knows.
pub(crate) type HeaderTest<'a, T> = &'a dyn Fn(&[String]) -> Result<T, (Error, usize)>;

/// `T` is what the header's test found.
pub(crate) struct Delimited<T = PerField<Option<usize>>> {
    path: PathBuf,
    input: csv::Reader<Take<Box<dyn Read + Send>>>,
    record: ByteRecord,
    pub(crate) header: Header<T>,
    /// Whether rows end with CRLF. The parser returns such a row before it reads the LF, so its
    /// line count is one behind.
    crlf: bool,
}

pub(crate) struct Header<T> {
    separator: u8,
    /// How many rows come before the header.
    rows_above: usize,
    names: ByteRecord,
    pub(crate) columns: T,
}

impl Delimited {
    pub(crate) fn new(path: &Path, text: Text, columns: &Columns) -> Result<Self> {
        Self::with_header(path, text, &|names| {
            let known = names.iter().filter(|name| columns.ranks(name).iter().any(Option::is_some));
            columns.locate(path, names).map_err(|error| (error, known.count()))
        })
    }
}

impl<T> Delimited<T> {
    pub(crate) fn with_header(
        path: &Path,
        Text { head, rest }: Text,
        test: HeaderTest<'_, T>,
    ) -> Result<Self> {
        let header = find_header(path, &head, test)?;
        let crlf =
            head.split(|byte| *byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r"));
        // If the last row has no line end, the mark supplies one, which must be of the file's kind.
        let end = Cursor::new([if crlf { &b"\r"[..] } else { b"" }, END_MARK].concat());
        let input: Box<dyn Read + Send> = Box::new(Cursor::new(head).chain(rest).chain(end));
        let input = parser(header.separator).from_reader(input.take(0));
        let mut table =
            Self { path: path.to_owned(), input, record: ByteRecord::new(), header, crlf };
        for _ in 0..=table.header.rows_above {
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
            return Err(text::too_long(&self.path, first_line));
        }
        if self.record.as_slice().ends_with(END_MARK) {
            let line = self.input.position().line() - line_ends(self.record.as_slice());
            let remedy = "the file may be cut short, so copy it again, or close the quote";
            return Err(Error::malformed(&self.path, line, "a quote is never closed", remedy));
        }
        Ok(found)
    }

    /// The line on which the current record starts. It is counted back from the record's end,
    /// because the position that the csv crate gives a record lies before any blank lines above it.
    pub(crate) fn line(&self) -> u64 {
        let counted = line_ends(self.record.as_slice()) + u64::from(!self.crlf);
        self.input.position().line().saturating_sub(counted).max(1)
    }

    /// Moves to the next row that has data. Returns `false` at the end of the file.
    pub(crate) fn advance(&mut self) -> Result<bool> {
        while self.read_record()? {
            // Files joined with `cat` repeat their header.
            if used_fields(&self.record) > 0 && self.record != self.header.names {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Checks the current row, and returns a function from a column's index to its cell.
    pub(crate) fn cells(&self) -> Result<impl Fn(usize) -> Option<String>> {
        let (record, names) = (&self.record, &self.header.names);
        if !(used_fields(record) <= names.len() && used_fields(names) <= record.len()) {
            let cause =
                format!("the row has {} fields, but the header has {}", record.len(), names.len());
            let remedy = "quote each field that holds a separator or a line break, and check that \
                          the file is not cut short";
            return Err(Error::malformed(&self.path, self.line(), cause, remedy));
        }
        let fields: Result<Vec<_>, _> =
            record.iter().take(names.len()).map(str::from_utf8).collect();
        let mut fields = fields.map_err(|_| text::not_utf8(&self.path, self.line()))?;
        // A header such as `code, docstring` shows that the file puts a space after each separator,
        // so that space is not part of a value.
        for (field, _) in fields.iter_mut().zip(names).filter(|(_, name)| name.starts_with(b" ")) {
            if field.starts_with(" \"") {
                let cause = "a space stands between a separator and a quote";
                return Err(Error::malformed(&self.path, self.line(), cause, "remove such spaces"));
            }
            *field = field.strip_prefix(' ').unwrap_or(field);
        }
        // A program that converts a file to CRLF also converts the line ends inside quoted fields.
        Ok(move |index: usize| {
            Some(fields.get(index)?.replace("\r\n", "\n")).filter(|cell| !cell.is_empty())
        })
    }
}

impl Reader for Delimited {
    fn next_row(&mut self) -> Result<Option<Row>> {
        if !self.advance()? {
            return Ok(None);
        }
        let cell = self.cells()?;
        Ok(Some(Row::from_cells(self.header.columns.map(|index| cell(index?)))))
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

/// Finds the first row that, split at one of the separators, passes the test. If there
/// is none, the error describes the row that most resembles a header.
fn find_header<T>(path: &Path, head: &[u8], test: HeaderTest<'_, T>) -> Result<Header<T>> {
    let mut candidates = Vec::new();
    for separator in SEPARATORS {
        let records = parser(separator).from_reader(head).into_byte_records().map_while(Result::ok);
        candidates.extend(records.take(MAX_HEADER_ROW).enumerate().map(|row| (separator, row)));
    }
    candidates.sort_by_key(|(_, (rows_above, names))| (*rows_above, Reverse(names.len())));

    let remedy = "start it with a row that names its columns";
    let mut best_error = (None, Error::malformed(path, 1, "the file is empty", remedy));
    for (separator, (rows_above, names)) in candidates {
        let texts: Vec<String> =
            names.iter().map(|name| String::from_utf8_lossy(name).into()).collect();
        let (error, known) = match test(&texts) {
            Ok(columns) => return Ok(Header { separator, rows_above, names, columns }),
            Err(refusal) => refusal,
        };
        let resemblance = Some((known, used_fields(&names) > 1));
        if resemblance > best_error.0 {
            best_error = (resemblance, error);
        }
    }
    Err(best_error.1)
}
