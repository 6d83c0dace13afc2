//! Repositories made by real git, with fixed dates and no user's settings.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::{docstring, function};
use crate::server::{Answer, Request, Server};

/// Noon on 2020-01-01, in UTC. Each commit comes a day after its parent.
const FIRST_DATE: usize = 1_577_880_000;

/// Runs git with arguments that are split at spaces.
#[track_caller]
pub(crate) fn git(folder: &Path, arguments: &str, input: &[u8]) -> Vec<u8> {
    let mut git = Command::new("git");
    git.current_dir(folder).args(arguments.split(' ')).env_clear();
    git.envs(env::var_os("PATH").map(|path| ("PATH", path)));
    git.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
    git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut git = git.spawn().unwrap();
    git.stdin.take().unwrap().write_all(input).unwrap();
    let output = git.wait_with_output().unwrap();
    // upload-pack reports a refusal both in its answer and in its status.
    let has_worked = output.status.success() || arguments.starts_with("upload-pack");
    assert!(has_worked, "git {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// A bare repository with the branch `main`.
pub(crate) struct Repo {
    pub path: PathBuf,
}

impl Repo {
    pub(super) fn at(path: PathBuf) -> Self {
        if !path.exists() {
            fs::create_dir_all(&path).unwrap();
            git(&path, "init --bare --template= -b main", b"");
        }
        Self { path }
    }

    #[track_caller]
    pub(crate) fn git(&self, arguments: &str) -> String {
        String::from_utf8(git(&self.path, arguments, b"")).unwrap().trim_end().to_owned()
    }

    pub(crate) fn head(&self) -> String {
        self.git("rev-parse main")
    }

    fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }

    /// Starts its history with an empty commit of this Unix second.
    pub(crate) fn begin_at(&self, date: usize) {
        let (who, name) = ("Fixture <fixture@example.invalid>", self.name());
        let commit = format!(
            "commit refs/heads/main\ncommitter {who} {date} +0000\ndata <<END\n{name}\nEND\n"
        );
        git(&self.path, "fast-import --quiet", commit.as_bytes());
    }

    fn length(&self) -> usize {
        self.git("rev-list --count --first-parent --ignore-missing main").parse().unwrap()
    }

    /// Each is the end of a commit in the language of `git fast-import`.
    pub(crate) fn import(&self, commits: &[Vec<u8>]) {
        let (mut stream, start) = (Vec::new(), self.length());
        for (index, changes) in (start..).zip(commits) {
            let date = FIRST_DATE + index * 86_400;
            let parent = if index == start && start > 0 { "from refs/heads/main^0\n" } else { "" };
            // The name gives each repository a root commit of its own.
            let header = format!(
                "commit refs/heads/main\ncommitter Fixture <fixture@example.invalid> {date} +0000\n\
                 data <<END\n{}\nEND\n{parent}",
                self.name()
            );
            stream.extend([header.as_bytes(), changes, b"\n"].concat());
        }
        git(&self.path, "fast-import --quiet", &stream);
    }

    /// Commits these files, of which an empty one is deleted.
    pub(crate) fn commit(&self, files: &[(&str, impl AsRef<[u8]>)]) {
        self.import(&[changes(files)]);
    }

    /// Adds commits that each give added and modified rows, a diff and a docstring pair.
    pub(crate) fn grow(&self, commits: usize) {
        let (name, start) = (self.name(), self.length());
        let test = |step: usize| {
            let line = |n| format!("    assert step_{step}({n}) == '{name} {step} {n}'\n");
            let lines = String::from_iter((0..1 + step % 6).map(line));
            format!("def test_{step}():\n{lines}    assert {name:?} == {step}\n\n")
        };
        let commit = |now: usize| {
            let tests = String::from_iter((now % 2..=now).step_by(2).map(test));
            let version = format!("def test_version():\n    assert version() == 'v{now}.0'\n");
            let body = format!("return abs(value) + {now}");
            let code = function("step", &docstring(&format!("{name} step")), &body);
            changes(&[
                (&format!("tests/test_{}.py", now % 2), tests),
                ("tests/test_version.py", version),
                (&format!("src/step_{now}.py"), code),
            ])
        };
        self.import(&Vec::from_iter((start..start + commits).map(commit)));
    }

    /// Takes back the last commits and puts others in their place, as a forced push does.
    pub(crate) fn rewrite(&self, commits: usize) {
        self.git(&format!("update-ref refs/heads/main main~{commits}"));
        self.commit(&[("tests/test_new.py", "def test_new():\n    assert rewritten()\n")]);
        self.grow(commits);
    }

    /// Deletes a loose object, such as `main:README.md`.
    pub(crate) fn lose(&self, object: &str) {
        let id = self.git(&format!("rev-parse {object}"));
        fs::remove_file(self.path.join("objects").join(&id[..2]).join(&id[2..])).unwrap();
    }

    pub(crate) fn file_url(&self) -> String {
        format!("file://{}", self.path.display())
    }

    /// Serves it under any path by git's smart HTTP protocol, if `is_private` only to requests
    /// that carry credentials.
    pub(crate) fn serve(&self, is_private: bool) -> Server {
        let path = self.path.clone();
        Server::start(move |request| match request.headers.contains_key("authorization") {
            false if is_private => {
                Answer::new(401, "").with("WWW-Authenticate", "Basic realm=\"git\"")
            }
            _ if request.target.contains("missing") => Answer::new(404, ""),
            _ => upload_pack(&path, request),
        })
    }
}

fn changes(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let change = |path: &str, text: &[u8]| match text.len() {
        0 => format!("D {path}\n").into_bytes(),
        size => [format!("M 644 inline {path}\ndata {size}\n").as_bytes(), text, b"\n"].concat(),
    };
    files.iter().flat_map(|(path, text)| change(path, text.as_ref())).collect()
}

fn upload_pack(repository: &Path, request: &Request) -> Answer {
    let (kind, body) = if request.method == "GET" {
        let refs = git(repository, "upload-pack --stateless-rpc --advertise-refs .", b"");
        ("advertisement", [b"001e# service=git-upload-pack\n0000", &refs[..]].concat())
    } else {
        ("result", git(repository, "upload-pack --stateless-rpc .", &request.body))
    };
    Answer::new(200, body).with("Content-Type", format!("application/x-git-upload-pack-{kind}"))
}
