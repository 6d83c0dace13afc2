//! The commands that look after the recipe and the shell.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use repoquarry_audit::last_commits;
use repoquarry_dataset::Manifest;
use repoquarry_pipeline::RuleSet;
use repoquarry_recipe::{PinnedSource, RECIPE_TEMPLATE, pinned_recipe};
use repoquarry_text::escape_line;

use super::tables::folder;
use crate::args::Command;
use crate::error::Error;
use crate::output::{print, tell};
use crate::text::shown;

pub(super) fn init(dir: &Path, from: Option<&Path>) -> Result<(), Error> {
    let recipe = from.map_or_else(|| Ok(RECIPE_TEMPLATE.to_owned()), recipe_of)?;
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
    if let Err(cause) = file.write_all(recipe.as_bytes()) {
        // Half a recipe would be in the way of the next try.
        let _ = fs::remove_file(&path);
        return Err(failed(cause));
    }
    let next = if from.is_some() { "Run" } else { "List your sources in it, then run" };
    print(format_args!("Wrote {name}. {next} `repoquarry build-dataset` beside it.\n"))
}

/// A dataset without a manifest is taken for the Code2LoRA authors', and gets their settings.
fn recipe_of(dataset: &Path) -> Result<String, Error> {
    let (commits, manifest) = (last_commits(folder(dataset)?)?, Manifest::read(dataset)?);
    let listed = manifest.iter().flat_map(|manifest| &manifest.repositories);
    let listed = BTreeMap::from_iter(listed.map(|repository| (&repository.id, repository)));
    let sources = commits.into_iter().map(|last| {
        let (mut source, listed) = (PinnedSource::default(), listed.get(&last.repo_id));
        source.url = listed.map(|it| {
            it.url.clone().unwrap_or_else(|| {
                tell(&format!(
                    "note: {} has no URL, so put its path in the recipe",
                    escape_line(&it.id)
                ));
                format!("./path/to/{}", it.id)
            })
        });
        source.commit = listed.and_then(|it| it.commit.clone()).unwrap_or(last.commit_sha);
        (source.id, source.split) = (last.repo_id, last.split);
        source
    });
    let settings = manifest.as_ref().map(|manifest| &manifest.settings);
    let rules = if settings.is_none_or(|it| it.rules == "paper") {
        RuleSet::Paper
    } else {
        RuleSet::Strict
    };
    let tests_by_content = settings.is_none_or(|it| it.other.contains_key("tests_by_content"));
    Ok(pinned_recipe(&Vec::from_iter(sources), rules, tests_by_content))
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
