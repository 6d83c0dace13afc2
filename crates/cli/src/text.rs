//! Paths, URLs and times, as the command line shows them.

use std::path::Path;
use std::time::Duration;

use repoquarry_audit::terminal::escape_line;

/// Shows a path, relative to the current folder when it is inside that.
pub(crate) fn shown(path: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    let inside = path.strip_prefix(current).or(path.strip_prefix("."));
    let short = inside.ok().filter(|inside| *inside != Path::new(""));
    escape_line(&short.unwrap_or(path).to_string_lossy())
}

/// Puts `***` for the user, password and query of each URL in a text, even of a malformed one.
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

/// Shows a duration as `0.4s`, `12s`, `3m 05s` or `2h 10m`.
pub(crate) fn time(duration: Duration) -> String {
    match duration.as_secs() {
        0..10 => format!("{:.1}s", duration.as_secs_f64()),
        seconds @ 10..60 => format!("{seconds}s"),
        seconds @ 60..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn times_read_well() {
        let times = [0.44, 12.9, 185.0, 7830.0].map(|s| time(Duration::from_secs_f64(s)));
        assert_eq!(times, ["0.4s", "12s", "3m 05s", "2h 10m"]);
    }
}
