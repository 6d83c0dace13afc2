//! Slides a window over tokens, in memory and time that do not grow with the window's length.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;

use super::tokens::Token;

const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

pub(super) struct Window {
    pub digest: u64,
    /// Its bytes in the text.
    pub place: Range<usize>,
}

/// Each run of `length` tokens that is varied enough to be the sign of a copy. Tables of numbers
/// and strings of one shape stand in any code.
pub(super) fn varied_windows(
    tokens: impl Iterator<Item = Token>,
    length: usize,
) -> impl Iterator<Item = Window> {
    let weight_of_first = BASE.wrapping_pow(length as u32 - 1);
    let (mut held, mut kinds) = (VecDeque::new(), HashMap::<u64, usize>::default());
    let mut rolling = 0_u64;
    tokens.filter_map(move |token| {
        let (digest, end) =
            (rolling.wrapping_mul(BASE).wrapping_add(token.digest), token.place.end);
        rolling = digest;
        if !token.is_number {
            *kinds.entry(token.digest).or_default() += 1;
        }
        held.push_back(token);
        let first = (held.len() == length).then(|| held.pop_front())??;
        let is_varied = 5 * kinds.len() >= 2 * length;
        rolling = digest.wrapping_sub(first.digest.wrapping_mul(weight_of_first));
        match kinds.get_mut(&first.digest).filter(|_| !first.is_number) {
            Some(1) => _ = kinds.remove(&first.digest),
            Some(count) => *count -= 1,
            None => {}
        }
        is_varied.then_some(Window { digest, place: first.place.start..end })
    })
}
