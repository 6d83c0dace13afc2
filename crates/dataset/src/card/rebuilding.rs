//! The card's section on getting the same bytes again.

use super::markdown::text;
use crate::{Manifest, Table};

pub(super) fn rebuilding(manifest: &Manifest) -> Vec<String> {
    vec![format!(
        "## How to rebuild it\n\n\
         With {}, the same inputs and settings give the same bytes. With the builder's recipe and \
         its `dataset.lock`:\n\n\
         ```sh\nrepoquarry build-dataset --recipe dataset.toml --locked {}\n```\n\n\
         If the sources were named on the command line, `dataset.lock` is in this folder: name them \
         and any tokenizer, model, benchmark or `--until` again, and pass this folder as `--out`. With no lock file, name \
         each repository as `ID=URL#COMMIT` from the table above, in a recipe that has the \
         `settings` of `manifest.json` and pins each to its listed split. \
         `repoquarry verify path/to/this/folder` checks a copy.",
        text(&manifest.generator),
        flags(manifest).join(" ")
    )]
}

/// The flags that repeat the settings, in case the builder overrode the recipe with flags. No free
/// text is copied from the manifest, because a reader will paste these into a shell.
fn flags(manifest: &Manifest) -> Vec<String> {
    let settings = &manifest.settings;
    let rules = if settings.rules == "paper" { "paper" } else { "strict" };
    let only = settings.other.get("only").and_then(|only| only.as_array());
    let mut parts = vec!["qna", "docstrings", "snapshots"];
    parts.retain(|part| only.is_none_or(|only| only.iter().any(|listed| listed == part)));
    let keeps_rejected = settings.other.get("keep_rejected").is_some_and(|value| *value == true);
    let has_no_tokenizer = manifest.tokenizer.is_none() && !manifest.funnels.is_empty();
    let is_date = |text: &&str| text.bytes().all(|it| it.is_ascii_digit() || b"-:TZ".contains(&it));
    let holdout_after =
        settings.other.get("holdout_after").and_then(|it| it.as_str()).filter(is_date);
    let languages =
        settings.other.get("languages").and_then(|it| it.as_array()).into_iter().flatten();
    let languages = Vec::from_iter(
        languages
            .filter_map(|it| Some(repoquarry_languages::AnyLanguage::named(it.as_str()?)?.key())),
    );
    let flags = [
        (true, format!("--rules {rules} --seed {}", settings.seed)),
        (parts.len() < 3, format!("--only {}", parts.join(","))),
        (!languages.is_empty(), format!("--languages {}", languages.join(","))),
        (settings.cap.is_none(), "--no-cap".to_owned()),
        (manifest.file(Table::Definitions).is_some(), "--context".to_owned()),
        (holdout_after.is_some(), format!("--holdout-after {}", holdout_after.unwrap_or_default())),
        (keeps_rejected, "--keep-rejected".to_owned()),
        (
            settings.other.contains_key("drop_credentials") && !manifest.drops_credentials(),
            "--keep-credentials".to_owned(),
        ),
        (has_no_tokenizer, "--tokenizer none".to_owned()),
        (manifest.embedding_model.is_some(), "--embed".to_owned()),
    ];
    flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect()
}
