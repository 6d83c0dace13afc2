//! Reads objects from a repository's packs, and keeps what it has lately inflated.
//!
//! A pack stores most objects as a *delta*: instructions that make the object from another one, its
//! *base*. gix caches neither the object at the end of such a chain nor the steps along it, and
//! mining reads each chain many times. Whatever is unusual or damaged here is left to gix.

mod delta;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use gix::ObjectId;
use gix::objs::Kind;
use gix::odb::pack::Bundle;
use gix::odb::pack::data::Entry;
use gix::odb::pack::data::entry::Header;
use libdeflater::Decompressor;
use quick_cache::{sync, unsync};

/// Mining reads the versions of a file one after another, so a larger cache of them gains nothing.
const OBJECT_CACHE_BYTES: u64 = 2 << 20;
/// Each chain is read again for every window of commits, and inflating is its slow part.
const ENTRY_CACHE_BYTES: u64 = 24 << 20;
/// A damaged entry can claim any size, so nothing larger is made here.
const MAX_OBJECT_BYTES: u64 = 16 << 20;
/// Git never writes a longer chain, so one that goes on is a loop.
const MAX_CHAIN: usize = 4095;
const MAX_GUESSES: i64 = 10;

/// An object's content, which the cache may hold too.
pub(crate) type Content = Arc<Vec<u8>>;

pub(crate) struct Packs {
    bundles: Vec<Bundle>,
    /// The deltas, and the objects at the ends of their chains.
    entries: sync::Cache<Place, (Stored, Content), Bytes>,
}

#[derive(Clone, Copy)]
enum Stored {
    Whole(Kind),
    Delta { base_offset: u64 },
}

/// The objects that one reader has lately made from deltas. Other threads are at other files.
pub(crate) struct Recent(unsync::Cache<Place, (Kind, Content), Bytes>);

impl Default for Recent {
    fn default() -> Self {
        Self(unsync::Cache::with_weighter(OBJECT_CACHE_BYTES, Bytes))
    }
}

#[derive(Clone)]
struct Bytes;

impl<T> quick_cache::Weighter<Place, (T, Content)> for Bytes {
    fn weight(&self, _: &Place, (_, content): &(T, Content)) -> u64 {
        128 + content.len() as u64
    }
}

/// The number of a pack, and an offset in it.
type Place = (usize, u64);

impl Packs {
    /// Opens the packs in these `objects` folders.
    pub(crate) fn open(folders: impl Iterator<Item = PathBuf>, hash: gix::hash::Kind) -> Self {
        let files = folders.filter_map(|folder| folder.join("pack").read_dir().ok()).flatten();
        let paths = files.filter_map(|file| Some(file.ok()?.path()));
        let indices = paths.filter(|path| path.extension().is_some_and(|it| it == "idx"));
        let mut bundles = Vec::from_iter(indices.filter_map(|path| Bundle::at(path, hash).ok()));
        bundles.sort_by_key(|bundle| std::cmp::Reverse(bundle.index.num_objects()));
        Self { bundles, entries: sync::Cache::with_weighter(20_000, ENTRY_CACHE_BYTES, Bytes) }
    }

    pub(crate) fn read(&self, id: ObjectId, recent: &mut Recent) -> Option<(Kind, Content)> {
        let (mut place, mut chain) = (self.find(id)?, Vec::new());
        let (kind, mut content) = loop {
            if let Some(known) = recent.0.get(&place) {
                break known.clone();
            }
            match self.inflated(place)? {
                (Stored::Whole(kind), content) => break (kind, content),
                (Stored::Delta { base_offset }, delta) => {
                    (chain.len() < MAX_CHAIN).then(|| chain.push((place, delta)))?;
                    place.1 = base_offset;
                }
            }
        };
        for (place, delta) in chain.into_iter().rev() {
            content = Arc::new(delta::apply(&content, &delta)?);
            if is_worth_keeping(kind) {
                recent.0.insert(place, (kind, content.clone()));
            }
        }
        Some((kind, content))
    }

    pub(crate) fn size(&self, id: ObjectId) -> Option<u64> {
        let place = self.find(id)?;
        let entry = self.entry(place)?;
        match entry.header.is_delta() {
            true => delta::result_size(&self.inflated(place)?.1),
            false => Some(entry.decompressed_size),
        }
    }

    fn find(&self, id: ObjectId) -> Option<Place> {
        let mut bundles = self.bundles.iter().enumerate();
        bundles.find_map(|(pack, bundle)| Some((pack, offset_in(bundle, id)?)))
    }

    fn entry(&self, (pack, offset): Place) -> Option<Entry> {
        self.bundles[pack].pack.entry(offset).ok()
    }

    fn inflated(&self, place: Place) -> Option<(Stored, Content)> {
        self.entries.get(&place).or_else(|| {
            let entry = self.entry(place)?;
            let delta = |base_offset| Stored::Delta { base_offset };
            let stored = match entry.header {
                Header::OfsDelta { base_distance } => {
                    delta(entry.checked_base_pack_offset(base_distance)?)
                }
                Header::RefDelta { base_id } => delta(offset_in(&self.bundles[place.0], base_id)?),
                whole => Stored::Whole(whole.as_kind()?),
            };
            let content = Arc::new(self.inflate(place, &entry)?);
            if entry.header.as_kind().is_none_or(is_worth_keeping) {
                self.entries.insert(place, (stored, content.clone()));
            }
            Some((stored, content))
        })
    }

    /// Fails unless the data has the right checksum and the size that the entry states.
    fn inflate(&self, place: Place, entry: &Entry) -> Option<Vec<u8>> {
        thread_local!(static INFLATER: RefCell<Decompressor> = RefCell::new(Decompressor::new()));
        let pack = &self.bundles[place.0].pack;
        let input = pack.entry_slice(entry.data_offset..pack.pack_end() as u64)?;
        let size = entry.decompressed_size;
        let mut output = (size <= MAX_OBJECT_BYTES).then(|| vec![0; size as usize])?;
        let written = INFLATER.with_borrow_mut(|it| it.zlib_decompress(input, &mut output)).ok()?;
        (written == output.len()).then_some(output)
    }
}

/// No commit is read often enough to be worth its room.
fn is_worth_keeping(kind: Kind) -> bool {
    kind != Kind::Commit
}

/// Ids are spread evenly, so how far one is from another tells how many stand between them. That
/// takes fewer steps than gix's halving, each of which waits for memory.
fn offset_in(Bundle { index, .. }: &Bundle, id: ObjectId) -> Option<u64> {
    let number =
        |id: &[u8]| id.first_chunk().map_or(0, |it| i64::from(u32::from_be_bytes(*it) >> 1));
    let (count, wanted) = (i64::from(index.num_objects()), number(id.as_bytes()));
    let mut at = (wanted * count) >> 31;
    for _ in 0..count.min(MAX_GUESSES) {
        let here = index.oid_at_index(at as u32).as_bytes();
        let gap = wanted - number(here);
        if gap == 0 && here == id.as_bytes() {
            return Some(index.pack_offset_at_index(at as u32));
        }
        at = (at + gap.signum() * ((gap.abs() * count) >> 31).max(1)).clamp(0, count - 1);
    }
    Some(index.pack_offset_at_index(index.lookup(id)?))
}
