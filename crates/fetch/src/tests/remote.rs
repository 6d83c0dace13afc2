use crate::Remote;

#[test]
fn every_spelling_has_one_identity() {
    for text in [
        "https://github.com/pallets/click",
        " https://GitHub.com:443/pallets/click.git/\r",
        "http://www.github.com/pallets/click/",
        "https://me:secret@github.com/pallets/click?tab=readme#top",
        "git@github.com:pallets/click.git",
        "ssh://git@github.com:22/pallets/click",
        "git://github.com/pallets/click.git",
    ] {
        let remote = Remote::parse(text).unwrap();
        assert_eq!(remote.identity(), "github.com/pallets/click", "{text}");
        assert_eq!(remote.repo_id(), "pallets/click");
        assert!(!remote.is_local());
    }
    assert_eq!(
        Remote::github("Pallets/Click.git/").unwrap().identity(),
        "github.com/pallets/click"
    );
}

#[test]
fn other_hosts_keep_their_port_and_case() {
    let remote = Remote::parse("https://git.example.invalid:8443/group/Team/Tool.git").unwrap();
    assert_eq!(remote.identity(), "git.example.invalid:8443/group/Team/Tool");
    assert_eq!(remote.repo_id(), "Team/Tool");
}

#[test]
fn paths_and_other_text_are_not_remotes() {
    for text in ["", "o/n", "../a@b:c", r"C:\code", "ftp://h/o/n", "https://h", "https://h/.git"] {
        assert!(Remote::parse(text).is_none(), "{text}");
    }
    for text in ["click", "a/b/c", "../x", "./x", "a/..", "a/", "/a", "a b/c", "a/.git"] {
        assert!(Remote::github(text).is_none(), "{text}");
    }
}

#[test]
fn no_token_shows_and_the_public_url_names_the_same_repository() {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet: Vec<char> = "/:@#?%+= é1".chars().collect();
    let mut accepted = 0;
    for _ in 0..2000 {
        let marks: String =
            (0..random.usize(..3)).filter_map(|_| random.choice(&alphabet)).collect();
        let start = random.choice(["https://", "https://me:", "http://me:", "ssh://git:"]).unwrap();
        let text = format!("{start}SECRET{marks}SECRET@example.invalid/o/n.git");
        let Some(remote) = Remote::parse(&text) else { continue };
        let shown = format!("{remote} {remote:?} {} {}", remote.identity(), remote.repo_id());
        assert!(!shown.to_uppercase().contains("SECRET"), "{text} shows as {shown}");
        assert_eq!(Remote::parse(remote.public_url()).unwrap().identity(), "example.invalid/o/n");
        accepted += 1;
    }
    assert!(accepted > 1000);
}
