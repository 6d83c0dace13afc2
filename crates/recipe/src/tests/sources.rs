use repoquarry_splits::CrossRepoSplit;

use super::*;

#[test]
fn a_repo_gives_its_id_place_and_revision() {
    let folder = Folder::new();
    folder
        .repository("clone", Some("https://me:SECRET@example.org/group/o/n.git"))
        .repository("aliased", Some("work:o/n.git"))
        .repository("copy", Some("/srv/git/o/n"))
        .repository("bare.git", None)
        .repository("local/name", None)
        .repository("a=b#c", None);
    for (text, expected) in [
        ("o/n", "o/n https://github.com/o/n"),
        (" o/n.git/ ", "o/n https://github.com/o/n"),
        ("github.com/o/n/", "o/n https://github.com/o/n"),
        ("git@github.com:o/n.git", "o/n git@github.com:o/n"),
        ("https://me:SECRET=@host/o/n#v1", "o/n https://host/o/n v1"),
        ("https://host/o/n?ref=x", "o/n https://host/o/n"),
        ("../x = o/n#pkg@1.0", "../x https://github.com/o/n pkg@1.0"),
        ("x=https://SECRET@host/o/n#release/1", "x https://host/o/n release/1"),
        ("clone", "o/n $/clone"),
        ("aliased", "o/n $/aliased"),
        ("copy/", "copy $/copy"),
        ("copy/.git", "copy $/copy/.git"),
        ("copy/.git/..", "copy $/copy"),
        ("bare.git#main", "bare $/bare.git main"),
        ("local/name", "name $/local/name"),
        ("a=b#c", "a=b#c $/a=b#c"),
        ("a=b#c#main", "a=b#c $/a=b#c main"),
        ("x=a=b#c", "x $/a=b#c"),
        ("./missing", "missing $/missing"),
        ("one/two/three", "three $/one/two/three"),
    ] {
        let config = folder.config(repos(&[text])).unwrap();
        assert_eq!(folder.repositories(&config), [expected], "{text}");
        assert!(!format!("{config:?}").contains("SECRET"), "{text}");
    }
}

#[test]
fn paths_start_from_the_file_that_holds_them() {
    let folder = Folder::new();
    folder.repository("both", None).repository("in/both", None).repository("outside", None);
    folder.write("in/list.txt", "both\noutside\n./gone").write(
        "in/my.toml",
        "repos = 'x=./outside'\nrepos_from = 'list.txt'\nout = 'data'\ncache_dir = '~/c'",
    );
    let config =
        folder.config(Options { recipe: Some("in/my.toml".into()), ..repos(&[]) }).unwrap();
    let expected = ["both $/in/both", "gone $/in/gone", "outside $/outside", "x $/in/outside"];
    assert_eq!(folder.repositories(&config), expected);
    assert_eq!(config.out, folder.root.join("in/data"));
    assert_eq!(config.lock_file, folder.root.join("in/dataset.lock"));
    assert_eq!(config.cache_dir, etcetera::home_dir().unwrap().join("c"));
}

#[test]
fn a_place_listed_twice_is_kept_once() {
    let folder = Folder::new();
    folder.repository("n", None);
    let cases: [(&[&str], &[&str], usize); 6] = [
        (&["o/n", "https://github.com/O/N.git/"], &["O/N https://github.com/O/N"], 1),
        (&["n", "./n/", "n/.git"], &["n $/n"], 1),
        (&["n", "z=n"], &["z $/n"], 1),
        (&["x=n", "X=n"], &["X $/n", "x $/n"], 0),
        (&["n", "old=n#v1"], &["n $/n", "old $/n v1"], 0),
        (&["o/n", "o/n=n"], &["o/n $/n", "o/n https://github.com/o/n"], 0),
    ];
    for (texts, expected, notes) in cases {
        let config = folder.config(repos(texts)).unwrap();
        assert_eq!(folder.repositories(&config), expected, "{texts:?}");
        assert_eq!(config.notes.len(), notes, "{texts:?}");
    }
}

