//! Finds every place where one of many short markers stands in a text.
//!
//! An automaton of so many markers must wait for its previous step at every byte. Here each position
//! is looked up on its own, by a hash of four bytes, which a processor does several times as fast.
//! The few markers that are shorter than that are left to `aho_corasick`, which is quick with few.

use std::ops::Range;

use aho_corasick::{AhoCorasick, Input, MatchKind};

const HASHED_BYTES: usize = 4;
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
    /// Each of those hashes, sorted, with the index of its marker and their offset in that.
    signs: Vec<(usize, usize, usize)>,
    /// The indices of the short markers, and a search for every spelling of them.
    short: (Vec<usize>, AhoCorasick),
}

type Found = Vec<(usize, Range<usize>)>;

impl Markers {
    pub(super) fn new(markers: Vec<Marker>) -> Self {
        let (mut signs, mut short) = (Vec::new(), Vec::new());
        for (index, marker) in markers.iter().enumerate() {
            let windows = marker.text.as_bytes().windows(HASHED_BYTES).enumerate();
            match windows.max_by_key(|(_, bytes)| rarity(bytes)) {
                Some((offset, bytes)) => signs.push((hash(bytes), index, offset)),
                None => short.push(index),
            }
        }
        signs.sort_unstable();
        let mut is_sign = Box::new([false; SLOTS]);
        signs.iter().for_each(|sign| is_sign[sign.0] = true);
        let spellings = short.iter().flat_map(|&index| markers[index].spellings());
        let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(spellings);
        let short = (short, search.expect("a few short literals fit any automaton"));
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
            if (0..BLOCK).fold(false, |any, gap| any | self.is_sign[hash(&block[gap..])]) {
                self.check(text, at..at + BLOCK, &mut found);
            }
            at += BLOCK;
        }
        self.check(text, at..text.len().saturating_sub(HASHED_BYTES - 1), &mut found);

        let ((short, search), mut from) = (&self.short, 0);
        while let Some(next) = search.find(Input::new(text).range(from..)) {
            found.extend(
                short.iter().filter_map(|&index| self.marker_at(text, next.start(), index)),
            );
            from = next.start() + 1;
        }
        found.sort_unstable_by_key(|(index, range)| (range.end, range.start, *index));
        found
    }

    fn check(&self, text: &[u8], positions: Range<usize>, found: &mut Found) {
        for (at, hash) in positions.map(|at| (at, hash(&text[at..]))) {
            if self.is_sign[hash] {
                let later = &self.signs[self.signs.partition_point(|sign| sign.0 < hash)..];
                let candidates = later.iter().take_while(|sign| sign.0 == hash);
                found.extend(candidates.filter_map(|&(_, index, offset)| {
                    self.marker_at(text, at.checked_sub(offset)?, index)
                }));
            }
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
    fn spellings(&self) -> impl Iterator<Item = Vec<u8>> {
        let mixes = if self.ignores_case { 1 << self.text.len() } else { 1 };
        (0..mixes).map(|mix: u32| {
            let flips = |at: usize, byte: u8| mix >> at & 1 == 1 && byte.is_ascii_alphabetic();
            let bytes = self.text.bytes().enumerate();
            bytes.map(|(at, byte)| if flips(at, byte) { byte ^ 0x20 } else { byte }).collect()
        })
    }
}

/// Markers such as `datadog` start as common words do, and each false alarm takes time.
fn rarity(bytes: &[u8]) -> usize {
    const COMMONEST_FIRST: &[u8] = b"etsarinol_.dcpufmhgybvkxw";
    let rank = |byte: &u8| COMMONEST_FIRST.iter().position(|it| it.eq_ignore_ascii_case(byte));
    bytes.iter().map(|it| rank(it).unwrap_or(COMMONEST_FIRST.len())).sum()
}

/// Hashes the first four bytes, whatever their case.
#[inline]
fn hash(text: &[u8]) -> usize {
    let folded = text.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes)) | 0x2020_2020;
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
