//! The library versions in the cache's keys are the ones that this workspace is built with.

const LIBRARIES: &str = include_str!("../crates/pipeline/src/cache/libraries.rs");

#[test]
fn every_library_in_a_key_has_its_locked_version() {
    let lock: toml::Table = include_str!("../Cargo.lock").parse().unwrap();
    let packages = lock["package"].as_array().unwrap();
    // Text in quotes comes in pairs of a name and a version.
    let quoted: Vec<_> = LIBRARIES.split('"').skip(1).step_by(2).collect();
    assert!(quoted.contains(&"tree-sitter-python"));
    for pair in quoted.chunks(2) {
        let named = packages.iter().filter(|package| package["name"].as_str() == Some(pair[0]));
        let locked: Vec<_> = named.filter_map(|package| package["version"].as_str()).collect();
        // Where a dependency of ours brings an older version too, ours is the last.
        assert_eq!(locked.last(), Some(&pair[1]), "update {} in cache/libraries.rs", pair[0]);
    }
}
