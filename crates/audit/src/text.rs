//! Text for people: counts, aligned columns, and data that cannot steer a terminal.

use std::fmt::{self, Write};

/// `text` with control characters and changes of writing direction written as escapes. Tabs stay.
pub(crate) fn harmless_line(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (c.is_control() && c != '\t') || reorders {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// As [`harmless_line`], but line breaks stay.
pub(crate) fn harmless(text: &str) -> String {
    text.split('\n').map(harmless_line).collect::<Vec<_>>().join("\n")
}

/// The first `most` bytes of `text`, with `…` if that is not all.
pub(crate) fn start_of(text: &str, most: usize) -> String {
    let kept = &text[..text.floor_char_boundary(most)];
    if kept.len() == text.len() { kept.to_owned() } else { format!("{kept}…") }
}

/// The last `most` bytes of `text`, with `…` if that is not all.
pub(crate) fn end_of(text: &str, most: usize) -> String {
    let kept = &text[text.ceil_char_boundary(text.len().saturating_sub(most))..];
    if kept.len() == text.len() { kept.to_owned() } else { format!("…{kept}") }
}

/// The last line of `text`, which may be empty, and up to `above` lines before it.
pub(crate) fn last_lines(text: &str, above: usize) -> &str {
    let line_break = memchr::memrchr_iter(b'\n', text.as_bytes()).nth(above);
    &text[line_break.map_or(0, |at| at + 1)..]
}

/// A count with commas between thousands.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// Writes a table whose first column is set to the left and the rest to the right.
pub(crate) fn columns<const N: usize>(
    out: &mut impl Write,
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    let mut lines = vec![headings.map(str::to_owned)];
    lines.extend(rows.into_iter().map(|row| row.map(|cell| harmless_line(&start_of(&cell, 80)))));
    let widths: [usize; N] = std::array::from_fn(|column| {
        lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
    });
    for line in &lines {
        for (column, (cell, width)) in line.iter().zip(widths).enumerate() {
            match column {
                0 => write!(out, "{cell:<width$}")?,
                _ => write!(out, "  {cell:>width$}")?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible() {
        let text = "é\x1b[2J\r\u{9b}\u{202e}\t\n\0";
        assert_eq!(harmless(text), "é\\u{1b}[2J\\r\\u{9b}\\u{202e}\t\n\\u{0}");
        assert_eq!(harmless_line("a\nb"), "a\\nb");
    }

    #[test]
    fn cuts_fall_between_characters_and_lines() {
        assert_eq!([start_of("ééé", 3), end_of("ééé", 3), end_of("é", 2)], ["é…", "…é", "é"]);
        assert_eq!([0, 1, 9].map(|above| last_lines("a\nb\nc", above)), ["c", "b\nc", "a\nb\nc"]);
        assert_eq!(last_lines("a\n", 0), "");
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([999, 1000, 23_004_050].map(grouped), ["999", "1,000", "23,004,050"]);
    }
}
