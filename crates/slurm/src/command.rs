//! Runs Slurm's own commands.

use std::env;
use std::process::{Command, Stdio};

use crate::error::{Error, Result};

/// Fails unless Slurm's commands are on `PATH`.
pub fn check_installed() -> Result<()> {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_missing = |name: &&str| !env::split_paths(&path).any(|it| it.join(name).is_file());
    match ["sbatch", "squeue"].into_iter().find(is_missing) {
        None => Ok(()),
        Some(name) => Err(Error::Command(format!(
            "{name} is not on PATH; run on a login node, load the cluster's slurm module, or use --executor local"
        ))),
    }
}

/// Returns what a command prints, or why it failed in its own words.
pub(crate) fn output_of(command: &mut Command) -> Result<String, String> {
    let name = command.get_program().display().to_string();
    match command.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        Ok(output) => {
            let said = String::from_utf8_lossy(&output.stderr);
            Err(format!("{name} failed ({}): {}", output.status, said.trim()))
        }
        Err(cause) => Err(format!("cannot run {name}: {cause}")),
    }
}
