//! Finds the rows whose completed line already stands earlier in their prefix.

use foldhash::HashMap;
use memchr::{memmem, memrchr};
use xxhash_rust::xxh3::xxh3_128;

/// A search for each of so many rows is quicker than going through the lines.
const FEW_ROWS: usize = 10;

/// Whether the prefix's last line with the target, trimmed, is a whole trimmed line above it.
pub fn is_copyable(prefix: &str, target: &str) -> bool {
    let (above, line) = completed_line(prefix, target);
    let is_blank = |c| c != '\n' && is_space(c);
    !line.contains('\n')
        && memmem::find_iter(above.as_bytes(), &line).any(|start| {
            let (Some(before), Some(after)) = (above.get(..start), above.get(start + line.len()..))
            else {
                return false;
            };
            after.trim_start_matches(is_blank).starts_with('\n')
                && before.trim_end_matches(is_blank).bytes().next_back().is_none_or(|b| b == b'\n')
        })
}

/// [`is_copyable`] for each prefix and target of one file. Every prefix must be a start of the same
/// text, which is then read only once.
pub fn copyable_in_file<'a>(rows: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<bool> {
    copyable_in(&Vec::from_iter(rows))
}

/// It is not generic, so that it is optimised with this crate and not with its caller.
fn copyable_in(rows: &[(&str, &str)]) -> Vec<bool> {
    if rows.len() <= FEW_ROWS {
        return rows.iter().map(|row| is_copyable(row.0, row.1)).collect();
    }
    // Thousands of rows may share one long line, so only a digest of each completed line is kept.
    let digest = |line: &str| xxh3_128(line.as_bytes());
    let rows = rows.iter().map(|row| completed_line(row.0, row.1));
    // Only a line whose length may be right is hashed.
    let (bit_of, mut lengths) = (|line: &str| 1_u128 << (line.len() % 128), 0);
    let rows = rows.inspect(|(_, line)| lengths |= bit_of(line));
    let rows = Vec::from_iter(rows.map(|(above, line)| (above, digest(&line))));
    let text = rows.iter().map(|row| row.0).max_by_key(|above| above.len()).unwrap_or_default();
    let mut first_seen = HashMap::from_iter(rows.iter().map(|row| (row.1, usize::MAX)));
    let mut start = 0;
    repoquarry_text::for_each_line_break(text.as_bytes(), |end| {
        let line = trim(&text[start..end]);
        if lengths & bit_of(line) != 0
            && let Some(first) = first_seen.get_mut(&digest(line))
        {
            *first = start.min(*first);
        }
        start = end + 1;
    });
    rows.iter().map(|(above, line)| first_seen[line] < above.len()).collect()
}

/// The whole lines of `text`, with their line breaks, and the unfinished line after them.
fn split_last_line(text: &str) -> (&str, &str) {
    text.split_at(memrchr(b'\n', text.as_bytes()).map_or(0, |at| at + 1))
}

/// The lines above the target's, and its own line completed and trimmed.
fn completed_line<'a>(prefix: &'a str, target: &str) -> (&'a str, String) {
    let (above, last) = split_last_line(prefix);
    (above, trim(&[last, target].concat()).to_owned())
}

fn trim(line: &str) -> &str {
    // Most white space is ASCII indentation, which is quicker to skip as bytes.
    line.trim_ascii_start().trim_matches(is_space)
}

/// What Python's `str.strip` removes.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1c'..='\x1f')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_searches_agree_with_comparing_every_line() {
        let pieces = ["a", "a", "é", " ", "\t", "\u{a0}", "\x1c", "\n", "\n"];
        let mut random = fastrand::Rng::with_seed(1);
        let mut copyable_rows = 0;
        for _ in 0..3000 {
            let mut text_of = |most| -> String {
                (0..random.usize(..most)).map(|_| pieces[random.usize(..pieces.len())]).collect()
            };
            let (text, targets) = (text_of(40), [(); FEW_ROWS + 1].map(|()| text_of(4)));
            let rows = targets.each_ref().map(|target| {
                (&text[..text.floor_char_boundary(random.usize(..=text.len()))], target.as_str())
            });
            let wanted = rows.map(|(prefix, target)| {
                let mut lines = Vec::from_iter(prefix.split('\n'));
                let completed = lines.pop().unwrap().to_owned() + target;
                let completed = completed.trim_matches(is_space);
                lines.iter().any(|line| line.trim_matches(is_space) == completed)
            });
            assert_eq!(rows.map(|row| is_copyable(row.0, row.1)), wanted, "{rows:?}");
            assert_eq!(copyable_in_file(rows), wanted, "{rows:?}");
            copyable_rows += wanted.iter().filter(|&&copyable| copyable).count();
        }
        assert!(copyable_rows > 1000);
    }
}
