use std::fs;

use super::assert_fails;
use super::origin::{Origin, fetch, git};

#[test]
fn finds_branches_tags_and_commits_and_remembers_them() {
    let origin = Origin::new();
    let first = origin.commit("1");
    origin.git("tag -a v1 -m release");
    origin.git("checkout -b feature/x");
    let (inner, side) = (origin.commit("2"), origin.commit("3"));
    origin.git("branch v1");
    origin.git("checkout trunk");
    let tip = origin.commit("4");
    origin.git("update-ref refs/heads/HEAD trunk~");

    let mirror = origin.mirror();
    assert_eq!(mirror.cached(None), None);
    let cases = [
        (None, &tip),
        (Some("HEAD"), &tip),
        (Some("v1"), &first),
        (Some("refs/heads/v1"), &side),
        (Some("feature/x"), &side),
        (Some(&inner[..8]), &inner),
        (Some(&inner[..]), &inner),
    ];
    for (rev, commit) in cases {
        assert_eq!(fetch(&mirror, rev).unwrap().as_ref(), Some(commit), "{rev:?}");
    }
    for rev in ["nope", "abcdef1", &"a".repeat(40), "*", "a:b", "../x", "", "a\0b"] {
        assert_fails(fetch(&mirror, Some(rev)), "has no branch, tag or commit");
    }

    fs::remove_dir_all(&origin.path).unwrap();
    for (rev, commit) in cases {
        assert_eq!(mirror.cached(rev).as_ref(), Some(commit), "{rev:?}");
    }
    assert_eq!(fetch(&mirror, Some(&first)).unwrap(), Some(first));
    assert_eq!(git(mirror.path(), "rev-parse HEAD"), tip);
    assert_fails(fetch(&mirror, None), "no such folder");
}

#[test]
fn a_forced_push_is_followed_and_the_old_commit_stays() {
    let origin = Origin::new();
    origin.commit("1");
    let old = origin.commit("2");
    let mirror = origin.mirror();
    fetch(&mirror, None).unwrap();
    origin.git("reset --hard HEAD~");
    let new = origin.commit("3");

    assert!(!mirror.has_commit(&new));
    assert_eq!(fetch(&mirror, None).unwrap(), Some(new));
    git(mirror.path(), "gc --prune=now");
    git(mirror.path(), "fsck --full");
    assert!(mirror.has_commit(&old));
}

#[test]
fn a_deleted_branch_is_noticed() {
    let origin = Origin::new();
    origin.commit("1");
    origin.git("branch topic");
    let mirror = origin.mirror();
    fetch(&mirror, Some("topic")).unwrap();
    git(mirror.path(), "gc");
    origin.git("branch -m topic topic/next");
    assert_fails(fetch(&mirror, Some("topic")), "has no branch");
    assert!(fetch(&mirror, Some("topic/next")).unwrap().is_some());
}

#[test]
fn an_empty_repository_differs_from_a_missing_default_branch() {
    let origin = Origin::new();
    assert_eq!(fetch(&origin.mirror(), None).unwrap(), None);
    origin.commit("1");
    origin.git("symbolic-ref HEAD refs/heads/gone");
    assert_fails(fetch(&origin.mirror(), None), "though \"trunk\" does");
}

#[test]
fn a_git_suffix_does_not_matter() {
    let origin = Origin::new();
    let commit = origin.commit("1");
    let mirror = origin.mirror_of(&format!("file://{}.git/", origin.path.display()));
    assert_eq!(mirror.path(), origin.mirror().path());
    assert_eq!(fetch(&mirror, None).unwrap(), Some(commit));
}

#[test]
fn what_a_killed_fetch_leaves_does_no_harm() {
    let origin = Origin::new();
    origin.commit("1");
    let mirror = origin.mirror();
    fs::create_dir_all(mirror.path().with_extension("tmp").join("objects")).unwrap();
    fs::create_dir_all(mirror.path().join("refs")).unwrap();
    fetch(&mirror, None).unwrap();

    let litter = ["refs/heads/default.lock", "packed-refs.lock", "objects/pack/pack_git2_a1"];
    litter.iter().for_each(|name| fs::write(mirror.path().join(name), "half").unwrap());
    let tip = origin.commit("2");
    assert_eq!(fetch(&mirror, None).unwrap(), Some(tip));
    assert!(litter.iter().all(|name| !mirror.path().join(name).exists()));
}

#[test]
fn a_discarded_mirror_is_cloned_again() {
    let origin = Origin::new();
    let commit = origin.commit("1");
    let mirror = origin.mirror();
    mirror.discard().unwrap();
    fetch(&mirror, None).unwrap();
    mirror.discard().unwrap();
    assert!(!mirror.has_commit(&commit));
    assert_eq!(fetch(&mirror, None).unwrap(), Some(commit));
}

#[test]
fn fetches_at_the_same_time_all_succeed() {
    let origin = Origin::new();
    let commit = origin.commit("1");
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope
                .spawn(|| assert_eq!(fetch(&origin.mirror(), None).unwrap(), Some(commit.clone())));
        }
    });
}

#[test]
fn a_sha256_repository_is_named_as_such() {
    let origin = Origin::with_ids("sha256");
    origin.commit("1");
    assert_fails(fetch(&origin.mirror(), None), "SHA-256");
}

#[test]
fn a_shallow_origin_is_named_as_such() {
    let origin = Origin::new();
    origin.commit("1");
    let tip = origin.commit("2");
    fs::write(origin.path.join(".git/shallow"), format!("{tip}\n")).unwrap();
    assert_fails(fetch(&origin.mirror(), None), "it is a shallow clone");
}

#[test]
fn a_reftable_origin_is_named_as_such() {
    let origin = Origin::new();
    let config = "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n";
    fs::write(origin.path.join(".git/config"), config).unwrap();
    assert_fails(fetch(&origin.mirror(), None), "reftable");
}