#[test]
fn the_command_line_adds_to_a_recipe_and_wins() {
    let folder = Folder::new();
    let recipe = "repos = ['o/kept', 'named=o/twice']\npins = { 'o/kept' = 'val' }
        repo = [{ source = 'o/n', rev = 'v1', split = 'cr_test' }, { source = 'o/twice', split = 'train' }]
        import = [{ source = 'a', path = 'hub/a' }, { source = 'b', path = 'hub/b', revision = 'r' }]";
    assert_eq!(folder.recipe(recipe).unwrap().lock_file, folder.root.join("dataset.lock"));

    let options = Options { imports: strings(&["a=a.csv", "a=./a.csv"]), ..repos(&["o/n=./n"]) };
    assert_eq!(folder.repositories(&folder.config(options.clone()).unwrap()), ["o/n $/n"]);
    let config = folder.config(with_recipe(options)).unwrap();
    let expected =
        ["named https://github.com/o/twice", "o/kept https://github.com/o/kept", "o/n $/n"];
    assert_eq!(folder.repositories(&config), expected);
    let pins = ["named", "o/kept", "o/n"]
        .map(String::from)
        .into_iter()
        .zip(CrossRepoSplit::ALL.iter().copied());
    assert_eq!(config.pins, pins.collect());
    let imports = config.imports.iter().map(|import| folder.location(Some(&import.location)));
    assert_eq!(Vec::from_iter(imports), ["$/a.csv", "hub hub/b at r"]);
    assert_eq!(config.lock_file, folder.root.join("dataset/dataset.lock"));
    assert_eq!(config.notes.len(), 4, "{:?}", config.notes);
}

#[test]
fn a_cut_off_includes_its_day_or_second() {
    const NEW_YEAR: i64 = 1_735_689_600;
    let folder = Folder::new();
    for (written, expected) in [
        ("2024-12-31", NEW_YEAR),
        ("'2024-12-31'", NEW_YEAR),
        ("2024-12-31T23:59:59.9Z", NEW_YEAR),
        ("'2024-12-31 23:00'", NEW_YEAR - 3599),
        ("2025-01-01T01:30:00+01:30", NEW_YEAR + 1),
        ("9999-12-31", 253_402_300_800),
    ] {
        let recipe = format!(
            "until = {written}\nrepos = 'o/a'
            repo = [{{ source = 'o/b' }}, {{ source = 'o/c', until = 1970-01-01 }}]"
        );
        let config = folder.recipe(&recipe).unwrap();
        let found = Vec::from_iter(config.repositories.iter().map(|source| source.until));
        assert_eq!(found, [expected, expected, 86_400].map(Some), "{written}");
    }
}

#[test]
fn the_order_of_sources_does_not_matter() {
    #[rustfmt::skip]
    const REPOS: [&str; 14] = [
        "o/n", "O/N", "git@github.com:o/n", "https://token@github.com/o/n", "o/n#v1", "x=o/n",
        "y=o/n", "x=o/m", "clone", "clone/.git", "x=clone", "other", "./gone", "o/m",
    ];
    const IMPORTS: [&str; 4] = ["a=one.csv", "a=./one.csv", "a=hub/two", "b=hub/two@r"];
    let folder = Folder::new();
    folder.repository("clone", Some("https://github.com/o/n")).repository("other", None);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let mut pick = |pool: &[&str]| {
            Vec::from_iter(
                (0..random.usize(1..7)).map(|_| random.choice(pool).unwrap().to_string()),
            )
        };
        let mut lists = [pick(&REPOS), pick(&REPOS), pick(&IMPORTS)];
        let mut shuffled = || {
            lists.iter_mut().for_each(|list| random.shuffle(list));
            let [in_recipe, repos, imports] = lists.clone();
            folder.write("dataset.toml", format!("repos = {in_recipe:?}"));
            let options = with_recipe(Options { repos, imports, ..Options::default() });
            format!("{:?}", folder.config(options).unwrap())
        };
        assert_eq!(shuffled(), shuffled());
    }
}
