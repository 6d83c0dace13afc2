//! Hides the credentials in URLs.

/// Puts `***` for the user, password and query of each URL in a text, even of a malformed one.
pub fn without_credentials(text: &str) -> String {
    text.split_inclusive(char::is_whitespace).map(url_without_credentials).collect()
}

/// The same for a text that is one URL, even if it holds spaces.
pub fn url_without_credentials(word: &str) -> String {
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
}
