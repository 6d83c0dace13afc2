//! Collects rows into batches, and passes them to a thread that encodes them.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::{fs, mem};

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};
use crossbeam::channel::{Receiver, Sender, bounded};

use super::column::Column;
use super::encoder::{Sink, buffered, close};
use super::schema::{Extras, declared};
use super::{ParquetEncoder, Row, TablePart};
use crate::digest::HashingWriter;
use crate::{Error, FileEntry, Prefix, Result, SharedText, Table};

// Where a batch ends can change the file's bytes, so these two limits depend only on the rows'
// values, and not on how their memory is shared.
const BATCH_ROWS: usize = 1024;
const BATCH_BYTES: usize = 2 << 20;
/// A prefix keeps its whole file in memory. This limits that unused text in one batch.
const MAX_UNUSED_TEXT_BYTES: usize = 4 << 20;
/// Parquet counts a page's bytes in 31 bits.
const MAX_ROW_BYTES: usize = 1 << 30;

/// Encoding a batch doubles its memory, so a process encodes only one large batch at a time.
static LARGE_BATCH_LOCK: Mutex<()> = Mutex::new(());
const LARGE_BATCH_BYTES: usize = 8 << 20;

enum Message<R> {
    /// Rows and their size in bytes. The channel, if there is one, closes once they are written.
    Rows(Vec<R>, usize, Option<Sender<()>>),
    Finish,
}

type EncoderThread<R> = (Sender<Message<R>>, JoinHandle<io::Result<(Sink, TablePart)>>);

/// Writes one table on a thread of its own. The file's bytes depend only on the sequence of rows.
///
/// A writer that is dropped before [`finish`](Self::finish) leaves a file that no reader accepts.
pub struct TableWriter<R: Row> {
    table: Table,
    path: PathBuf,
    columns: Arc<[Column<R>]>,
    rows: Vec<R>,
    bytes: usize,
    unused_text_bytes: usize,
    last_text: SharedText,
    encoder: Option<EncoderThread<R>>,
}

impl<R: Row> TableWriter<R> {
    /// Creates the table's file under `folder`. `embeddings` adds their columns to commit tables.
    pub fn create(folder: &Path, table: Table, embeddings: bool) -> Result<Self> {
        Self::create_with(folder, table, Extras { embeddings, context: false })
    }

    /// Creates one part of a table at `path`, for [`join_parts`](crate::join_parts).
    pub fn create_part(path: &Path, table: Table, extras: Extras) -> Result<Self> {
        Self::start(path.to_owned(), table, extras, |path| {
            buffered(path).map(HashingWriter::counting)
        })
    }

    /// Creates a table that may have any of the optional columns.
    pub fn create_with(folder: &Path, table: Table, extras: Extras) -> Result<Self> {
        Self::start(folder.join(table.path()), table, extras, |path| {
            fs::create_dir_all(folder.join(table.kind().folder()))?;
            buffered(path).map(HashingWriter::new)
        })
    }

    fn start(
        path: PathBuf,
        table: Table,
        extras: Extras,
        open: impl FnOnce(&Path) -> io::Result<Sink>,
    ) -> Result<Self> {
        let failed = |cause| Error::write(&path, cause);
        let columns: Arc<[_]> = R::columns(table, extras)
            .ok_or_else(|| failed(io::Error::other("that table holds another kind of row")))?
            .into();
        let schema = Arc::new(Schema::new(Vec::from_iter(columns.iter().map(Column::in_memory))));
        let encoder = open(&path)
            .and_then(|sink| ParquetEncoder::new(sink, &declared(table, extras), schema.clone()))
            .map_err(failed)?;

        let (sender, receiver) = bounded(1);
        let shared = columns.clone();
        let thread = (thread::Builder::new().name("parquet".to_owned()))
            .spawn(move || encode(receiver, &shared, &schema, encoder))
            .map_err(Error::Thread)?;
        Ok(Self {
            table,
            path,
            columns,
            rows: Vec::new(),
            bytes: 0,
            unused_text_bytes: 0,
            last_text: SharedText::default(),
            encoder: Some((sender, thread)),
        })
    }

