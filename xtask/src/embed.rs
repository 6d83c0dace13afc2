//! Runs a build that needs embeddings. xtask is compiled without candle, which is slow to compile,
//! so it passes such a build to a second binary that has it.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

/// Compiles `repoquarry` with the feature `embed`, and runs it on `args`.
pub(crate) fn run_with_feature(args: &[OsString]) -> Result<ExitCode> {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("Cargo.toml");
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["run", "--release", "-p", "repoquarry", "--features", "embed", "--manifest-path"]);
    cargo.arg(manifest).arg("--").args(args);
    crate::print_to_stderr(
        "note: embeddings need the feature `embed`, which takes minutes to compile once",
    );
    replace_process(cargo).context("cannot run cargo")
}

/// Replaces this process with `command`, so that a signal such as Ctrl-C reaches the build itself.
#[cfg(unix)]
fn replace_process(mut command: Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn replace_process(mut command: Command) -> std::io::Result<ExitCode> {
    let code = command.status()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
