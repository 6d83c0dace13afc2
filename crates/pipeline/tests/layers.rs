//! No two modules of this crate depend on each other, directly or through others.

use std::fs;
use std::path::Path;

fn text_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|entry| text_of(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

#[test]
fn a_module_uses_only_those_declared_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = text_of(&source.join("lib"));
    let modules: Vec<_> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let mut uses = 0;
    for (position, module) in modules.iter().enumerate() {
        for path in text_of(&source.join(module)).split("crate::").skip(1) {
            // This is `a` in `crate::a::b`, or both names in `crate::{a, b}`.
            let names = path.trim_start_matches('{').split([':', ';', '}', ')']).next().unwrap();
            for used in names.split(',').map(str::trim) {
                assert!(modules[..=position].contains(&used), "{module} uses {used}");
                uses += 1;
            }
        }
    }
    assert!(uses > modules.len());
}
