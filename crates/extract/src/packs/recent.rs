//! A cache of limited size, shared between threads, that keeps what was used lately.

use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::Place;

/// Each shard has its own lock, so threads seldom wait for each other.
const SHARDS: usize = 16;
/// About what an entry takes beside its content.
const ENTRY_BYTES: usize = 128;

pub(super) struct Recent<T> {
    shards: [Mutex<Shard<T>>; SHARDS],
    generation_bytes: usize,
}

/// When the young generation is full it becomes the old one, and what was old is dropped. An old
/// entry that is used becomes young again.
struct Shard<T> {
    young: HashMap<Place, (T, usize)>,
    old: HashMap<Place, (T, usize)>,
    young_bytes: usize,
}

impl<T: Clone> Recent<T> {
    pub(super) fn new(bytes: usize) -> Self {
        let empty = || Shard { young: HashMap::default(), old: HashMap::default(), young_bytes: 0 };
        let shards = std::array::from_fn(|_| Mutex::new(empty()));
        Self { shards, generation_bytes: bytes / SHARDS / 2 }
    }

    pub(super) fn get(&self, place: Place) -> Option<T> {
        let mut shard = self.shard(place);
        if let Some((value, _)) = shard.young.get(&place) {
            return Some(value.clone());
        }
        let (value, bytes) = shard.old.remove(&place)?;
        self.add(&mut shard, place, value.clone(), bytes);
        Some(value)
    }

    pub(super) fn insert(&self, place: Place, value: T, bytes: usize) {
        // A giant would stay until its shard fills again, so giants could far exceed the limit.
        if bytes <= 4 * self.generation_bytes {
            self.add(&mut self.shard(place), place, value, bytes);
        }
    }

    fn add(&self, shard: &mut Shard<T>, place: Place, value: T, bytes: usize) {
        shard.young_bytes += bytes + ENTRY_BYTES;
        if shard.young_bytes > self.generation_bytes {
            std::mem::swap(&mut shard.young, &mut shard.old);
            shard.young.clear();
            shard.young_bytes = bytes + ENTRY_BYTES;
        }
        shard.young.insert(place, (value, bytes));
    }

    fn shard(&self, (_, offset): Place) -> MutexGuard<'_, Shard<T>> {
        self.shards[offset as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_stays_and_the_rest_fits_the_limit() {
        let recent = Recent::new(1 << 20);
        for offset in 0..10_000 {
            recent.insert((0, offset), offset, 1000);
            assert_eq!(recent.get((0, 0)), Some(0));
        }
        let holds = |shard: &Shard<u64>| shard.young.len() + shard.old.len();
        let held: usize = recent.shards.iter().map(|it| holds(&it.lock().unwrap())).sum();
        assert!((400..1050).contains(&held), "{held}");
        assert_eq!(recent.get((0, 1)), None);
    }
}
