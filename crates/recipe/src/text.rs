//! Reads the text files that people write, and quotes from them without credentials.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

const QUOTED_CHARS: usize = 120;

/// Reads a file as text, without its byte order mark and with `\n` for every line end.
pub(crate) fn read(path: &Path, max_mib: u64) -> Result<String> {
    let error = |cause: String| Error::Input { path: path.to_owned(), cause };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((max_mib << 20) + 1).read_to_end(&mut bytes))
        .map_err(|cause| error(format!("cannot be read: {cause}; check the path")))?;
    if bytes.len() as u64 > max_mib << 20 {
        return Err(error(format!("is over the limit of {max_mib} MiB; check the path")));
    }
    if bytes.contains(&0) {
        return Err(error("is UTF-16, or not text at all; save it as UTF-8 text".to_owned()));
    }
    let text = std::str::from_utf8(&bytes).map_err(|cause| {
        let line = line_at(&bytes, cause.valid_up_to());
        error(format!("line {line} is not UTF-8; save the file as UTF-8"))
    })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// The number, from 1, of the line that holds a byte.
pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// Prepares a user's text for a message: in backticks, cut short, and without credentials.
pub(crate) fn quote(text: &str) -> String {
    let text = redact(text.trim());
    let more = if text.chars().count() > QUOTED_CHARS { "…" } else { "" };
    // A mistake may be a character that cannot be seen, such as a no-break space.
    let shown = text.chars().take(QUOTED_CHARS).map(|c| match c {
        '"' | '\'' | '\\' => c.to_string(),
        _ => c.escape_debug().to_string(),
    });
    format!("`{}{more}`", String::from_iter(shown))
}

/// Hides all that could be the user, password or query of a URL, even of a malformed one.
pub(crate) fn redact(text: &str) -> String {
    let mut text = text.to_owned();
    if let (Some(first), Some(last)) = (text.find('@'), text.rfind('@')) {
        let before = &text[..first];
        let word = || before.rfind([' ', '"', '`']).map_or(0, |index| index + 1);
        text.replace_range(before.find("://").map_or_else(word, |index| index + 3)..last, "***");
    }
    if let (Some(first), Some(last)) = (text.find('?'), text.rfind('?')) {
        let end = text[last..].find([' ', '"', '`']).map_or(text.len(), |length| last + length);
        if end > first + 1 {
            text.replace_range(first + 1..end, "***");
        }
    }
    text
}
