//! Formats counts and tables for a terminal, and escapes text so that it cannot control one.

use std::fmt::{self, Write};

use crate::excerpt::start_of;

/// A table's cell that comes from a dataset is cut to this many bytes.
const MAX_CELL_BYTES: usize = 80;

/// Whether `c` is a control character or changes the direction of writing.
pub fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes the characters that steer a terminal as escapes, so the result is one line.
pub fn escape_line(text: &str) -> String {
    escape(text, &[])
}

/// Escapes each line of a message, and drops a final line break.
pub fn escape_message(text: &str) -> String {
    text.lines().map(escape_line).collect::<Vec<_>>().join("\n")
}

/// Like [`escape_line`], for text from a dataset, where tabs are ordinary.
pub fn escape_line_keeping_tabs(text: &str) -> String {
    escape(text, &['\t'])
}

/// Escapes source code. Its tabs and line breaks stay.
pub fn escape_code(text: &str) -> String {
    escape(text, &['\t', '\n'])
}

fn escape(text: &str, kept: &[char]) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers_terminal(c) && !kept.contains(&c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// A count with commas between thousands.
pub fn number(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", number(count / 1000), count % 1000),
    }
}

/// A count with its share of a total, such as `25 (12.5%)`.
pub fn number_and_share(count: u64, total: u64) -> String {
    format!("{} ({:.1}%)", number(count), 100.0 * count as f64 / total as f64)
}

/// A count with its noun, such as `1 row` or `1,200 repositories`.
pub fn counted(count: u64, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", number(count)),
        (_, None) => format!("{} {noun}s", number(count)),
    }
}

/// Breaks a text between its words into lines of at most `width` characters, where that is possible.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

/// A line for each row, with its cells escaped. The first column is aligned left, the rest right.
pub fn table(rows: &[Vec<String>]) -> String {
    let escaped = |row: &Vec<String>| row.iter().map(|cell| escape_line(cell)).collect();
    align(&Vec::from_iter(rows.iter().map(escaped)))
}

/// Writes a [`table`] of values from a dataset, which may be long.
pub fn write_table<const N: usize>(
    out: &mut impl Write,
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    let shortened = |cell: String| escape_line_keeping_tabs(&start_of(&cell, MAX_CELL_BYTES));
    let mut lines = vec![headings.map(str::to_owned).into()];
    lines.extend(rows.into_iter().map(|row| row.map(shortened).into()));
    out.write_str(&align(&lines))
}

fn align(rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = cell.chars().count().max(widths[column]);
    }
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - cell.chars().count());
            if column == 0 { format!("{cell}{padding}") } else { format!("  {padding}{cell}") }
        });
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible() {
        let text = "é\x1b[2J\r\u{9b}\u{202e}\t\n\0\n";
        assert_eq!(escape_code(text), "é\\u{1b}[2J\\r\\u{9b}\\u{202e}\t\n\\u{0}\n");
        assert_eq!(escape_message(text), "é\\u{1b}[2J\\r\\u{9b}\\u{202e}\\t\n\\u{0}");
        assert_eq!(escape_line("a\n\tb"), "a\\n\\tb");
        assert_eq!(escape_line_keeping_tabs("a\n\tb"), "a\\n\tb");
    }

    #[test]
    fn counts_read_well() {
        assert_eq!([999, 1000, 23_004_050].map(number), ["999", "1,000", "23,004,050"]);
        let counts = [counted(1, "row"), counted(0, "row"), counted(5000, "repository")];
        assert_eq!(counts, ["1 row", "0 rows", "5,000 repositories"]);
    }

    #[test]
    fn columns_line_up_in_rows_of_any_length() {
        let rows = [&["é", "1", ""][..], &["a\nb", "200", "x"], &["last"]];
        let rows = rows.map(|row| row.iter().map(|&cell| cell.to_owned()).collect());
        assert_eq!(table(&rows), "é       1\na\\nb  200  x\nlast\n");
    }
}
