use repoquarry_dataset::{Failure, FileEntry, Funnel, Manifest, Repository, Resource, card};

fn with_files(files: &[(&str, u64)]) -> Manifest {
    let mut manifest = Manifest::default();
    for &(path, rows) in files {
        let mut file = FileEntry::default();
        (file.path, file.rows, file.sha256) = (format!("{path}.parquet"), rows, rows.to_string());
        manifest.files.push(file);
    }
    manifest
}

fn yaml_values(manifest: &Manifest, key: &str) -> Vec<String> {
    let card = card(manifest);
    let lines = card.lines().skip(1).take_while(|&line| line != "---");
    lines.filter_map(|line| Some(line.split_once(key)?.1.to_owned())).collect()
}

#[test]
fn only_splits_with_rows_are_listed() {
    let mut manifest = with_files(&[
        ("commits/cr_train", 0),
        ("docstrings-rejected/train", 9),
        ("qna/cr_test", 2),
        ("qna/cr_train", 1_002_003),
        ("qna/cr_val", 0),
        ("snapshots/qna/ir_val", 4),
    ]);
    manifest.suites = [("train", 1_002_000), ("ir_test", 3), ("cr_test", 2)]
        .map(|(name, rows)| (name.into(), rows))
        .into();
    let configs = ["train", "ir_test", "cr_test", "qna", "snapshots_qna"];
    assert_eq!(yaml_values(&manifest, "config_name: "), configs);
    assert_eq!(yaml_values(&manifest, "split: ")[3..], ["cr_train", "cr_test", "ir_val"]);
    assert_eq!(yaml_values(&manifest, "\"==\", "), ["\"train\"]]", "\"test\"]]"]);
    let text = card(&manifest);
    assert!(text.find("default: true") < text.find("config_name: ir_test"));
    manifest.suites.remove("train");
    assert!(yaml_values(&manifest, "default: ").is_empty());
    assert!(
        card(&manifest).contains("| `qna` | `cr_train` | 1,002,003 | `qna/cr_train.parquet` |")
    );
    assert!(!card(&with_files(&[("qna/cr_train", 0)])).contains("configs"));
}

#[test]
fn a_configs_description_changes_with_its_files() {
    let descriptions = |rows| {
        let manifest = with_files(&[("qna/cr_train", rows), ("docstrings/train", 5)]);
        yaml_values(&manifest, "description: ")
    };
    let (before, after) = (descriptions(1), descriptions(2));
    assert!(before[1] != after[1] && before[2] == after[2]);
}

#[test]
fn funnels_with_different_steps_share_one_table() {
    let mut manifest = Manifest::default();
    for (source, dropped) in
        [("one", vec![("short", 2)]), ("two", vec![("broken", 1), ("short", 4)])]
    {
        let mut funnel = Funnel::default();
        funnel.dropped = dropped.into_iter().map(|(reason, rows)| (reason.into(), rows)).collect();
        (funnel.source, funnel.found) = (source.into(), 9);
        manifest.funnels.push(funnel);
    }
    let rows = "| Found | 9 | 9 |\n| Dropped: short | 2 | 4 |\n| Dropped: broken | 0 | 1 |\n";
    assert!(card(&manifest).contains(rows));
}

#[test]
fn users_text_stays_text() {
    let card_with = |text: &str| {
        let owned = || text.to_owned();
        let mut repository = Repository::default();
        (repository.id, repository.url, repository.commit) =
            (owned(), Some(owned()), Some(owned()));
        (repository.license, repository.excluded) = (Some(owned()), Some(owned()));
        repository.skipped.insert(owned(), 1);
        let mut import = Resource::default();
        (import.source, import.name, import.revision) = (Some(owned()), owned(), Some(owned()));
        let (mut failure, mut funnel) = (Failure::default(), Funnel::default());
        (failure.subject, failure.cause, funnel.source) = (owned(), owned(), owned());

        let mut manifest = Manifest::default();
        (manifest.repositories, manifest.imports) = (vec![repository], vec![import]);
        (manifest.failures, manifest.funnels) = (vec![failure], vec![funnel]);
        card(&manifest)
    };
    let plain = card_with("PLAIN");
    assert_eq!(plain.matches("PLAIN").count(), 12);
    let escaped = r"&lt;/script&gt; \| \*a\* \[b\](c) \`d\` \\ &amp;amp;  # e";
    assert_eq!(
        card_with("</script> | *a* [b](c) `d` \\ &amp;\r\n# e"),
        plain.replace("PLAIN", escaped)
    );
}
