//! How alike two files are, by git's measure, so that renames and their percentages are git's.

use gix::objs::Kind;

use crate::diff::is_binary;
use crate::error::Result;
use crate::objects::Reader;
use crate::tree::Blob;

/// The score of equal files.
pub(crate) const IDENTICAL: u64 = 60_000;
const SPAN_BYTES: u64 = 64;
/// So few that unequal spans often share one, which shows in git's percentages.
const BUCKETS: u32 = 107_927;

/// A file as a bag of lines, cut every 64 bytes: how many bytes fall in each bucket, in order.
#[derive(Default)]
pub(crate) struct Spans {
    size: u64,
    buckets: Vec<(u32, u64)>,
}

impl Spans {
    /// A file over `max_bytes` is like no other.
    pub(crate) fn read(reader: &Reader, blob: Blob, max_bytes: u64) -> Result<Self> {
        if reader.size(blob.id)? > max_bytes {
            return Ok(Self::default());
        }
        Ok(Self::of(&reader.read(blob.id, Kind::Blob)?))
    }

    fn of(data: &[u8]) -> Self {
        let mut buckets = Vec::with_capacity(data.len() / 32);
        let (is_text, mut low, mut high, mut length) = (!is_binary(data), 0_u32, 0_u32, 0);
        for (at, &byte) in data.iter().enumerate() {
            if byte == b'\r' && is_text && data.get(at + 1) == Some(&b'\n') {
                continue;
            }
            // Sixty-four bits rotate by seven, and the byte is added to the low half alone.
            (low, high) =
                ((low << 7 | high >> 25).wrapping_add(byte.into()), high << 7 | low >> 25);
            length += 1;
            if byte == b'\n' || length == SPAN_BYTES || at + 1 == data.len() {
                buckets.push((low.wrapping_add(high.wrapping_mul(97)) % BUCKETS, length));
                (low, high, length) = (0, 0, 0);
            }
        }
        buckets.sort_unstable();
        buckets.dedup_by(|next, first| {
            first.1 += if next.0 == first.0 { next.1 } else { 0 };
            next.0 == first.0
        });
        Self { size: data.len() as u64, buckets }
    }

    /// The share of the larger file that both hold; none when it is twice the size of the other.
    pub(crate) fn score(&self, other: &Self) -> u64 {
        let larger = self.size.max(other.size);
        if larger == 0 || self.size.min(other.size) * 2 < larger {
            return 0;
        }
        let (mut mine, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.buckets.get(mine), other.buckets.get(theirs)) {
            shared += if a.0 == b.0 { a.1.min(b.1) } else { 0 };
            mine += usize::from(a.0 <= b.0);
            theirs += usize::from(b.0 <= a.0);
        }
        shared * IDENTICAL / larger
    }
}
