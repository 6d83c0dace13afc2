//! Groups records by key when there are more than fit in memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

const BUCKET_BITS: u32 = 10;
const MEMORY_BYTES: usize = 16 << 20;

/// Records sorted into 1,024 buckets by key. Past 16 MiB they move to one unnamed temporary file.
///
/// Records with equal keys share a bucket, in the order they were pushed. A key always goes to the
/// same bucket number, so two spills can be joined by reading their buckets side by side.
#[derive(Debug)]
pub struct Spill<T> {
    buckets: Vec<Bucket>,
    in_memory: usize,
    memory_limit: usize,
    file: Option<File>,
    records: PhantomData<fn() -> T>,
}

#[derive(Clone, Debug, Default)]
struct Bucket {
    records: usize,
    /// The offset and length of each part that is in the file.
    parts: Vec<(u64, usize)>,
    /// The encoded records that are still in memory.
    tail: Vec<u8>,
}

impl<T: Serialize + DeserializeOwned> Spill<T> {
    /// An empty spill.
    pub fn new() -> Self {
        Self {
            buckets: vec![Bucket::default(); 1 << BUCKET_BITS],
            in_memory: 0,
            memory_limit: MEMORY_BYTES,
            file: None,
            records: PhantomData,
        }
    }

    /// Adds a record. The key need not be a hash.
    pub fn push(&mut self, bucket_key: u64, record: &T) -> Result<()> {
        let index = bucket_key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - BUCKET_BITS);
        let bucket = &mut self.buckets[index as usize];
        let before = bucket.tail.len();
        if let Err(cause) = postcard::to_io(record, &mut bucket.tail) {
            bucket.tail.truncate(before);
            return Err(failed(io::Error::other(cause)));
        }
        bucket.records += 1;
        self.in_memory += bucket.tail.len() - before;
        if self.in_memory > self.memory_limit {
            self.move_to_disk().map_err(failed)?;
        }
        Ok(())
    }

    /// Reads the buckets one at a time, including the empty ones.
    pub fn into_buckets(self) -> impl Iterator<Item = Result<Vec<T>>> {
        let file = self.file;
        self.buckets.into_iter().map(move |bucket| bucket.read(file.as_ref()).map_err(failed))
    }

    fn move_to_disk(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let mut offset = file.stream_position()?;
        for bucket in self.buckets.iter_mut().filter(|bucket| !bucket.tail.is_empty()) {
            file.write_all(&bucket.tail)?;
            let len = std::mem::take(&mut bucket.tail).len();
            bucket.parts.push((offset, len));
            offset += len as u64;
        }
        self.in_memory = 0;
        Ok(())
    }
}

impl<T: Serialize + DeserializeOwned> Default for Spill<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl Bucket {
    fn read<T: DeserializeOwned>(self, file: Option<&File>) -> io::Result<Vec<T>> {
        let mut bytes = Vec::new();
        if let Some(mut file) = file {
            for (offset, len) in self.parts {
                let start = bytes.len();
                bytes.resize(start + len, 0);
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut bytes[start..])?;
            }
        }
        bytes.extend(self.tail);
        let mut decoder = postcard::Deserializer::from_bytes(&bytes);
        (0..self.records).map(|_| T::deserialize(&mut decoder).map_err(io::Error::other)).collect()
    }
}

fn failed(cause: io::Error) -> Error {
    Error::Spill { folder: std::env::temp_dir(), cause }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_keys_share_a_bucket_in_order_in_memory_and_on_disk() {
        let fill = |memory_limit| {
            let mut random = fastrand::Rng::with_seed(1);
            let mut spill = Spill { memory_limit, ..Spill::new() };
            for index in 0..5000_usize {
                let key = random.u64(..300);
                spill.push(key, &(key, index, "é".repeat(index % 9))).unwrap();
            }
            (spill.file.is_some(), spill.into_buckets().collect::<Result<Vec<_>>>().unwrap())
        };
        let (small, large) = (fill(MEMORY_BYTES), fill(4000));
        assert!(!small.0 && large.0);
        assert_eq!(small.1, large.1);

        let mut homes = std::collections::HashMap::new();
        for (home, bucket) in large.1.iter().enumerate() {
            assert!(bucket.len() < 100 && bucket.is_sorted_by_key(|record| record.1));
            assert!(bucket.iter().all(|record| *homes.entry(record.0).or_insert(home) == home));
        }
        assert_eq!(large.1.concat().len(), 5000);
    }
}
