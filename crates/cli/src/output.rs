//! The two standard streams, either of which may be closed.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use repoquarry_text::steers_terminal;
use serde::Serialize;

use crate::error::Error;

/// Writes a result to stdout. A reader that has gone, as `head` does, is no error.
pub(crate) fn print(text: impl Display) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line to stderr, in one piece. If that fails there is nowhere to say so.
pub(crate) fn tell(line: &str) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Prints a result for people, or as JSON.
pub(crate) fn print_result(
    result: &(impl Display + Serialize),
    as_json: bool,
) -> Result<(), Error> {
    if !as_json {
        return print(result);
    }
    let json = serde_json::to_string_pretty(result).expect("every key is a string");
    // serde_json escapes only ASCII's controls. The others can only be inside strings.
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        match c != '\n' && steers_terminal(c) {
            true => safe += &format!("\\u{:04x}", u32::from(c)),
            false => safe.push(c),
        }
    }
    print(safe + "\n")
}
