//! Tells which texts are nearly the same, without comparing them whole.

use xxhash_rust::xxh3::xxh3_64;

const HASHES: usize = 128;

/// The hash functions. Multiplying by an odd number permutes the 32-bit values.
const MULTIPLIERS: [u32; HASHES] = {
    let mut multipliers = [0; HASHES];
    let mut index = 0;
    while index < HASHES {
        multipliers[index] = mix(index as u64) as u32 | 1;
        index += 1;
    }
    multipliers
};

/// One step of SplitMix64.
const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// The MinHash *signature* of the runs of three tokens in a text. Two signatures agree in about the
/// share of runs that their texts have in common. `N` is at most 128.
///
/// Only one byte of each minimum is kept. That takes a quarter of the memory, and unequal minima
/// then agree by chance once in 256.
pub fn minhash<'a, const N: usize>(tokens: impl Iterator<Item = &'a [u8]>) -> [u8; N] {
    // The minima are signed, because every x86-64 processor can compare four signed integers at
    // once.
    let mut minima = [i32::MAX; N];
    let mut shingle = [0; 3];
    for token in tokens {
        shingle = [shingle[1], shingle[2], xxh3_64(token)];
        let hash = shingle.iter().fold(0, |hash, token| mix(hash ^ token)) as u32;
        lower(&mut minima, hash);
    }
    minima.map(|minimum| mix(minimum as u64) as u8)
}

/// It is not generic, so that it is optimised with this crate and not with its caller.
#[inline(never)]
fn lower(minima: &mut [i32], hash: u32) {
    for (minimum, multiplier) in minima.iter_mut().zip(&MULTIPLIERS) {
        *minimum = (*minimum).min(hash.wrapping_mul(*multiplier) as i32);
    }
}
