use std::fs;

use repoquarry_dataset::{Manifest, Repository, sha256_file};
use repoquarry_smartcap::Caps;
use repoquarry_splits::Shares;
use tempfile::tempdir;

#[test]
fn a_manifest_starts_with_its_version_and_reads_back() {
    let folder = tempdir().unwrap();
    assert_eq!(Manifest::read(folder.path()).unwrap(), None);
    let mut manifest = Manifest::default();
    manifest.repositories.push(Repository::default());
    manifest.settings.seed = u64::MAX;
    manifest.settings.cap = Some(Caps::default());
    manifest.settings.in_repo_shares = Shares::new(85.0, 7.5, 7.5).unwrap();
    manifest.settings.other.insert("only".into(), ["qna"].into());
    let json = manifest.to_json();
    assert!(json.starts_with("{\n  \"format_version\": 3,\n"));
    for text in [json.clone(), format!("\u{feff}{}", json.replace('\n', "\r\n"))] {
        fs::write(folder.path().join(Manifest::FILE), text).unwrap();
        assert_eq!(Manifest::read(folder.path()).unwrap().as_ref(), Some(&manifest));
    }
}

#[test]
fn newer_foreign_and_cut_manifests_are_explained() {
    let folder = tempdir().unwrap();
    for (json, message) in [
        (r#"{"files": "changed", "format_version": 9}"#, "has format version 9"),
        (r#"{"name": "another program's"}"#, "missing field `format_version`"),
        (r#"{"format_version": 1, "files": ["#, "is not a manifest of ours"),
    ] {
        fs::write(folder.path().join(Manifest::FILE), json).unwrap();
        let error = Manifest::read(folder.path()).unwrap_err().to_string();
        assert!(error.contains(message) && error.contains(Manifest::FILE), "{error}");
    }
}

#[test]
fn digests_are_sha256() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("abc");
    fs::write(&path, "abc").unwrap();
    let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(sha256_file(path).unwrap(), expected);
}
