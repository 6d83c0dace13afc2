//! One history, in each form that a repository takes on disk.

use std::fs;

use repoquarry_extract::{Error, Repository, Settings};

use crate::fixture::{Edits, Fixture, all_targets, mine, new_test, put};

fn history() -> [Edits; 3] {
    [1, 2, 3].map(|n| vec![new_test(n), put("a.py", format!("class A:\n    a = {n}\n"))])
}

#[test]
fn every_kind_of_clone_gives_the_same() {
    let origin = Fixture::with(&history());
    let expected = origin.kept();
    assert_eq!(all_targets(&expected), ["1", "2", "3"]);

    let clone = origin.cloned("", "clone");
    clone.git("worktree add -b other ../linked");
    let detached = origin.cloned("", "detached");
    detached.git("checkout --detach");
    detached.git("branch -f main main~");
    let (unconfigured, bare) = (origin.cloned("", "a"), origin.cloned("--bare", "b"));
    fs::remove_file(unconfigured.path.join(".git/config")).unwrap();
    fs::remove_file(bare.path.join("config")).unwrap();
    let customised = origin.cloned("-c diff.noprefix=true -c core.abbrev=12", "customised");
    customised.git("replace --graft main");
    fs::write(customised.path.join(".gitattributes"), "* binary\n").unwrap();
    fs::write(customised.path.join("tests/test_1.py"), "assert not_committed\n").unwrap();

    for fixture in [
        origin.cloned("--bare", "bare"),
        origin.cloned("--shared", "borrowing"),
        origin.cloned("--separate-git-dir=../elsewhere", "separate"),
        origin.beside("linked"),
        origin.beside("clone/.git"),
        clone,
        detached,
        unconfigured,
        bare,
        customised,
    ] {
        assert_eq!(fixture.kept(), expected, "{}", fixture.path.display());
        assert_eq!(fixture.open().shallow_commits(), [""; 0]);
    }
}

#[test]
fn a_folder_inside_a_work_tree_is_not_its_repository() {
    let clone = Fixture::with(&history()).cloned("", "clone");
    assert_eq!(clone.open().origin(), Some(clone.git("remote get-url origin")));
    for path in ["tests", "a.py", "absent"].map(|name| clone.path.join(name)) {
        let message = Repository::open(&path).err().unwrap().to_string();
        assert!(message.starts_with(&format!("{} is not a git repo", path.display())), "{message}");
    }
}

#[test]
fn a_shallow_clone_gives_the_history_that_is_there() {
    let clone = Fixture::with(&history()).cloned("--no-local --depth=2", "shallow");
    let cut = clone.git("rev-parse main~");
    clone.git("worktree add --detach ../linked");
    for fixture in [clone.beside("linked"), clone] {
        let kept = fixture.kept();
        assert_eq!(all_targets(&kept), ["1 2", "3"]);
        assert_eq!(kept[0].diff, fixture.diff(None, &cut));
        assert_eq!(fixture.open().shallow_commits(), [cut.as_str()]);
    }
}

#[test]
fn a_partial_clone_fails_only_for_a_blob_that_is_needed() {
    let mut history = history();
    history[0].push(put("data.bin", [7; 2000]));
    let origin = Fixture::with(&history);
    origin.git("config uploadpack.allowFilter true");
    let clone = |filter, name| origin.cloned(&format!("--bare --no-local --filter={filter}"), name);

    let enough = clone("blob:limit=1k", "enough");
    assert!(enough.git("rev-list --objects --missing=print main").contains('?'));
    assert_eq!(enough.kept(), origin.kept());
    for (filter, name) in [("blob:none", "blobless"), ("tree:0", "treeless")] {
        let error = mine(&clone(filter, name).path, &Settings::default()).unwrap_err();
        assert!(matches!(error, Error::MissingObject(_)), "{error}");
    }
}

#[test]
fn sha_256_works() {
    let fixture = Fixture::empty("--object-format=sha256").import(&history());
    let kept = fixture.kept();
    assert_eq!(all_targets(&kept), ["1", "2", "3"]);
    assert_eq!(kept[2].sha, fixture.git("rev-parse main"));
    assert_eq!(kept[2].diff, fixture.diff(Some("main~"), "main"));
    let repository = fixture.open();
    assert_eq!(repository.resolve(Some(&kept[0].sha[..40])).unwrap().as_ref(), Some(&kept[0].sha));
    assert!(matches!(repository.files(&"a".repeat(40), |_| true), Err(Error::MissingObject(_))));
}

#[test]
fn reftable_is_named() {
    let origin = Fixture::with(&history());
    if origin.try_git("clone --ref-format=reftable . ../clone", b"").status.success() {
        origin.beside("clone").git("worktree add --detach ../linked");
        origin.cloned("--bare --ref-format=reftable", "bare");
    } else {
        // Git before 2.45 cannot write the format, so only its marks are set.
        for name in ["clone", "linked", "bare"] {
            let clone = origin.cloned("--bare", name);
            fs::create_dir(clone.path.join("reftable")).unwrap();
            clone.git("config extensions.refStorage reftable");
        }
    }
    for name in ["clone", "linked", "bare"] {
        let error = Repository::open(&origin.beside(name).path).err();
        assert!(matches!(error, Some(Error::Reftable)), "{name}: {error:?}");
    }
}
