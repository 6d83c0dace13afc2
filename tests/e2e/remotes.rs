//! Repositories by URL, and which commit of a repository is read.

use crate::support::Sandbox;

#[test]
fn a_remote_stays_pinned_until_update_even_without_a_cache() {
    for is_http in [false, true] {
        let sandbox = Sandbox::with(&[("o/n", 4)]);
        let (repo, server) = (sandbox.repo("o/n"), sandbox.repo("o/n").serve(false));
        let url = if is_http { format!("{}/o/n.git", server.url) } else { repo.file_url() };
        sandbox.recipe(&format!("repos = '{url}'"));
        let pinned = sandbox.build("").tables;
        assert_eq!(sandbox.lock()["repositories"]["o/n"]["commit"], repo.head());

        repo.grow(2);
        assert_eq!(server.requests().is_empty(), !is_http);
        assert_eq!(sandbox.build("").tables, pinned);
        assert!(server.requests().is_empty());
        assert_eq!(sandbox.build_afresh("--locked").tables, pinned);

        for _ in ["after new commits", "after a forced push"] {
            let updated = sandbox.build("--update");
            assert_eq!(sandbox.lock()["repositories"]["o/n"]["commit"], repo.head());
            assert_eq!(updated.tables, sandbox.build_afresh("o/n=./o/n").tables);
            repo.rewrite(3);
            assert_eq!(sandbox.build("").tables, updated.tables);
        }
    }
}

#[test]
fn a_pinned_commit_that_the_remote_has_lost_is_named_with_the_remedy() {
    let sandbox = Sandbox::with(&[("origin", 4)]);
    let (repo, server) = (sandbox.repo("origin"), sandbox.repo("origin").serve(false));
    sandbox.recipe(&format!("repos = '{}/o/n'", server.url));
    sandbox.build("");
    let lost = repo.head();
    repo.rewrite(2);
    sandbox.try_build("--cache-dir other").exits(1).says(&lost).says("--update");
    sandbox.build("--cache-dir other --update");
}

#[test]
fn offline_uses_the_cached_clone_and_asks_nothing() {
    let sandbox = Sandbox::with(&[("origin", 4)]);
    let server = sandbox.repo("origin").serve(false);
    let url = format!("{}/o/n", server.url);
    sandbox.try_build(&format!("{url} --offline")).exits(1).says("run once without --offline");
    assert!(server.requests().is_empty());

    let expected = sandbox.build(&url).tables;
    server.requests();
    sandbox.repo("origin").grow(1);
    assert_eq!(sandbox.build(&format!("{url} --offline --out unpinned")).tables, expected);
    assert!(server.requests().is_empty());
}

#[test]
fn a_branch_tag_commit_or_date_chooses_the_commit() {
    let sandbox = Sandbox::with(&[("origin", 8)]);
    let (repo, server) = (sandbox.repo("origin"), sandbox.repo("origin").serve(false));
    repo.git("branch stable main~2");
    repo.git("tag v1 main~3");
    let short = format!("rev = '{}'", repo.git("rev-parse --short main~4"));
    for source in ["origin".to_owned(), repo.file_url(), format!("{}/o/n", server.url)] {
        // One lock file throughout, since a changed request must not stay pinned.
        for (keys, commits) in [
            ("", 8),
            ("rev = 'stable'", 6),
            ("rev = 'v1'", 5),
            (&short, 4),
            ("until = 2020-01-03", 3),
            ("rev = 'v1'\nuntil = 2020-01-02T11:59:59Z", 1),
            ("until = 2019-12-31", 0),
        ] {
            sandbox.recipe(&format!("[[repo]]\nid = 'a'\nsource = '{source}'\n{keys}"));
            let dataset = sandbox.build("--only qna");
            assert_eq!(dataset.rows("commits").len(), commits, "{source} {keys}");
        }
    }
    assert_eq!(sandbox.build("origin#v1").repository("origin")["commit"], repo.git("rev-parse v1"));
}
