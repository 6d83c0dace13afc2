//! Finds every place where one of many short markers stands in a text.
//!
//! An automaton of so many markers must wait for its previous step at every byte. Here each position
//! is looked up on its own, by a hash of four bytes, which a processor does several times as fast.
//! A marker of three bytes has a hash for each byte that may follow it. The few that are shorter
//! still are searched for one by one.

use std::collections::BTreeSet;
use std::iter::successors;
use std::ops::Range;

use foldhash::HashMap;
use memchr::memmem::Finder;

const HASHED_BYTES: usize = 4;
/// The hash takes only this many values from its last byte.
const LAST_VALUES: u8 = 16;
const SLOTS: usize = 1 << 16;
/// This many positions are looked up before any branch.
const BLOCK: usize = 8;
/// A text is searched this much at a time, because one of nothing but markers takes much memory.
const STRETCH_BYTES: usize = if cfg!(test) { 23 } else { 64 << 10 };

pub(super) struct Marker {
    pub text: &'static str,
    pub ignores_case: bool,
}

pub(super) struct Markers {
    markers: Vec<Marker>,
    longest: usize,
    /// Whether a marker's rarest four bytes have this hash.
    is_sign: Box<[bool; SLOTS]>,
    /// Those bytes, folded, with the index of each marker that has them and their offset in it.
    signs: HashMap<u32, Vec<(usize, usize)>>,
    /// The index of each marker that is too short for a hash, with a search for each spelling of it.
    short: Vec<(usize, Finder<'static>)>,
}

type Found = Vec<(usize, Range<usize>)>;

impl Markers {
    pub(super) fn new(markers: Vec<Marker>) -> Self {
        let (mut signs, mut short) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        for (index, marker) in markers.iter().enumerate() {
            let mut add =
                |bytes: &[u8], at| signs.entry(fold(bytes)).or_default().push((index, at));
            let windows = marker.text.as_bytes().windows(HASHED_BYTES).enumerate();
            match (windows.max_by_key(|(_, bytes)| rarity(bytes)), marker.text.as_bytes()) {
                (Some((offset, bytes)), _) => add(bytes, offset),
                (_, &[a, b, c]) => (0..LAST_VALUES).for_each(|last| add(&[a, b, c, last], 0)),
                _ => short.extend(
                    marker.spellings().iter().map(|it| (index, Finder::new(it).into_owned())),
                ),
            }
        }

        let mut is_sign = Box::new([false; SLOTS]);
        signs.keys().for_each(|&sign| is_sign[hash(sign)] = true);
        let longest = markers.iter().map(|marker| marker.text.len()).max().unwrap_or(0);
        Self { markers, longest, is_sign, signs, short }
    }

    /// The index and the range of each marker in the text, in the order of their ends.
    pub(super) fn find(&self, text: &[u8]) -> impl Iterator<Item = (usize, Range<usize>)> {
        (0..text.len()).step_by(STRETCH_BYTES).flat_map(move |start| {
            let from = start.saturating_sub(self.longest);
            let found = self.find_all(&text[from..text.len().min(start + STRETCH_BYTES)]);
            let found =
                found.into_iter().map(move |(index, at)| (index, from + at.start..from + at.end));
            found.filter(move |(_, range)| range.end > start)
        })
    }

    fn find_all(&self, text: &[u8]) -> Found {
        let (mut found, mut at) = (Vec::new(), 0);
        while let Some(block) = text[at..].first_chunk::<{ BLOCK + HASHED_BYTES - 1 }>() {
            let is_sign: [u8; BLOCK] =
                std::array::from_fn(|gap| self.is_sign[hash(fold(&block[gap..]))].into());
            let mut marks = u64::from_le_bytes(is_sign);
            while marks != 0 {
                self.check(text, at + marks.trailing_zeros() as usize / 8, &mut found);
                marks &= marks - 1;
            }
            at += BLOCK;
        }
        (at..text.len()).for_each(|at| self.check(text, at, &mut found));
        for (index, search) in &self.short {
            // Unlike `find_iter`, this also finds markers that overlap.
            let next = |from: usize| Some(from + search.find(&text[from..])?);
            let starts = successors(next(0), |at| next(at + 1));
            found.extend(starts.map(|at| (*index, at..at + search.needle().len())));
        }
        found.sort_unstable_by_key(|(index, range)| (range.end, range.start, *index));
        found
    }

