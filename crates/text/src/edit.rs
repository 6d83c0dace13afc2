//! Finds what two versions of a text share.

use std::ops::Range;

/// Blocks of this many bytes are compared at once.
const BLOCK: usize = 32;
/// A changed stretch is looked into only if it is this long.
const LEAST_SEARCHED_BYTES: usize = 1024;
const PROBE_BYTES: usize = 128;
/// A stretch is halved at most this many times, which bounds the time.
const MAX_DEPTH: u8 = 5;

/// How many bytes two texts share at their start.
pub fn common_start(a: &[u8], b: &[u8]) -> usize {
    let at = BLOCK * equal_items(a.as_chunks::<BLOCK>().0.iter(), b.as_chunks().0.iter());
    at + equal_items(a[at..].iter(), b[at..].iter())
}

/// How many bytes two texts share at their end.
pub fn common_end(a: &[u8], b: &[u8]) -> usize {
    let [blocks_of_a, blocks_of_b] = [a, b].map(|it| it.as_rchunks::<BLOCK>().1.iter().rev());
    let at = BLOCK * equal_items(blocks_of_a, blocks_of_b);
    at + equal_items(a[..a.len() - at].iter().rev(), b[..b.len() - at].iter().rev())
}

fn equal_items<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

/// Pairs of a range of `old` and the range of `new` that replaces it, in order, and at the ends of
/// characters. It is quick, and need not be the shortest such list.
pub fn replacements(old: &str, new: &str) -> Vec<[Range<usize>; 2]> {
    let mut found = Vec::new();
    add_replacements([old, new], [0, 0], MAX_DEPTH, &mut found);
    found
}

fn add_replacements(
    [old, new]: [&str; 2],
    starts: [usize; 2],
    depth: u8,
    found: &mut Vec<[Range<usize>; 2]>,
) {
    let head = new.floor_char_boundary(common_start(old.as_bytes(), new.as_bytes()));
    let (old, new, starts) = (&old[head..], &new[head..], starts.map(|it| it + head));
    let end = new.ceil_char_boundary(new.len() - common_end(old.as_bytes(), new.as_bytes()));
    let (old, new) = (&old[..old.len() - (new.len() - end)], &new[..end]);
    let middle = new.floor_char_boundary(new.len() / 2);
    let is_searched = depth > 0 && old.len().min(new.len()) >= LEAST_SEARCHED_BYTES;
    let search = || memchr::memmem::find(old.as_bytes(), &new.as_bytes()[middle..][..PROBE_BYTES]);
    match is_searched.then(search).flatten() {
        Some(at) => {
            add_replacements([&old[..at], &new[..middle]], starts, depth - 1, found);
            let later = [starts[0] + at, starts[1] + middle];
            add_replacements([&old[at..], &new[middle..]], later, depth - 1, found);
        }
        None => found.push([starts[0]..starts[0] + old.len(), starts[1]..starts[1] + new.len()]),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_replacements_make_the_new_text_and_are_short() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut replaced, mut all) = (0, 0);
        for _ in 0..200 {
            let mut text = |most| {
                String::from_iter(
                    (0..random.usize(..most))
                        .flat_map(|_| random.choice(['a', 'é', 'è', 'ǩ', '\n'])),
                )
            };
            let kept = [(); 4].map(|()| text(3000));
            let [old, new] =
                [(); 2].map(|()| String::from_iter(kept.iter().map(|it| text(4) + it)));
            let mut made = old.clone();
            for [before, after] in super::replacements(&old, &new).into_iter().rev() {
                replaced += after.len();
                made.replace_range(before, &new[after]);
            }
            assert_eq!(made, new);
            all += new.len();
        }
        assert!(replaced * 5 < all, "{replaced} of {all}");
    }
}
