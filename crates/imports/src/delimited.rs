//! Reads CSV and TSV as programs and spreadsheets write them.

use std::io::{self, Cursor, Read, Take};
use std::path::{Path, PathBuf};

use csv::{ByteRecord, ReaderBuilder};

use crate::columns::PerField;
use crate::error::{Error, Result};
use crate::rows::Reader;
use crate::text::{self, BUFFER_BYTES, MAX_ROW_BYTES, Text, line_ends};
use crate::{Columns, Row};

const SEPARATORS: [u8; 4] = *b",\t;|";
/// How many rows may be the header or stand above it.
const HEADER_ROWS: usize = 20;
/// Follows the file. The csv crate forgives a quote that is never closed; such a quote swallows
/// this mark, which gives it away. Otherwise the mark is a blank row.
const END_MARK: &[u8] = b"\n\x0c\x0c\x0c\x0c\n";

pub(crate) struct Delimited {
    path: PathBuf,
    input: csv::Reader<Take<Box<dyn Read + Send>>>,
    record: ByteRecord,
    header: Header,
    /// Whether rows end with CRLF, whose LF the parser has yet to count when it gives a row.
    crlf: bool,
}

struct Header {
    separator: u8,
    /// The rows above it.
    skip: usize,
    names: ByteRecord,
    places: PerField<Option<usize>>,
}

impl Delimited {
    pub(crate) fn new(path: &Path, Text { head, rest }: Text, columns: &Columns) -> Result<Self> {
        let header = find_header(path, &head, columns)?;
        let crlf =
            head.split(|byte| *byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r"));
        // The mark also ends a last row that has no line end, in the way that the other rows end.
        let end = Cursor::new([if crlf { &b"\r"[..] } else { b"" }, END_MARK].concat());
        let input: Box<dyn Read + Send> = Box::new(Cursor::new(head).chain(rest).chain(end));
        let input = parser(header.separator).from_reader(input.take(0));
        let mut table =
            Self { path: path.to_owned(), input, record: ByteRecord::new(), header, crlf };
        for _ in 0..=table.header.skip {
            table.read_record()?;
        }
        Ok(table)
    }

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

    /// The line on which the last record starts. Its own position would not count blank lines.
    fn line(&self) -> u64 {
        let counted = line_ends(self.record.as_slice()) + u64::from(!self.crlf);
        self.input.position().line().saturating_sub(counted).max(1)
    }

    fn row(&self) -> Result<Row> {
        let (record, Header { names, places, .. }) = (&self.record, &self.header);
        if !(width(record) <= names.len() && width(names) <= record.len()) {
            let cause =
                format!("the row has {} fields, but the header has {}", record.len(), names.len());
            let remedy = "quote each field that holds a separator or a line break, and check that \
                          the file is not cut short";
            return Err(Error::malformed(&self.path, self.line(), cause, remedy));
        }
        let fields: Result<Vec<_>, _> = record.iter().map(str::from_utf8).collect();
        let mut fields = fields.map_err(|_| text::not_utf8(&self.path, self.line()))?;
        // Where the header has a space after the separator, that space is no part of a value.
        for (field, _) in fields.iter_mut().zip(names).filter(|(_, name)| name.starts_with(b" ")) {
            if field.starts_with(" \"") {
                let cause = "a space stands between a separator and a quote";
                return Err(Error::malformed(&self.path, self.line(), cause, "remove such spaces"));
            }
            *field = field.strip_prefix(' ').unwrap_or(field);
        }
        // What turns a file's line ends to CRLF also turns those inside its quotes.
        let cell = |place: Option<usize>| {
            Some(fields.get(place?)?.replace("\r\n", "\n")).filter(|cell| !cell.is_empty())
        };
        Ok(Row::from_cells(places.map(cell)))
    }
}

impl Reader for Delimited {
    fn next_row(&mut self) -> Result<Option<Row>> {
        while self.read_record()? {
            // Files joined with `cat` repeat their header.
            if width(&self.record) > 0 && self.record != self.header.names {
                return self.row().map(Some);
            }
        }
        Ok(None)
    }
}

fn parser(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(BUFFER_BYTES);
    builder
}

fn into_io(error: csv::Error) -> io::Error {
    let message = error.to_string();
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        _ => io::Error::other(message),
    }
}

/// The number of fields, without the blank ones that a spreadsheet leaves at the end.
fn width(record: &ByteRecord) -> usize {
    record.len() - record.iter().rev().take_while(|field| field.trim_ascii().is_empty()).count()
}

/// The first row, under any separator, that names the columns. Failing that, the error is about
/// the row that looks most like a header.
fn find_header(path: &Path, head: &[u8], columns: &Columns) -> Result<Header> {
    let mut candidates = Vec::new();
    for separator in SEPARATORS {
        let records = parser(separator).from_reader(head).into_byte_records().map_while(Result::ok);
        candidates.extend(records.take(HEADER_ROWS).enumerate().map(|row| (separator, row)));
    }
    candidates.sort_by_key(|(_, (skip, _))| *skip);

    let remedy = "start it with a row that names its columns";
    let mut closest = (None, Error::malformed(path, 1, "the file is empty", remedy));
    for (separator, (skip, names)) in candidates {
        let texts: Vec<String> =
            names.iter().map(|name| String::from_utf8_lossy(name).into()).collect();
        let error = match columns.locate(path, &texts) {
            Ok(places) => return Ok(Header { separator, skip, names, places }),
            Err(error) => error,
        };
        let known = texts.iter().filter(|name| columns.ranks(name).iter().any(Option::is_some));
        let likeness = Some((known.count(), width(&names) > 1));
        if likeness > closest.0 {
            closest = (likeness, error);
        }
    }
    Err(closest.1)
}
