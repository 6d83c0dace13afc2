//! The two standard streams, either of which may be closed.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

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
