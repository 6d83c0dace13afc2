//! Text for people: counts, times and tables, with nothing in them that steers a terminal.

use std::path::Path;
use std::time::Duration;

use indicatif::HumanCount;

/// Whether it is a control character or changes the direction of writing.
pub(crate) fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with those characters written as escapes.
pub(crate) fn harmless_line(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers_terminal(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// As [`harmless_line`], but line breaks stay.
pub(crate) fn harmless(text: &str) -> String {
    text.lines().map(harmless_line).collect::<Vec<_>>().join("\n")
}

/// A path, from the current folder when it is inside that.
pub(crate) fn shown(path: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    let inside = path.strip_prefix(current).or(path.strip_prefix("."));
    let short = inside.ok().filter(|inside| *inside != Path::new(""));
    harmless_line(&short.unwrap_or(path).to_string_lossy())
}

/// `text` with `***` for the user, password and query of each URL. It need not be a valid one.
pub(crate) fn without_credentials(text: &str) -> String {
    text.split_inclusive(char::is_whitespace).map(word_without_credentials).collect()
}

fn word_without_credentials(word: &str) -> String {
    // A path shows `https://host` as `https:/host`.
    let after_scheme = word.find("://").map(|at| at + 3).or(word.find(":/").map(|at| at + 2));
    let mut safe = word.to_owned();
    if let (Some(start), Some(query)) = (after_scheme, word.rfind('?'))
        && query > start
        && !word[query..].contains('@')
    {
        let end = word.trim_end_matches(|c: char| c.is_whitespace() || "'`\",:;".contains(c)).len();
        safe.replace_range(query + 1..end, "***");
    }
    let start = after_scheme.unwrap_or(word.len() - word.trim_start_matches(['\'', '`']).len());
    if let Some(user) = safe.rfind('@').and_then(|at| safe.get(start..at))
        && user != "git"
        && (after_scheme.is_some() || user.contains(':'))
    {
        safe.replace_range(start..start + user.len(), "***");
    }
    safe
}

/// A count with commas between thousands.
pub(crate) fn number(count: u64) -> String {
    HumanCount(count).to_string()
}

/// Such as `1 row` or `1,200 repositories`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", number(count)),
        (_, None) => format!("{} {noun}s", number(count)),
    }
}

/// Such as `0.4s`, `12s`, `3m 05s` or `2h 10m`.
pub(crate) fn time(duration: Duration) -> String {
    match duration.as_secs() {
        0..10 => format!("{:.1}s", duration.as_secs_f64()),
        seconds @ 10..60 => format!("{seconds}s"),
        seconds @ 60..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

/// A line for each row, with the first column set to the left and the rest to the right.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<_>> =
        rows.iter().map(|row| row.iter().map(|cell| harmless_line(cell)).collect()).collect();
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(width(column) - cell.chars().count());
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
        assert_eq!(harmless("é\x1b[2J\r\u{9b}\n\u{202e}"), "é\\u{1b}[2J\\r\\u{9b}\n\\u{202e}");
        assert_eq!(harmless_line("a\nb"), "a\\nb");
    }

    #[test]
    fn credentials_are_hidden() {
        for (text, shown) in [
            ("value 'https://u:secret@host/o/n' for", "value 'https://***@host/o/n' for"),
            ("--x=id=https://secret@host/o", "--x=id=https://***@host/o"),
            ("https://u:se/c?r@et@host/o", "https://***@host/o"),
            ("in /tmp/https:/secret@host/o;", "in /tmp/https:/***@host/o;"),
            ("'https://host/o?token=secret'\n", "'https://host/o?***'\n"),
            ("'u:secret@host:o/n'", "'***@host:o/n'"),
        ] {
            assert_eq!(without_credentials(text), shown);
        }
        let plain = "ssh://git@host/o git@host:o/n a@b.c https://host/o what?";
        assert_eq!(without_credentials(plain), plain);
    }

    #[test]
    fn a_password_is_hidden_whatever_surrounds_it() {
        let pieces = ["://", ":/", "@", "?", "'", ":", "é", " ", "/", "git", "="];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut noise = || -> String {
                (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect()
            };
            let text = format!("{}https://u:secret@host{}", noise(), noise());
            assert!(!without_credentials(&text).contains("secret"), "{text}");
        }
    }

    #[test]
    fn counts_and_times_read_well() {
        let counts = [counted(1, "row"), counted(0, "row"), counted(5000, "repository")];
        assert_eq!(counts, ["1 row", "0 rows", "5,000 repositories"]);
        let times = [0.44, 12.9, 185.0, 7830.0].map(|s| time(Duration::from_secs_f64(s)));
        assert_eq!(times, ["0.4s", "12s", "3m 05s", "2h 10m"]);
    }
}
