//! Computes the size and SHA-256 of a file, while it is written or afterwards.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use ring::digest::{Context, SHA256};

/// Passes bytes on to `inner`, and counts and hashes them.
pub(crate) struct HashingWriter<W> {
    pub(crate) inner: W,
    pub(crate) bytes: u64,
    hasher: Option<Context>,
}

impl<W> HashingWriter<W> {
    pub(crate) fn new(inner: W) -> Self {
        Self { inner, bytes: 0, hasher: Some(Context::new(&SHA256)) }
    }

    /// Makes a writer that only counts. Its digest is empty.
    pub(crate) fn counting(inner: W) -> Self {
        Self { inner, bytes: 0, hasher: None }
    }

    pub(crate) fn sha256(&self) -> String {
        self.hasher.clone().map(|hasher| hex::encode(hasher.finish())).unwrap_or_default()
    }
}

impl<W: Write> Write for HashingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.hasher.iter_mut().for_each(|hasher| hasher.update(&bytes[..written]));
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// A file's SHA-256, in hexadecimal.
pub fn sha256_file(path: impl AsRef<Path>) -> io::Result<String> {
    let mut digest = HashingWriter::new(io::sink());
    io::copy(&mut BufReader::with_capacity(1 << 16, File::open(path)?), &mut digest)?;
    Ok(digest.sha256())
}
