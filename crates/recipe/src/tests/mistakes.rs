use super::*;
use crate::options::Part;

#[test]
fn a_mistake_in_a_recipe_is_placed_by_line_and_key() {
    let folder = Folder::new();
    for (text, expected) in [
        ("sed = 1", "line 2: unknown key `sed`, expected one of `version`"),
        ("[cap]\nper_fil = 1", "line 3: `cap`: unknown key `per_fil`, expected one of `per_file`"),
        ("[slurm]\nseed = 1", "a key of the whole recipe goes above the first [table]"),
        ("future = 1\nversion = 2", "line 3: `version`: format 2 is newer"),
        ("version = 0", "line 2: `version`: the first format is 1"),
        ("seed =\u{a0}1", "line 2: `seed =\\u{a0}1` is not valid TOML"),
        ("seed = -1", "line 2: `seed`: invalid value"),
        ("rules = 'x'", "line 2: `rules`: unknown variant `x`, expected `strict` or `paper`"),
        ("only = [\n'qna',\n'x']", "line 4: `only`: unknown variant `x`, expected one of `qna`"),
        ("only = []", "line 2: `only`: is empty"),
        ("jobs = 0", "line 2: `jobs`: 0 is not from 1 to 1024"),
        ("in_repo_shares.train = 70", "line 2: `in_repo_shares`: the shares train = 70, val = 10"),
        ("[cap]\n\nper_commit = 0", "line 4: `cap.per_commit`: 0 would allow nothing"),
        ("slurm.throttle = 0", "line 2: `slurm.throttle`: 0"),
        ("[docstrings]\nmin_chars = 6000", "line 2: `docstrings`: min_chars is 6000"),
        ("embedding.file_windows.tokens = 256", "`embedding.file_windows`: tokens = 256"),
        ("only = 'docstrings'\nembedding.enabled = true", "line 3: `embedding.enabled`"),
        ("test_paths = ['[']", "line 2: `test_paths`: `[` is not a valid glob"),
        ("vendored = ['a/b']", "line 2: `vendored`: `a/b` is not one folder's name"),
        ("allow_licenses = ['mit', 'unknown',\n'BSD']", "line 3: `allow_licenses`: `BSD` is not"),
        ("until = '01/02/2024'", "line 2: `until`: expected a date like 2024-12-31"),
        ("until = 12:00:00", "line 2: `until`: expected a date"),
        ("[pins]\n'sample/slugs' = 'dev'", "line 3: `pins.sample/slugs`: `dev` is not a split"),
        ("[pins]\nslugs = 'train'", "line 3: `pins.slugs`: no repository has this id"),
        ("pins.'sample/legder' = 'train'", "the nearest ids: `sample/ledger`,"),
        ("pins.a = 'val'\n[[repo]]\nsource = 'a=o/n'\nsplit = 'test'", "line 5: `repo.split`: `a`"),
        ("[[repo]]\nid = 'a'", "line 2: `repo`: missing field `source`"),
        ("[[repo]]\nsource = 'o/a'\n[[repo]]\nsource = 'o/b#x'\nrev = 'y'", "line 6: `repo.rev`"),
        ("[[import]]\nsource = 'github-repos'\npath = 'p'", "line 3: `import.source`"),
        ("[[import]]\nsource = 'a'\npath = 'a.csv'\nrevision = 'r'", "has no revisions"),
        ("repos = [\n'o/n',\n'ftp://me:SECRET@host/n']", "line 4: `repos`: `ftp://***@host/n`"),
        (
            "repos = ['https://SECRET@host/n]",
            "line 2: `repos = ['https://***@host/n]` is not valid",
        ),
        ("repo = ['https://SECRET@host/n']", "expected a [[repo]] table"),
        ("pins.'https://SECRET@host/n' = 'train'", "no repository has this id"),
        ("'https://host/n?token=SECRET' = 1", "line 2: unknown key"),
    ] {
        let message = folder.refusal(folder.recipe(&format!("sample = true\r\n{text}")));
        assert!(message.starts_with("$/dataset.toml: line "), "{message}");
        assert!(message.contains(expected) && !message.contains("SECRET"), "{message}");
    }
    assert!(folder.refusal(folder.recipe("seed = 1")).contains("nothing to build from"));
    assert!(folder.refusal(folder.recipe(&" ".repeat(17 << 20))).contains("limit of 16 MiB"));
}

#[test]
fn bad_options_are_refused() {
    let folder = Folder::new();
    let import = |text| Options { imports: strings(&[text]), ..repos(&[]) };
    for (options, expected) in [
        (Options::default(), "repoquarry init"),
        (with_recipe(sample()), "$/dataset.toml: cannot be read"),
        (Options { jobs: Some(0), ..sample() }, "--jobs: 0 is not"),
        (Options { jobs: Some(1025), ..sample() }, "--jobs: 1025 is not"),
        (Options { update: true, locked: true, ..sample() }, "--locked forbids"),
        (Options { update: true, offline: true, ..sample() }, "--offline forbids"),
        (Options { embed: true, only: vec![Part::Docstrings], ..sample() }, "--embed: "),
        (Options { tokenizer: Some("o/n@".into()), ..sample() }, "empty revision"),
        (Options { only: vec![Part::Qna], ..import("a=b") }, "the import a is not read"),
        (import("pairs.csv"), "write SOURCE=PATH"),
        (import("=pairs.csv"), "the label is empty"),
        (import("a="), "is empty"),
        (import("a=https://host/a.csv?signature=SECRET"), "is a URL"),
        (repos(&[""]), "names no repository"),
        (repos(&["=o/n"]), "has no id"),
        (repos(&["o/n#"]), "needs one branch"),
        (repos(&["o/n@v1"]), "put `#` before a revision"),
        (repos(&["https://github.com/o/n/tree/main"]), "is a page on GitHub"),
        (repos(&["me:SECRET@host/o/n"]), "start a URL with `https://`"),
        (repos(&["https://me/SECRET#SECRET@host/o/n"]), "percent-encode"),
    ] {
        let message = folder.refusal(folder.config(options));
        assert!(message.contains(expected) && !message.contains("SECRET"), "{message}");
    }
}
