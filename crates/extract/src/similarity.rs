//! Measures how alike two files are exactly as git does, so that renames and their percentages match
//! git's.
//!
//! A file is cut into *spans*, which end at a line end or after 64 bytes. Each span is hashed into a
//! bucket, and the score is the number of bytes that two files have in the same buckets.

use std::borrow::Cow;
use std::cell::OnceCell;

use gix::objs::Kind;
use memchr::memchr_iter;

use crate::diff::is_binary;
use crate::error::Result;
use crate::objects::Reader;
use crate::tree::Blob;

/// The score of equal files.
pub(crate) const IDENTICAL: u64 = 60_000;
const SPAN_BYTES: usize = 64;
/// This is git's number. Different spans often share a bucket, so another number would give other
/// percentages.
const BUCKETS: u32 = 107_927;

/// A file that may be compared. It is read only once another of about its size has been found.
pub(crate) struct Spans {
    blob: Blob,
    size: u64,
    /// The number of bytes that it has in each bucket, sorted by bucket.
    buckets: OnceCell<Vec<(u32, u32)>>,
}

impl Spans {
    /// A file over `max_bytes` counts as empty, and so resembles no other file.
    pub(crate) fn new(reader: &Reader, blob: Blob, max_bytes: u64) -> Result<Self> {
        let size = Some(reader.size(blob.id)?).filter(|it| *it <= max_bytes).unwrap_or(0);
        Ok(Self { blob, size, buckets: OnceCell::new() })
    }

    fn buckets(&self, reader: &Reader) -> Result<&[(u32, u32)]> {
        if let Some(known) = self.buckets.get() {
            return Ok(known);
        }
        let data = reader.read(self.blob.id, Kind::Blob)?;
        Ok(self.buckets.get_or_init(|| Self::buckets_of(&data)))
    }

    fn buckets_of(data: &[u8]) -> Vec<(u32, u32)> {
        let mut buckets = Vec::with_capacity(data.len() / 32);
        let (is_text, mut start) = (!is_binary(data), 0);
        for end in memchr_iter(b'\n', data).map(|at| at + 1).chain([data.len()]) {
            let line = match &data[start..end] {
                [text @ .., b'\r', b'\n'] if is_text => Cow::Owned([text, b"\n"].concat()),
                line => Cow::Borrowed(line),
            };
            buckets.extend(line.chunks(SPAN_BYTES).map(|span| (bucket(span), span.len() as u32)));
            start = end;
        }
        buckets.sort_unstable_by_key(|(bucket, _)| *bucket);
        buckets.dedup_by(|next, first| {
            first.1 = first.1.saturating_add(if next.0 == first.0 { next.1 } else { 0 });
            next.0 == first.0
        });
        buckets
    }

    /// The share of the larger file that both files hold, from 0 to `IDENTICAL`. It is 0 if one
    /// file is more than twice the size of the other.
    pub(crate) fn score(&self, other: &Self, reader: &Reader) -> Result<u64> {
        let larger = self.size.max(other.size);
        if larger == 0 || self.size.min(other.size) * 2 < larger {
            return Ok(0);
        }
        let buckets = [self.buckets(reader)?, other.buckets(reader)?];
        let (mut mine, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (buckets[0].get(mine), buckets[1].get(theirs)) {
            shared += if a.0 == b.0 { u64::from(a.1.min(b.1)) } else { 0 };
            mine += usize::from(a.0 <= b.0);
            theirs += usize::from(b.0 <= a.0);
        }
        Ok(shared * IDENTICAL / larger)
    }
}

/// This is git's hash: rotate 64 bits left by seven, and add the byte to the low half without a carry.
fn bucket(span: &[u8]) -> u32 {
    let mut hash = 0_u64;
    for &byte in span {
        let turned = hash.rotate_left(7);
        hash = turned.wrapping_add(byte.into());
        if (hash as u32) < u32::from(byte) {
            std::hint::cold_path();
            hash = hash.wrapping_sub(1 << 32);
        }
    }
    let (low, high) = (hash as u32, (hash >> 32) as u32);
    low.wrapping_add(high.wrapping_mul(97)) % BUCKETS
}
