//! The public API of `repoquarry` in release 0.1.

use std::ffi::OsString;
use std::process::ExitCode;

use repoquarry::{main, main_or_else};

fn call_main(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    main(args)
}

fn call_main_or_else(
    args: impl IntoIterator<Item = OsString>,
    embed_elsewhere: impl FnOnce() -> ExitCode,
) -> ExitCode {
    main_or_else(args, embed_elsewhere)
}
