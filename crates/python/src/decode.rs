//! Decodes the bytes of a source file by Python's rules (PEP 263).
//!
//! A *coding line* is a comment such as `# coding: latin-1` in a file's first two lines.

use std::borrow::Cow;

use encoding_rs::Encoding;
use memchr::{memchr, memmem};
use repoquarry_language::DecodeError;

/// Decodes as Python does: UTF-8 unless a coding line says otherwise, without a byte order mark,
/// and with every line end a `\n`.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    let after_bom = bytes.strip_prefix(b"\xEF\xBB\xBF");
    let bytes = after_bom.unwrap_or(bytes);
    // An editor that writes a byte order mark saves UTF-8, whatever the coding line says.
    let name = declared_encoding(bytes).filter(|_| after_bom.is_none());
    let text = decode_as(bytes, name.as_deref().unwrap_or("utf-8"))?;
    Ok(match memchr(b'\r', text.as_bytes()) {
        Some(_) => Cow::Owned(with_plain_line_ends(&text)),
        None => text,
    })
}

fn with_plain_line_ends(text: &str) -> String {
    let (mut plain, mut copied) = (String::with_capacity(text.len()), 0);
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        plain += &text[copied..at];
        copied = at + 1;
        if !text[copied..].starts_with('\n') {
            plain.push('\n');
        }
    }
    plain + &text[copied..]
}

fn decode_as<'a>(bytes: &'a [u8], name: &str) -> Result<Cow<'a, str>, DecodeError> {
    let invalid = || DecodeError::Invalid(name.to_owned());
    // Emacs appends the kind of line end to the name, as in `utf-8-unix`.
    let base = ["-unix", "-dos", "-mac", "-sig"].iter().find_map(|end| name.strip_suffix(end));
    // encoding_rs knows the web's names. These names of Python's are missing there, or mean another
    // encoding.
    let label = match base.unwrap_or(name) {
        "latin-1" | "latin1" | "latin" | "l1" | "iso-latin-1" | "iso-8859-1" | "iso8859-1" => {
            return Ok(encoding_rs::mem::decode_latin1(bytes));
        }
        "ascii" | "us-ascii" if !bytes.is_ascii() => return Err(invalid()),
        "u8" | "utf" => "utf-8",
        "latin-2" => "latin2",
        "latin-9" | "latin9" => "l9",
        "cp932" => "shift-jis",
        "cp936" | "euc-cn" => "gbk",
        "cp949" | "euckr" => "euc-kr",
        "cp950" => "big5",
        "eucjp" => "euc-jp",
        "mac-roman" | "macroman" => "macintosh",
        other => other,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
        .filter(|encoding| encoding.is_ascii_compatible())
        .ok_or_else(|| DecodeError::UnknownEncoding(name.to_owned()))?
        .decode_without_bom_handling_and_without_replacement(bytes)
        .ok_or_else(invalid)
}

/// The encoding that a coding line names, in lower case and with `-` for `_`.
fn declared_encoding(mut bytes: &[u8]) -> Option<String> {
    for _ in 0..2 {
        let end = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
        let (line, rest) = bytes.split_at(end);
        let line = line.trim_ascii_start();
        if !line.is_empty() && line[0] != b'#' {
            return None;
        }
        let name =
            memmem::find_iter(line, b"coding").find_map(|at| name_after_coding(&line[at + 6..]));
        if name.is_some() {
            return name;
        }
        bytes = rest.strip_prefix(b"\r\n").or(rest.get(1..))?;
    }
    None
}

fn name_after_coding(rest: &[u8]) -> Option<String> {
    let rest = rest.strip_prefix(b":").or(rest.strip_prefix(b"="))?.trim_ascii_start();
    let name: String = rest
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
        .map(|&byte| if byte == b'_' { '-' } else { char::from(byte.to_ascii_lowercase()) })
        .collect();
    (!name.is_empty()).then_some(name)
}
