//! The shape of the code: which module may use which, and who may know a language.

use std::fs;
use std::path::{Path, PathBuf};

fn crates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates")
}

/// The text of a module, or of all the Rust files in its folder.
fn text_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|entry| text_of(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it != "rs") => String::new(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

#[test]
fn a_module_uses_only_those_declared_above_it() {
    for name in ["pipeline", "audit"] {
        let source = crates().join(name).join("src");
        let root = text_of(&source.join("lib"));
        let modules = Vec::from_iter(
            root.lines().filter_map(|it| it.strip_prefix("mod ")?.strip_suffix(';')),
        );
        // An item that is named by way of the crate's root counts as its module.
        let home = |item: &str| {
            let exports = |line: &&str| {
                line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == item)
            };
            root.split("pub use ").skip(1).find(exports)?.split(':').next()
        };
        let mut uses = 0;
        for (position, module) in modules.iter().enumerate() {
            for path in text_of(&source.join(module)).split("crate::").skip(1) {
                // This is `a` in `crate::a::b`, or both names in `crate::{a, b}`.
                let names =
                    path.trim_start_matches('{').split([':', ';', '}', ')']).next().unwrap();
                for used in names.split(',').map(str::trim) {
                    let used =
                        if modules.contains(&used) { used } else { home(used).unwrap_or(used) };
                    assert!(modules[..=position].contains(&used), "{name}: {module} uses {used}");
                    uses += 1;
                }
            }
        }
        assert!(uses > modules.len());
    }
}

#[test]
fn only_pythons_own_crates_depend_on_its_syntax() {
    let mut users = Vec::new();
    for entry in fs::read_dir(crates()).unwrap().map(Result::unwrap) {
        let manifest = fs::read_to_string(entry.path().join("Cargo.toml")).unwrap();
        let is_pythons = |line: &str| {
            ["repoquarry-python", "repoquarry-context", "ruff_", "tree-sitter-python"]
                .iter()
                .any(|it| line.starts_with(it))
        };
        users.extend(manifest.lines().any(is_pythons).then(|| entry.file_name()));
    }
    users.sort();
    // The docstring recipe of `filters` is for Python alone.
    assert_eq!(users, ["context", "filters", "languages", "python"]);
}
