//! A repository to fetch from, made by real git.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{Mirror, Remote, Result};

pub(super) fn git_bytes(folder: &Path, arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let mut git = Command::new("git")
        .current_dir(folder)
        .args(["-c", "user.name=Fixture", "-c", "user.email=fixture@example.invalid"])
        .args(arguments)
        .envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")])
        .envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "1700000000 +0000")))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    git.stdin.take().unwrap().write_all(input).unwrap();
    let output = git.wait_with_output().unwrap();
    // upload-pack reports a refusal both in its answer and in its status.
    let succeeded = output.status.success() || arguments[0] == "upload-pack";
    assert!(succeeded, "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub(super) fn git(folder: &Path, arguments: &str) -> String {
    let output = git_bytes(folder, &arguments.split(' ').collect::<Vec<_>>(), b"");
    String::from_utf8(output).unwrap().trim().to_owned()
}

pub(super) fn fetch(mirror: &Mirror, rev: Option<&str>) -> Result<Option<String>> {
    mirror.fetch(rev, &|_, _| {})
}

pub(super) struct Origin {
    scratch: TempDir,
    pub(super) path: PathBuf,
}

impl Origin {
    pub(super) fn new() -> Self {
        Self::with_ids("sha1")
    }

    pub(super) fn with_ids(format: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let path = scratch.path().join("the owner/name");
        std::fs::create_dir_all(&path).unwrap();
        git(&path, &format!("init -b trunk --object-format={format}"));
        Self { scratch, path }
    }

    pub(super) fn git(&self, arguments: &str) -> String {
        git(&self.path, arguments)
    }

    pub(super) fn commit(&self, text: &str) -> String {
        std::fs::write(self.path.join("file.py"), text).unwrap();
        self.git("add file.py");
        self.git("commit -m change");
        self.git("rev-parse HEAD")
    }

    pub(super) fn clones(&self) -> PathBuf {
        self.scratch.path().join("clones")
    }

    pub(super) fn mirror_of(&self, url: &str) -> Mirror {
        Mirror::new(&self.clones(), &Remote::parse(url).unwrap())
    }

    pub(super) fn mirror(&self) -> Mirror {
        self.mirror_of(&format!("file://{}", self.path.display()))
    }
}
