//! Reads the text files that people write, and quotes from them without credentials.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use repoquarry_text::url_without_credentials;

use crate::error::{Error, Result};

const QUOTED_CHARS: usize = 120;

/// Reads a file as text, without its byte order mark and with `\n` for every line end.
pub fn read(path: &Path, max_mib: u64) -> Result<String> {
    let error = |cause: String| Error::Input { path: path.to_owned(), cause };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((max_mib << 20) + 1).read_to_end(&mut bytes))
        .map_err(|cause| error(format!("cannot be read: {cause}; check the path")))?;
    if bytes.len() as u64 > max_mib << 20 {
        return Err(error(format!("is over the limit of {max_mib} MiB; check the path")));
    }
    let (text, _, is_broken) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(at) = text.find(|it| it == '\0' || is_broken && it == '\u{fffd}') {
        let line = line_at(text.as_bytes(), at);
        return Err(error(format!("line {line} is not UTF-8; save the file as UTF-8")));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The number, from 1, of the line that holds a byte.
pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// Prepares a user's text for a message: in backticks, cut short, and without credentials.
pub(crate) fn quote(text: &str) -> String {
    let text = url_without_credentials(text.trim());
    let more = if text.chars().count() > QUOTED_CHARS { "…" } else { "" };
    // A mistake may be a character that cannot be seen, such as a no-break space.
    let shown = text.chars().take(QUOTED_CHARS).map(|c| match c {
        '"' | '\'' | '\\' => c.to_string(),
        _ => c.escape_debug().to_string(),
    });
    format!("`{}{more}`", String::from_iter(shown))
}
