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
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A count with commas between thousands.
pub(super) fn number(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", number(count / 1000), count % 1000),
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
