//! Markdown in which users' text stays text.

/// Text for a paragraph or a table's cell, on one line.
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
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A count with its thousands apart.
pub(super) fn number(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", number(count / 1000), count % 1000),
    }
}

/// Cells are Markdown already. A table with no rows is no table.
pub(super) fn table<R: AsRef<[String]>>(
    header: &[&str],
    rows: impl IntoIterator<Item = R>,
) -> Option<String> {
    let line = |row: R| format!("\n| {} |", row.as_ref().join(" | "));
    let body: String = rows.into_iter().map(line).collect();
    let rule = "---|".repeat(header.len());
    (!body.is_empty()).then(|| format!("| {} |\n|{rule}{body}", header.join(" | ")))
}
