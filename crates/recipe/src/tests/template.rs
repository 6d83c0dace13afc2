//! The recipe that `repoquarry init` writes.

use super::*;
use crate::RECIPE_TEMPLATE;

/// In the template, prose has a space after its `#` and a setting has none.
fn uncommented() -> String {
    let setting = |line: &'static str| line.strip_prefix('#').filter(|rest| !rest.starts_with(' '));
    Vec::from_iter(RECIPE_TEMPLATE.lines().map(|line| setting(line).unwrap_or(line))).join("\n")
}

#[test]
fn the_template_builds_the_sample() {
    let folder = Folder::new();
    let (config, plain) =
        (folder.recipe(RECIPE_TEMPLATE).unwrap(), folder.config(sample()).unwrap());
    assert!(folder.repositories(&config).contains(&"sample/ledger sample".to_owned()));
    assert_eq!(folder.repositories(&config), folder.repositories(&plain));
    assert_eq!(config.tokenizer, Some(Location::Sample));
}

#[test]
fn the_template_shows_the_true_defaults() {
    let folder = Folder::new();
    folder.write("repos.txt", "o/n");
    let mut shown = folder.recipe(&uncommented()).unwrap().settings;
    // These four are examples.
    assert!(shown.holdout_after.take().is_some());
    assert!(shown.allow_licenses.take().is_some());
    assert!(shown.extract.test_paths.take().is_some() && shown.extract.vendored.take().is_some());
    assert_eq!(shown.extract.languages(), repoquarry_extract::Settings::default().languages());
    shown.extract.languages = None;
    assert_eq!(format!("{shown:?}"), format!("{:?}", folder.config(sample()).unwrap().settings));
}

#[test]
fn the_template_shows_every_key() {
    let folder = Folder::new();
    let template: toml::Value = toml::from_str(&uncommented()).unwrap();
    let tables = ["cap", "snapshot_cap", "docstrings", "limits", "embedding", "slurm"];
    let tables = tables.map(|name| (format!("[{name}]"), &template[name]));
    let lists =
        ["repo", "import", "decontaminate"].map(|name| (format!("[[{name}]]"), &template[name][0]));
    for (header, table) in tables.into_iter().chain(lists).chain([(String::new(), &template)]) {
        let message = folder.refusal(folder.recipe(&format!("{header}\nwrong = 1")));
        let (_, allowed) = message.split_once("expected one of").unwrap();
        for key in allowed.split('`').skip(1).step_by(2) {
            assert!(table.get(key).is_some(), "{header} {key}");
        }
    }
}
