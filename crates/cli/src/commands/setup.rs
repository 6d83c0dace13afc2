//! The commands that look after the recipe, the cache and the shell.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use indicatif::DecimalBytes;
use repoquarry_pipeline::RECIPE_TEMPLATE;

use crate::args::Command;
use crate::error::Error;
use crate::output::print;
use crate::progress::{self, Detail};
use crate::text::shown;

pub(super) fn init(dir: &Path) -> Result<(), Error> {
    let path = dir.join("dataset.toml");
    let name = shown(&path);
    let failed = |cause| {
        Error::Failed(format!(
            "cannot write {name}: {cause}; check the folder's permissions and the free space"
        ))
    };
    if dir.is_file() {
        return Err(Error::Usage(format!("{} is a file; name a folder", shown(dir))));
    }
    fs::create_dir_all(dir).map_err(failed)?;
    let mut file = File::create_new(&path).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => {
            Error::Usage(format!("{name} exists already; move it, or name another folder"))
        }
        _ => failed(cause),
    })?;
    if let Err(cause) = file.write_all(RECIPE_TEMPLATE.as_bytes()) {
        // Half a recipe would be in the way of the next try.
        let _ = fs::remove_file(&path);
        return Err(failed(cause));
    }
    print(format_args!(
        "Wrote {name}. List your sources in it, then run `repoquarry build-dataset` beside it.\n"
    ))
}

pub(super) fn clean(cache_dir: Option<&Path>, keep_clones: bool) -> Result<(), Error> {
    let (folder, bytes) = progress::watch(Detail::Normal, |observer| {
        repoquarry_pipeline::clean(cache_dir, keep_clones, observer)
    })?;
    print(format_args!("Freed {} in {}\n", DecimalBytes(bytes), shown(&folder)))
}

pub(super) fn completions(shell: Shell) -> Result<(), Error> {
    // The generators would offer the hidden command too.
    let all = Command::command();
    let visible = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let program = clap::Command::new("repoquarry").version(env!("CARGO_PKG_VERSION"));
    // Into memory, because the generators panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program.subcommands(visible), "repoquarry", &mut script);
    print(String::from_utf8_lossy(&script))
}
