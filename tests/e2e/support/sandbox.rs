//! A working folder with its own home and caches, in which the program runs.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use super::{Dataset, Hub, Repo, Run};

const PROGRAM: &str = env!("CARGO_BIN_EXE_repoquarry-under-test");

/// Arguments are given as one string, and split at spaces.
pub(crate) struct Sandbox {
    _folder: TempDir,
    pub root: PathBuf,
    /// All that the program sees.
    pub variables: BTreeMap<OsString, OsString>,
}

impl Sandbox {
    /// Its default cache is `cache`, and it reaches no hub.
    pub(crate) fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("e2e-sandbox").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let mut sandbox = Self { _folder: folder, root, variables: BTreeMap::new() };
        for (name, folder) in [("HOME", "home"), ("HF_HOME", "hf"), ("XDG_CACHE_HOME", "cache")] {
            sandbox.set(name, sandbox.path(folder));
        }
        sandbox.set("PATH", env::var_os("PATH").unwrap());
        sandbox.set("GIT_CONFIG_NOSYSTEM", "1");
        sandbox.set("HF_HUB_OFFLINE", "1");
        sandbox
    }

    /// One with a repository of each of these names and numbers of commits.
    pub(crate) fn with(repositories: &[(&str, usize)]) -> Self {
        let sandbox = Self::new();
        repositories.iter().for_each(|&(name, commits)| sandbox.repo(name).grow(commits));
        sandbox
    }

    pub(crate) fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.insert(name.into(), value.into());
    }

    pub(crate) fn use_hub(&mut self, hub: &Hub) {
        self.set("HF_ENDPOINT", &hub.server.url);
        self.set("HF_HUB_OFFLINE", "0");
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn remove(&self, name: &str) {
        let path = self.path(name);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    pub(crate) fn recipe(&self, text: &str) {
        self.write("dataset.toml", text);
    }

    /// The lock file beside the recipe.
    pub(crate) fn lock(&self) -> serde_json::Value {
        toml::from_str(&self.read("dataset.lock")).unwrap()
    }

    /// The bare repository in this folder, which is made if need be.
    pub(crate) fn repo(&self, name: &str) -> Repo {
        Repo::at(self.path(name))
    }

    pub(crate) fn git(&self, arguments: &str) -> String {
        String::from_utf8(super::git(&self.root, arguments, b"")).unwrap()
    }

    pub(crate) fn other_program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear().envs(&self.variables);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.other_program(PROGRAM);
        command.args(arguments.split_whitespace());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// `build-dataset`, with the sample's tokenizer unless another is named.
    pub(crate) fn build_command(&self, arguments: &str) -> Command {
        let tokenizer = if arguments.contains("--tokenizer") { "" } else { "--tokenizer sample" };
        self.command(&format!("build-dataset {tokenizer} {arguments}"))
    }

    pub(crate) fn try_build(&self, arguments: &str) -> Run {
        Run::of(&mut self.build_command(arguments))
    }

    /// Builds a dataset, with no failure.
    #[track_caller]
    pub(crate) fn build(&self, arguments: &str) -> Dataset {
        let out = arguments.split_whitespace().skip_while(|&word| word != "--out").nth(1);
        self.dataset(out.unwrap_or("dataset"), self.try_build(arguments).exits(0))
    }

    /// Builds a dataset from nothing: no cache, no earlier output, and no lock file in it.
    #[track_caller]
    pub(crate) fn build_afresh(&self, arguments: &str) -> Dataset {
        let folder = tempfile::tempdir_in(&self.root).unwrap().keep();
        let name = folder.file_name().unwrap().display();
        self.build(&format!("{arguments} --out {name}/out --cache-dir {name}/cache"))
    }

    /// What a run left in a folder, which `verify` must find sound.
    #[track_caller]
    pub(crate) fn dataset(&self, folder: &str, run: Run) -> Dataset {
        self.run(&format!("verify {folder}")).exits(0).says("Sound: 0 faults");
        Dataset::read(self.path(folder), run)
    }

    /// The tasks that `--dry-run` lists.
    #[track_caller]
    pub(crate) fn would_run(&self, arguments: &str) -> Vec<String> {
        let run = self.try_build(&format!("--dry-run {arguments}"));
        assert!(run.stdout.contains("would run"), "{run:?}");
        let tasks = run.stdout.lines().take_while(|line| !line.starts_with("Nothing would run"));
        tasks.filter_map(|line| Some(line.split_once(": ")?.0.to_owned())).collect()
    }
}
