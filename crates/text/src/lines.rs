//! Finds line breaks in bulk.

const BLOCK: usize = 64;

/// Calls `visit` with the place of each line break. Lines of code are short, so this reads blocks
/// and does not start a search for each line.
#[inline]
pub fn for_each_line_break(text: &[u8], mut visit: impl FnMut(usize)) {
    let (blocks, rest) = text.as_chunks::<BLOCK>();
    for (number, block) in blocks.iter().enumerate() {
        let mut breaks = line_breaks_in(block);
        while breaks != 0 {
            visit(number * BLOCK + breaks.trailing_zeros() as usize);
            breaks &= breaks - 1;
        }
    }
    memchr::memchr_iter(b'\n', rest).for_each(|at| visit(text.len() - rest.len() + at));
}

/// One bit for each byte.
#[inline]
fn line_breaks_in(block: &[u8; BLOCK]) -> u64 {
    /// Multiplying by this moves the lowest bit of each of eight bytes into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    flags.iter_mut().zip(block).for_each(|(flag, byte)| *flag = u8::from(*byte == b'\n'));
    let bits = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |all, eight| all << 8 | bits(eight))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_line_break_is_found() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..400 {
            let text = Vec::from_iter((0..length).flat_map(|_| random.choice(*b"\n\n\x0b\x8aa")));
            let mut found = Vec::new();
            super::for_each_line_break(&text, |at| found.push(at));
            assert_eq!(found, Vec::from_iter(memchr::memchr_iter(b'\n', &text)));
        }
    }
}