    fn check(&self, text: &[u8], at: usize, found: &mut Found) {
        for &(index, offset) in self.signs.get(&fold(&text[at..])).into_iter().flatten() {
            found.extend(at.checked_sub(offset).and_then(|at| self.marker_at(text, at, index)));
        }
    }

    fn marker_at(&self, text: &[u8], at: usize, index: usize) -> Option<(usize, Range<usize>)> {
        let Marker { text: marker, ignores_case } = self.markers[index];
        let (range, marker) = (at..at + marker.len(), marker.as_bytes());
        let here = text.get(range.clone())?;
        (here.eq_ignore_ascii_case(marker) && (ignores_case || here == marker))
            .then_some((index, range))
    }
}

impl Marker {
    /// Every mix of capitals and small letters that it accepts.
    fn spellings(&self) -> BTreeSet<Vec<u8>> {
        let mixes = if self.ignores_case { 1 << self.text.len() } else { 1 };
        BTreeSet::from_iter((0..mixes).map(|mix: u32| {
            let flips = |at: usize, byte: u8| mix >> at & 1 == 1 && byte.is_ascii_alphabetic();
            let bytes = self.text.bytes().enumerate();
            bytes.map(|(at, byte)| if flips(at, byte) { byte ^ 0x20 } else { byte }).collect()
        }))
    }
}

/// Markers such as `datadog` start as common words do, and each false alarm takes time.
fn rarity(bytes: &[u8]) -> usize {
    const COMMONEST_FIRST: &[u8] = b"etsarinol_.dcpufmhgybvkxw";
    let rank = |byte: &u8| COMMONEST_FIRST.iter().position(|it| it.eq_ignore_ascii_case(byte));
    bytes.iter().map(|it| rank(it).unwrap_or(COMMONEST_FIRST.len())).sum()
}

/// The first four bytes as a number, whatever their case.
#[inline]
fn fold(text: &[u8]) -> u32 {
    let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
    let bytes = text.first_chunk().copied().unwrap_or_else(padded);
    u32::from_le_bytes(bytes) & u32::from_le_bytes([!32, !32, !32, LAST_VALUES - 1])
}

fn hash(folded: u32) -> usize {
    (folded.wrapping_mul(0x9E37_79B1) >> (u32::BITS - SLOTS.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_found_wherever_they_stand() {
        let wanted = [("ab", false), ("aBa", true), ("baba", true), ("b-", true)];
        let marker = |(text, ignores_case)| Marker { text, ignores_case };
        let (markers, mut random) =
            (Markers::new(wanted.map(marker).into()), fastrand::Rng::with_seed(1));
        for length in (0..60).cycle().take(3000) {
            let text = String::from_iter(
                (0..length).flat_map(|_| random.choice(b"aabbAB-xyz").map(|&it| char::from(it))),
            );
            let mut expected = Vec::new();
            for (end, index) in (0..=length).flat_map(|end| [2, 1, 0, 3].map(|index| (end, index)))
            {
                let (marker, ignores_case) = wanted[index];
                let fold = |it: &str| if ignores_case { it.to_lowercase() } else { it.to_owned() };
                let is_here = fold(&text[..end]).ends_with(&fold(marker));
                expected.extend(is_here.then(|| (index, end - marker.len()..end)));
            }
            assert_eq!(Vec::from_iter(markers.find(text.as_bytes())), expected, "{text}");
        }
    }
}
