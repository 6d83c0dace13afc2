//! Measures how alike two files are exactly as git does, so that renames and their percentages match
//! git's.
//!
//! A file is cut into *spans*, which end at a line end or after 64 bytes. Each span is hashed into a
//! bucket, and the score is the number of bytes that two files have in the same buckets.

use std::borrow::Cow;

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

/// The number of bytes that a file has in each bucket, sorted by bucket.
#[derive(Default)]
pub(crate) struct Spans {
    size: u64,
    buckets: Vec<(u32, u32)>,
}

impl Spans {
    /// Reads a file's spans. A file over `max_bytes` gets none, and so resembles no other file.
    pub(crate) fn read(reader: &Reader, blob: Blob, max_bytes: u64) -> Result<Self> {
        if reader.size(blob.id)? > max_bytes {
            return Ok(Self::default());
        }
        Ok(Self::of(&reader.read(blob.id, Kind::Blob)?))
    }

    fn of(data: &[u8]) -> Self {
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
        Self { size: data.len() as u64, buckets }
    }

    /// The share of the larger file that both files hold, from 0 to `IDENTICAL`. It is 0 if one
    /// file is more than twice the size of the other.
    pub(crate) fn score(&self, other: &Self) -> u64 {
        let larger = self.size.max(other.size);
        if larger == 0 || self.size.min(other.size) * 2 < larger {
            return 0;
        }
        let (mut mine, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.buckets.get(mine), other.buckets.get(theirs)) {
            shared += if a.0 == b.0 { u64::from(a.1.min(b.1)) } else { 0 };
            mine += usize::from(a.0 <= b.0);
            theirs += usize::from(b.0 <= a.0);
        }
        shared * IDENTICAL / larger
    }
}

/// This is git's hash: rotate 64 bits left by seven, and add the byte to the low half without a carry.
fn bucket(span: &[u8]) -> u32 {
    let (low, high) = span.iter().fold((0_u32, 0_u32), |(low, high), &byte| {
        ((low << 7 | high >> 25).wrapping_add(byte.into()), high << 7 | low >> 25)
    });
    low.wrapping_add(high.wrapping_mul(97)) % BUCKETS
}
