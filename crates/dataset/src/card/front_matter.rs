//! The card's YAML, which tells `datasets` and the hub where the splits are. It holds no user text.

use xxhash_rust::xxh3::xxh3_128;

use super::licenses::licenses;
use super::{Split, splits, suites};
use crate::{Manifest, Suite};

pub(super) fn front_matter(manifest: &Manifest) -> String {
    let mut yaml = "---\n".to_owned();
    let licenses = String::from_iter(licenses(manifest).iter().map(|name| format!("- {name}\n")));
    if !licenses.is_empty() {
        yaml += &format!("license:\n{licenses}");
    }
    yaml += "task_categories:\n- text-generation\ntags:\n- code\n- python\n- repoquarry\n";
    let splits = splits(manifest);
    if !splits.is_empty() {
        yaml += "configs:\n";
    }
    for (suite, split) in suites(manifest) {
        yaml += &config(suite.name(), &[(suite.name(), &split)]);
        // Only training rows are ever the default, so that no one trains on a suite by mistake.
        if suite == Suite::Train {
            yaml += "  default: true\n";
        }
        if split.table.stem() == "cr_train" {
            let part = suite.name().trim_start_matches("ir_");
            yaml += &format!("  filters: [[\"in_repo_split\", \"==\", \"{part}\"]]\n");
        }
    }
    for of_kind in splits.chunk_by(|a, b| a.config == b.config) {
        let named = Vec::from_iter(of_kind.iter().map(|split| (split.table.stem(), split)));
        yaml += &config(&of_kind[0].config, &named);
    }
    yaml + "---"
}

fn config(name: &str, splits: &[(&str, &Split<'_>)]) -> String {
    // `datasets` caches a local folder by this YAML and not by its files. A digest of the
    // files in the description keeps it from loading stale rows after a rebuild.
    let digests = String::from_iter(splits.iter().map(|(_, split)| &*split.file.sha256));
    let digest = xxh3_128(digests.as_bytes());
    let files = splits
        .iter()
        .map(|(name, it)| format!("  - split: {name}\n    path: {}\n", it.table.path()));
    let files = String::from_iter(files);
    format!("- config_name: {name}\n  description: Build {digest:032x}\n  data_files:\n{files}")
}
