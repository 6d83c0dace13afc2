//! Reads git's deltas. One starts with the sizes of its base and its result. Each instruction after
//! those either copies a part of the base, or inserts the bytes that follow it.

use super::MAX_OBJECT_BYTES;

const COPY: u8 = 0x80;
/// A copy that states no length has this one.
const DEFAULT_COPY_BYTES: usize = 0x1_0000;

pub(super) fn result_size(mut delta: &[u8]) -> Option<u64> {
    take_size(&mut delta)?;
    take_size(&mut delta)
}

/// Returns `None` if the delta is damaged, is for another base, or gives too large a result.
pub(super) fn apply(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    let (base_size, size) = (take_size(&mut delta)?, take_size(&mut delta)?);
    (base_size == base.len() as u64 && size <= MAX_OBJECT_BYTES).then_some(())?;
    let mut result = Vec::with_capacity(size as usize);
    while let Some(&instruction) = delta.split_off_first() {
        let part = match instruction {
            0 => return None,
            1..COPY => delta.split_off(..usize::from(instruction))?,
            _ => {
                let start = take_sparse(&mut delta, instruction, 4)?;
                let length = take_sparse(&mut delta, instruction >> 4, 3)?;
                base.get(start..)?.get(..if length == 0 { DEFAULT_COPY_BYTES } else { length })?
            }
        };
        (result.len() + part.len() <= size as usize).then(|| result.extend_from_slice(part))?;
    }
    (result.len() as u64 == size).then_some(result)
}

/// Takes a number that has seven bits in each byte, the lowest first.
fn take_size(delta: &mut &[u8]) -> Option<u64> {
    let mut size = 0;
    for shift in (0..63).step_by(7) {
        let byte = *delta.split_off_first()?;
        size |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Some(size);
        }
    }
    None
}

/// Takes a number of `width` bytes, of which only those whose bit is set in `present` are stored.
fn take_sparse(delta: &mut &[u8], present: u8, width: usize) -> Option<usize> {
    let mut stored = (0..width).filter(|byte| present >> byte & 1 == 1);
    stored.try_fold(0, |sum, byte| Some(sum | usize::from(*delta.split_off_first()?) << (8 * byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delta_copies_and_inserts_and_a_damaged_one_gives_nothing() {
        let delta = [5, 6, 0x91, 2, 3, 2, b'x', b'y', 0x90, 1];
        assert_eq!(apply(b"abcde", &delta).unwrap(), b"cdexya");
        assert_eq!(result_size(&delta), Some(6));
        assert_eq!(apply(b"abcdef", &delta), None);
        assert!((0..delta.len()).all(|end| apply(b"abcde", &delta[..end]).is_none()));
        for (at, wrong) in [(1, 5), (1, 7), (3, 3), (5, 0), (5, 9), (8, COPY)] {
            let mut damaged = delta;
            damaged[at] = wrong;
            assert_eq!(apply(b"abcde", &damaged), None, "{damaged:?}");
        }
    }

    #[test]
    fn a_copy_without_a_length_takes_64_kib() {
        let base = vec![7; DEFAULT_COPY_BYTES];
        assert_eq!(apply(&base, &[0x80, 0x80, 4, 0x80, 0x80, 4, COPY]), Some(base));
    }
}
