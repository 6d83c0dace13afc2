//! One result on disk: records, a summary, the length of the records, and a checksum.
//!
//! Nothing is compressed, because an entry is read about once and is far smaller than its clone.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use postcard::ser_flavors::Size;
use repoquarry_disk::At;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3Default;

use crate::error::Result;
use crate::files;

const FOOTER_BYTES: u64 = 16;
const BUFFER_BYTES: usize = 128 << 10;
/// Raise this when an entry is to be laid out in another way.
pub(super) const LAYOUT_VERSION: u32 = 2;

#[derive(Clone, Debug)]
pub(crate) struct Entry<S> {
    path: PathBuf,
    pub summary: S,
}

impl<S: DeserializeOwned> Entry<S> {
    pub(super) fn open(path: PathBuf) -> Option<Self> {
        let mut file = File::open(&path).ok()?;
        let footer = Footer::read(&mut file).ok()?;
        let mut hashing = Hashing::new(&path, io::sink());
        hashing.read_all((&file).take(footer.records)).ok()?;
        let mut summary = Vec::new();
        (&file).take(footer.summary).read_to_end(&mut summary).ok()?;
        files::note_use(&path);
        hashing.write_all(&summary).ok()?;
        let is_sound = hashing.checksum(footer.records) == footer.checksum;
        Some(Self { summary: is_sound.then(|| postcard::from_bytes(&summary).ok())??, path })
    }
}

impl<S> Entry<S> {
    /// The records in the order they were written, read one at a time.
    pub(crate) fn records<R: DeserializeOwned>(&self) -> Result<impl Iterator<Item = Result<R>>> {
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, self.bytes().at(&self.path)?);
        let mut buffer = Vec::new();
        let mut next = move || {
            if reader.fill_buf()?.is_empty() {
                return Ok(None);
            }
            let length = read_u64(&mut reader)?;
            buffer.clear();
            buffer.try_reserve_exact(length as usize)?;
            reader.by_ref().take(length).read_to_end(&mut buffer)?;
            let record = postcard::from_bytes(&buffer);
            // A huge record's bytes are freed now, because its reader is about to copy it too.
            buffer.clear();
            buffer.shrink_to(16 << 20);
            record.map(Some).map_err(io::Error::other)
        };
        Ok(std::iter::from_fn(move || next().at(&self.path).map_err(Into::into).transpose()))
    }

    fn bytes(&self) -> io::Result<io::Take<File>> {
        // The footer is read again, since another build may have put an equal entry in this one's place.
        let mut file = File::open(&self.path)?;
        let records = Footer::read(&mut file)?.records;
        Ok(file.take(records))
    }
}

struct Footer {
    records: u64,
    summary: u64,
    checksum: u64,
}

impl Footer {
    /// Leaves the file at its start.
    fn read(file: &mut File) -> io::Result<Self> {
        let body = file.seek(SeekFrom::End(-(FOOTER_BYTES as i64)))?;
        let (records, checksum) = (read_u64(file)?, read_u64(file)?);
        file.rewind()?;
        let summary = body.checked_sub(records).ok_or(io::ErrorKind::InvalidData)?;
        Ok(Self { records, summary, checksum })
    }
}

fn read_u64(reader: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    reader.read_exact(&mut bytes)?;
    Ok(u64::from_le_bytes(bytes))
}

/// Writes an entry, which appears in the cache only when it is finished.
pub(crate) struct Writer {
    path: PathBuf,
    file: BufWriter<Hashing<NamedTempFile>>,
}

impl Writer {
    pub(super) fn new(scratch: &Path, path: PathBuf) -> Result<Self> {
        let file = Hashing::new(&path, repoquarry_disk::temporary(scratch)?);
        Ok(Self { path, file: BufWriter::with_capacity(BUFFER_BYTES, file) })
    }

    /// Starts with the records of another entry.
    pub(crate) fn start_with<S>(&mut self, base: &Entry<S>) -> Result<()> {
        let mut records = base.bytes().at(&base.path)?;
        Ok(io::copy(&mut records, &mut self.file).map(drop).at(&self.path)?)
    }

    pub(crate) fn push(&mut self, record: &impl Serialize) -> Result<()> {
        let length = postcard::serialize_with_flavor(record, Size::default());
        let length = length.map_err(io::Error::other).at(&self.path)? as u64;
        self.file.write_all(&length.to_le_bytes()).at(&self.path)?;
        let mut file = KeepingError { file: &mut self.file, error: None };
        let written = postcard::to_io(record, &mut file).map(drop).map_err(io::Error::other);
        Ok(file.error.map_or(written, Err).at(&self.path)?)
    }

    /// The file is not synced to disk. If a power cut damages it, its checksum shows that.
    pub(crate) fn finish<S: Serialize>(self, summary: S) -> Result<Entry<S>> {
        let Self { path, file, .. } = self;
        let complete = || -> io::Result<_> {
            let mut file = file.into_inner()?;
            let records = file.inner.stream_position()?;
            file.write_all(&postcard::to_stdvec(&summary).map_err(io::Error::other)?)?;
            let footer = [records, file.checksum(records)].map(u64::to_le_bytes);
            file.inner.write_all(footer.as_flattened())?;
            Ok(file.inner.into_temp_path())
        };
        repoquarry_disk::persist(complete().at(&path)?, &path)?;
        Ok(Entry { path, summary })
    }
}

/// postcard reports any failure to write as a full buffer, which would hide a full disk.
struct KeepingError<W> {
    file: W,
    error: Option<io::Error>,
}

impl<W: Write> Write for KeepingError<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.error = self.error.take().or_else(|| self.file.write_all(bytes).err());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Hashing<W> {
    inner: W,
    hasher: Xxh3Default,
}

impl<W> Hashing<W> {
    /// The file's name is hashed too, so that a renamed entry is never taken for another.
    fn new(path: &Path, inner: W) -> Self {
        let mut hasher = Xxh3Default::new();
        hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes());
        Self { inner, hasher }
    }

    fn checksum(&self, records: u64) -> u64 {
        self.hasher.digest() ^ records
    }
}

impl Hashing<io::Sink> {
    fn read_all(&mut self, from: impl Read) -> io::Result<u64> {
        io::copy(&mut BufReader::with_capacity(BUFFER_BYTES, from), self)
    }
}

/// A checksum of a file's name and content.
pub(super) fn checksum(path: &Path) -> io::Result<u64> {
    let mut hashing = Hashing::new(path, io::sink());
    let bytes = hashing.read_all(File::open(path)?)?;
    Ok(hashing.checksum(bytes))
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
