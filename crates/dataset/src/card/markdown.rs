//! Writes Markdown, and escapes users' text so that it is never read as markup.

/// Escapes text for a paragraph or a table's cell, and puts it on one line.
pub(super) fn text(raw: &str) -> String {
    let mut escaped = String::with_capacity(raw.len());
    for character in raw.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => {
                escaped.extend(['\\', character])
            }
            '\u{2028}' | '\u{2029}' => escaped.push(' '),
            _ if character.is_control() => escaped.push(' '),
            _ if turns_direction(character) => escaped.extend(character.escape_unicode()),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Such a character shows the text after it backwards.
fn turns_direction(character: char) -> bool {
    matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A block of a user's Python. Its fence is longer than any run of backticks in it.
pub(super) fn code(raw: &str) -> String {
    let longest = raw.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let is_hidden = |it: char| turns_direction(it) || it.is_control() && !"\n\t".contains(it);
    format!("{fence}python\n{}\n{fence}", raw.replace(is_hidden, "\u{fffd}"))
}

/// A heading, a paragraph and a table. The whole section is left out if there is no table.
pub(super) fn section(heading: &str, lead: &str, table: Option<String>) -> Vec<String> {
    table.map_or_else(Vec::new, |table| vec![heading.to_owned(), lead.to_owned(), table])
}

/// A size such as `570 MB`.
pub(super) fn size(bytes: u64) -> String {
    match bytes {
        0..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
        1_000_000..1_000_000_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

/// A table of cells that are already escaped, or `None` if there are no rows.
pub(super) fn table<R: AsRef<[String]>>(
    header: &[&str],
    rows: impl IntoIterator<Item = R>,
) -> Option<String> {
    let line = |row: R| format!("\n| {} |", row.as_ref().join(" | "));
    let body: String = rows.into_iter().map(line).collect();
    let rule = "---|".repeat(header.len());
    (!body.is_empty()).then(|| format!("| {} |\n|{rule}{body}", header.join(" | ")))
}
