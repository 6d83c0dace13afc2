//! Repositories with fixed dates and no user settings, and ways to read what they give.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use repoquarry_extract::{Checkpoint, KeptCommit, Repository, Result, RuleSet, Rules, Settings};
use tempfile::TempDir;

/// What one commit changes, as commands of `git fast-import`.
pub(crate) type Edits = Vec<Vec<u8>>;

pub(crate) fn put(path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Vec<u8> {
    put_as("100644", path, content)
}

pub(crate) fn put_as(mode: &str, path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Vec<u8> {
    let (path, content) = (quoted(path.as_ref()), content.as_ref());
    [format!("M {mode} inline {path}\ndata {}\n", content.len()).as_bytes(), content, b"\n"]
        .concat()
}

pub(crate) fn remove(path: impl AsRef<[u8]>) -> Vec<u8> {
    format!("D {}\n", quoted(path.as_ref())).into_bytes()
}

fn quoted(path: &[u8]) -> String {
    format!("\"{}\"", path.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>())
}

/// A test whose one target is `n`.
pub(crate) fn test(n: usize) -> String {
    format!("def test_{n}():\n    assert f({n}) == {n}\n")
}

/// A new file with that test, which makes its commit a kept one.
pub(crate) fn new_test(n: usize) -> Vec<u8> {
    put(format!("tests/test_{n}.py"), test(n))
}

pub(crate) struct Fixture {
    /// The top of the repository, inside a folder with room for its clones.
    pub path: PathBuf,
    folder: std::rc::Rc<TempDir>,
}

impl Fixture {
    /// A repository without commits. `options` go to `git init`.
    pub(crate) fn empty(options: &str) -> Self {
        let folder = std::rc::Rc::new(TempDir::new().unwrap());
        let parent = Self { path: folder.path().to_owned(), folder };
        parent.git(&format!("init --template= -b main {options} origin"));
        parent.beside("origin")
    }

    pub(crate) fn with(history: &[Edits]) -> Self {
        Self::empty("").import(history)
    }

    /// Writes a linear history on `main`, in one pack.
    pub(crate) fn import(self, history: &[Edits]) -> Self {
        let mut stream = Vec::new();
        for (index, edits) in history.iter().enumerate() {
            let date = 1_700_000_000 + index * 3600;
            write!(stream, "commit refs/heads/main\ncommitter <> {date} +0000\ndata 0\n").unwrap();
            stream.extend(edits.concat());
        }
        self.git_with("-c fastimport.unpackLimit=0 fast-import", &stream);
        self
    }

    /// The repository in a neighbouring folder.
    pub(crate) fn beside(&self, name: &str) -> Self {
        Self { path: self.folder.path().join(name), folder: self.folder.clone() }
    }

    pub(crate) fn cloned(&self, options: &str, name: &str) -> Self {
        self.git(&format!("clone --template= {options} . ../{name}"));
        self.beside(name)
    }

    pub(crate) fn try_git(&self, arguments: &str, input: &[u8]) -> Output {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
        let mut git = Command::new("git");
        // A hook that runs the tests sets `GIT_DIR` and its kin.
        let names = std::env::vars_os().map(|(name, _)| name);
        for name in names.filter(|name| name.as_encoded_bytes().starts_with(b"GIT_")) {
            git.env_remove(name);
        }
        git.envs(["HOME", "XDG_CONFIG_HOME"].map(|name| (name, self.folder.path())))
            .envs(["GIT_CONFIG_NOSYSTEM", "GIT_ATTR_NOSYSTEM"].map(|name| (name, "1")))
            .args("-c core.fsync=none -c user.name=F -c user.email=f@example.invalid".split(' '))
            .env("GIT_COMMITTER_DATE", "1700000000 +0000")
            .args(arguments.split_whitespace());
        git.current_dir(&self.path).stdin(stdin).output().expect("the tests need git")
    }

    pub(crate) fn git_with(&self, arguments: &str, input: &[u8]) -> String {
        let Output { status, stdout, stderr } = self.try_git(arguments, input);
        assert!(status.success(), "git {arguments}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8_lossy(&stdout).into_owned()
    }

    /// What git prints, without the last line end.
    pub(crate) fn git(&self, arguments: &str) -> String {
        self.git_with(arguments, b"").trim_end().to_owned()
    }

    /// Stores an object that git would not write, and gives its id.
    pub(crate) fn object(&self, kind: &str, content: impl AsRef<[u8]>) -> String {
        let command = format!("hash-object -w --literally --stdin -t {kind}");
        self.git_with(&command, content.as_ref()).trim_end().to_owned()
    }

    pub(crate) fn open(&self) -> Repository {
        Repository::open(&self.path).unwrap()
    }

    /// The kept commits under the default settings.
    pub(crate) fn kept(&self) -> Vec<KeptCommit> {
        mine(&self.path, &Settings::default()).unwrap().0
    }

    /// Git's diff of the production files, which the fixtures keep out of `tests` and `venv`.
    pub(crate) fn diff(&self, old: Option<&str>, new: &str) -> String {
        let old = old.map_or_else(|| self.git("hash-object -t tree --stdin"), str::to_owned);
        let files = "*.py *.md *.rst :!tests :!venv";
        self.git_with(&format!("diff -M --abbrev=7 {old} {new} -- {files}"), b"")
    }
}

pub(crate) fn settings(rules: RuleSet) -> Settings {
    let mut settings = Settings::default();
    settings.rules = rules;
    settings
}

/// Mines up to HEAD.
pub(crate) fn mine(path: &Path, settings: &Settings) -> Result<(Vec<KeptCommit>, Checkpoint)> {
    let (repository, mut kept) = (Repository::open(path)?, Vec::new());
    let tip = repository.resolve(None)?.expect("a commit");
    let end = repository.mine(&Rules::new(settings)?, Checkpoint::default(), &tip, &mut kept)?;
    Ok((kept, end))
}

/// A commit's targets with spaces between, and `old>new` for a modified one.
pub(crate) fn targets(commit: &KeptCommit) -> String {
    let rows = commit.files.iter().flat_map(|file| &file.rows);
    let texts = rows.map(|row| match &row.old_target {
        Some(old) => format!("{old}>{}", row.target),
        None => row.target.clone(),
    });
    texts.collect::<Vec<_>>().join(" ")
}

pub(crate) fn all_targets(kept: &[KeptCommit]) -> Vec<String> {
    kept.iter().map(targets).collect()
}
