//! Builds with embeddings, for which the default binary lacks candle.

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
    crate::tell("note: embeddings need the feature `embed`, which takes minutes to compile once");
    hand_over(cargo).context("cannot run cargo")
}

/// In place of this process, so that a signal to it stops the build.
#[cfg(unix)]
fn hand_over(mut command: Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn hand_over(mut command: Command) -> std::io::Result<ExitCode> {
    let code = command.status()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
