use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::mpsc;

use repoquarry_dataset::{FileEntry, Manifest, Suite, Table};
use repoquarry_progress::{Callback, Event};
use repoquarry_splits::CrossRepoSplit;
use tempfile::{TempDir, tempdir};

use super::*;
use crate::dataset::{DATASET, PAGES};
use crate::error::Result;

const QNA: Table = Table::Qna(CrossRepoSplit::Train);
const COMMITS: Table = Table::Commits(CrossRepoSplit::Train);
const SNAPSHOT: Table = Table::SnapshotQna(Suite::Train);

type Tables<'a> = &'a [(Table, &'a str)];
/// From one to the other, a table changes, one stays, one goes and one comes.
const OLD: Tables<'_> = &[(QNA, "old"), (COMMITS, "same"), (SNAPSHOT, "stale")];
const NEW: Tables<'_> =
    &[(QNA, "new"), (COMMITS, "same"), (Table::Docstrings(CrossRepoSplit::Train), "added")];

/// The text of every file, and None for every folder.
type Tree = BTreeMap<String, Option<String>>;

fn tree(folder: &Path) -> Tree {
    let mut all = Tree::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        all.insert(name.clone(), fs::read_to_string(entry.path()).ok());
        if entry.file_type().unwrap().is_dir() {
            let inner = tree(&entry.path()).into_iter();
            all.extend(inner.map(|(path, text)| (format!("{name}/{path}"), text)));
        }
    }
    all
}

fn write(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn append(folder: &Path, name: &str, text: &str) -> String {
    let text = fs::read_to_string(folder.join(name)).unwrap() + text;
    write(folder, name, &text);
    text
}

/// Opens the folder, and stages the tables that it lacks.
fn stage(folder: &Path, tables: Tables<'_>) -> Result<(Publication, Manifest)> {
    let output = Publication::open(folder, &Vec::from_iter(tables.iter().map(|it| it.0)), &())?;
    let mut manifest = Manifest::default();
    manifest.generator = "repoquarry 1".to_owned();
    for (table, text) in tables {
        let mut file = FileEntry::default();
        (file.path, file.bytes) = (table.path(), text.len() as u64);
        file.sha256 = seal::digest(text.as_bytes());
        if output.previous().is_none() || !holds(folder, &file) {
            write(output.staging(), &file.path, text);
        }
        manifest.files.push(file);
    }
    Ok((output, manifest))
}

/// Returns the notes.
fn build(folder: &Path, tables: Tables<'_>) -> Result<String> {
    let (output, manifest) = stage(folder, tables)?;
    let (sender, notes) = mpsc::channel::<String>();
    let tell = |event: Event<'_>| _ = sender.send(format!("{event:?}"));
    output.publish(&manifest, "card", "report", &Callback::new(&tell))?;
    Ok(notes.try_iter().collect())
}

fn built(tables: Tables<'_>) -> TempDir {
    let folder = tempdir().unwrap();
    build(folder.path(), tables).unwrap();
    folder
}

fn built_with(tables: Tables<'_>, more: &[(&str, &str)]) -> Tree {
    let folder = built(tables);
    more.iter().for_each(|(name, text)| write(folder.path(), name, text));
    tree(folder.path())
}

#[test]
fn a_rebuild_leaves_what_a_first_build_does_and_the_users_files() {
    let theirs = [("dataset.lock", "a"), ("qna/notes.txt", "b"), ("qna/cr_val.parquet", "c")];
    let folder = built(OLD);
    theirs.iter().for_each(|(name, text)| write(folder.path(), name, text));
    assert_eq!(build(folder.path(), NEW).unwrap(), "");
    let found = tree(folder.path());
    assert_eq!(found, built_with(NEW, &theirs));
    assert_eq!(found[&QNA.path()].as_deref(), Some("new"));
    assert!(!found.keys().any(|name| name.starts_with('.')), "{found:?}");
}

#[test]
fn a_kill_after_any_step_leaves_the_old_dataset_or_the_new() {
    // A copy of the folder is what a kill at that moment would leave.
    let recover = |folder: &Path| {
        let copy = tempdir().unwrap();
        for (name, text) in tree(folder) {
            match text {
                Some(text) => write(copy.path(), &name, &text),
                None => fs::create_dir_all(copy.path().join(name)).unwrap(),
            }
        }
        drop(
            Publication::open(copy.path(), &[QNA, Table::Docstrings(CrossRepoSplit::Train)], &())
                .unwrap(),
        );
        tree(copy.path())
    };
    let files = |all: Tree| Vec::from_iter(all.into_iter().filter(|(_, text)| text.is_some()));
    for start in ["empty", "built", "edited", "damaged"] {
        let temporary = if start == "empty" { tempdir().unwrap() } else { built(OLD) };
        let folder = temporary.path();
        let after = match start {
            "edited" => built_with(NEW, &[("README.edited.md", &append(folder, PAGES[0], "!"))]),
            "damaged" => {
                let damaged = append(folder, Manifest::FILE, "!");
                let kept = [("manifest.json.old", &*damaged), ("qna/cr_train.parquet.old", "old")];
                built_with(NEW, &[kept[0], kept[1], (&SNAPSHOT.path(), "stale")])
            }
            _ => built_with(NEW, &[]),
        };
        let before = tree(folder);
        let (output, manifest) = stage(folder, NEW).unwrap();
        assert_eq!(recover(folder), before, "{start}");
        output.prepare(&manifest, ["card", "report"]).unwrap();
        assert_eq!(files(recover(folder)), files(before), "{start}");
        output.files.commit().unwrap();
        for step in journal::remaining(folder, &DATASET).unwrap() {
            assert_eq!(recover(folder), after, "{start}, before {step:?}");
            step.take(folder, &DATASET, &()).unwrap();
        }
        drop(output);
        assert_eq!(tree(folder), after, "{start}");
    }
}

#[test]
fn a_failure_before_the_commit_leaves_the_old_dataset() {
    let faults: [fn(&Path); 3] = [
        |staging| fs::create_dir(staging.join(Manifest::FILE)).unwrap(),
        |staging| write(staging, &QNA.path(), "n"),
        |staging| write(staging, &COMMITS.path(), "longer"),
    ];
    for fault in faults {
        let folder = built(OLD);
        let (output, manifest) = stage(folder.path(), NEW).unwrap();
        fault(output.staging());
        assert!(matches!(output.publish(&manifest, "", "", &()), Err(Error::Disk(_))));
        assert_eq!(tree(folder.path()), built_with(OLD, &[]));
    }
}

#[test]
fn a_foreign_file_in_the_way_is_named_and_left_alone() {
    let other = r#"{"format_version": 1, "generator": "other"}"#;
    let names = ["README.md", "report.html", "manifest.json", "qna", "qna/cr_train.parquet"];
    for (name, text) in names.into_iter().flat_map(|name| [(name, "theirs"), (name, other)]) {
        let folder = tempdir().unwrap();
        write(folder.path(), name, text);
        let before = tree(folder.path());
        let error = stage(folder.path(), NEW).unwrap_err();
        assert!(matches!(&error, Error::Occupied { path } if path.ends_with(name)), "{error}");
        assert_eq!(tree(folder.path()), before);
    }

    let (folder, late) = (built(OLD), Table::Docstrings(CrossRepoSplit::Train).path());
    let (output, manifest) = stage(folder.path(), NEW).unwrap();
    write(folder.path(), &late, "theirs");
    assert!(matches!(output.publish(&manifest, "", "", &()), Err(Error::Occupied { .. })));
    assert_eq!(tree(folder.path()), built_with(OLD, &[(&late, "theirs")]));
}

#[test]
fn each_edit_of_the_card_is_kept() {
    let folder = built(OLD);
    let first = append(folder.path(), "README.md", "Cite us.\n");
    assert!(build(folder.path(), OLD).unwrap().contains("README.edited.md"));
    let second = append(folder.path(), "README.md", "").replace("card", "ours");
    write(folder.path(), "README.md", &second);
    assert!(build(folder.path(), NEW).unwrap().contains("README.edited-2.md"));
    let kept = [("README.edited.md", &*first), ("README.edited-2.md", &second)];
    assert_eq!(tree(folder.path()), built_with(NEW, &kept));
}

#[test]
fn any_damage_is_noticed_and_mended() {
    let folder = built(NEW);
    let is_current = || stage(folder.path(), NEW).map(|(it, new)| it.is_current(&new)).unwrap();
    assert!(is_current());
    let damage = [
        (QNA.path(), Some("NEW".to_owned())),
        (QNA.path(), None),
        (Manifest::FILE.to_owned(), None),
        (PAGES[0].to_owned(), Some(seal::sealed("card", "another manifest"))),
        (PAGES[1].to_owned(), None),
    ];
    for (name, text) in damage {
        match text {
            Some(text) => write(folder.path(), &name, &text),
            None => fs::remove_file(folder.path().join(&name)).unwrap(),
        }
        assert!(!is_current(), "{name}");
        assert_eq!(build(folder.path(), NEW).unwrap(), "");
        assert_eq!(tree(folder.path()), built_with(NEW, &[]), "{name}");
    }
}

#[test]
fn a_manifest_cannot_have_other_files_removed_or_be_newer() {
    let folder = built(OLD);
    let json = append(folder.path(), Manifest::FILE, "");
    write(folder.path(), Manifest::FILE, &json.replace(&SNAPSHOT.path(), "notes.txt"));
    write(folder.path(), "notes.txt", "theirs");
    build(folder.path(), NEW).unwrap();
    let kept = [("notes.txt", "theirs"), (&SNAPSHOT.path(), "stale")];
    assert_eq!(tree(folder.path()), built_with(NEW, &kept));

    write(folder.path(), Manifest::FILE, r#"{"format_version": 99}"#);
    assert!(build(folder.path(), NEW).unwrap_err().to_string().contains("upgrade repoquarry"));
}