    /// Adds a row of at most 1 GiB, and waits while the queue is full.
    pub fn push(&mut self, mut row: R) -> Result<()> {
        let bytes = self.columns.iter().map(|column| column.size(&row)).sum::<usize>();
        if bytes > MAX_ROW_BYTES {
            let cause = format!("a row of {bytes} bytes is over the limit of 1 GiB");
            return Err(Error::write(&self.path, io::Error::new(ErrorKind::InvalidInput, cause)));
        }
        if let Some(prefix) = row.shared_prefix() {
            self.limit_unused_text(prefix);
        }
        self.rows.push(row);
        self.bytes += bytes;
        if self.rows.len() >= BATCH_ROWS || self.bytes >= BATCH_BYTES {
            self.send_rows()?;
        }
        Ok(())
    }

    /// Completes the file and syncs it to disk.
    pub fn finish(mut self) -> Result<FileEntry> {
        let (sink, whole) = self.complete()?;
        let entry = close(sink, &whole).map_err(|cause| Error::write(&self.path, cause))?;
        Ok(FileEntry { path: self.table.path(), ..entry })
    }

    /// Completes a file from [`create_part`](Self::create_part), without syncing it.
    pub fn finish_part(mut self) -> Result<TablePart> {
        Ok(self.complete()?.1)
    }

    fn complete(&mut self) -> Result<(Sink, TablePart)> {
        self.send_rows()?;
        self.send(Message::Finish)?;
        self.join()
    }

    /// Copies a short prefix once the batch holds too much unused text, so its file can be freed.
    fn limit_unused_text(&mut self, prefix: &mut Prefix) {
        if self.last_text.is_same(&prefix.text) {
            return;
        }
        let unused = prefix.text.len() - prefix.len();
        if self.unused_text_bytes < MAX_UNUSED_TEXT_BYTES {
            self.unused_text_bytes += unused;
            self.last_text = prefix.text.clone();
        } else if unused > prefix.len() {
            *prefix = prefix.to_string().into();
        }
    }

    fn send_rows(&mut self) -> Result<()> {
        let (rows, bytes) = (mem::take(&mut self.rows), mem::take(&mut self.bytes));
        (self.unused_text_bytes, self.last_text) = Default::default();
        // Waiting for a large batch keeps the caller from making a second one meanwhile.
        let (done, written) = (bytes >= LARGE_BATCH_BYTES).then(|| bounded(0)).unzip();
        self.send(Message::Rows(rows, bytes, done))?;
        if let Some(written) = written {
            _ = written.recv();
        }
        Ok(())
    }

    fn send(&mut self, message: Message<R>) -> Result<()> {
        match &self.encoder {
            Some((sender, _)) if sender.send(message).is_ok() => Ok(()),
            _ => self.join().map(drop),
        }
    }

    fn join(&mut self) -> Result<(Sink, TablePart)> {
        let result = match self.encoder.take() {
            Some((sender, thread)) => {
                drop(sender);
                thread.join().unwrap_or_else(|_| Err(io::Error::other("the encoder panicked")))
            }
            None => Err(io::Error::other("an earlier write failed")),
        };
        result.map_err(|cause| Error::write(&self.path, cause))
    }
}

impl<R: Row> Drop for TableWriter<R> {
    fn drop(&mut self) {
        _ = self.join();
    }
}

fn encode<R>(
    messages: Receiver<Message<R>>,
    columns: &[Column<R>],
    schema: &SchemaRef,
    mut encoder: ParquetEncoder,
) -> io::Result<(Sink, TablePart)> {
    for message in messages {
        let Message::Rows(mut rows, bytes, done) = message else { return encoder.complete() };
        let _guard = done.as_ref().map(|_| LARGE_BATCH_LOCK.lock());
        let arrays: Result<_, _> = columns.iter().map(|column| column.array(&mut rows)).collect();
        drop(rows);
        let batch = arrays.and_then(|arrays| RecordBatch::try_new(schema.clone(), arrays));
        encoder.write(&batch.map_err(io::Error::other)?, bytes)?;
    }
    Err(io::Error::other("the table was abandoned"))
}
