//! Works out the subjects of the benchmark. A subject is what one row of the report measures: a
//! repository or, with `--together`, all of them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Args;

pub(super) struct Subject {
    pub(super) name: String,
    /// The paths of the repositories, for `git log`.
    pub(super) paths: Vec<PathBuf>,
    /// The same repositories, as arguments for `build-dataset`.
    pub(super) sources: Vec<OsString>,
}

impl Subject {
    pub(super) fn all(args: &Args) -> Result<Vec<Self>> {
        let mut subjects = Vec::new();
        for repo in &args.repos {
            subjects.push(Self::one(repo, Path::new(""))?);
        }
        if let Some(list) = &args.repos_from {
            let text = std::fs::read_to_string(list)
                .with_context(|| format!("cannot read {}", list.display()))?;
            let lines = text.trim_start_matches('\u{feff}').lines();
            let lines =
                lines.map(|line| line.split_once(" #").map_or(line, |(repo, _)| repo).trim());
            for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
                subjects.push(Self::one(line, list.parent().unwrap_or(Path::new("")))?);
            }
        }
        ensure!(!subjects.is_empty(), "the list names no repository");
        if !args.together || subjects.len() == 1 {
            return Ok(subjects);
        }
        // Pass on the list's file name, because thousands of paths may not fit on a command line.
        let listed = args.repos_from.iter().flat_map(|list| ["--repos-from".into(), list.into()]);
        Ok(vec![Self {
            name: format!("{} repositories", subjects.len()),
            paths: subjects.into_iter().flat_map(|subject| subject.paths).collect(),
            sources: args.repos.iter().map(OsString::from).chain(listed).collect(),
        }])
    }

    /// Parses `PATH` or `ID=PATH`. A relative path is taken from `base`.
    fn one(repo: &str, base: &Path) -> Result<Self> {
        let named = repo.split_once('=').filter(|_| !base.join(repo).is_dir());
        let (name, path) = named.unwrap_or((repo, repo));
        ensure!(!path.contains("://"), "git log needs a local repository; clone each URL first");
        let path = std::path::absolute(base.join(path))?;
        ensure!(path.is_dir(), "{} is not a folder; name a local repository", path.display());
        let mut source = OsString::from(named.map_or(String::new(), |(id, _)| format!("{id}=")));
        source.push(&path);
        Ok(Self { name: name.to_owned(), paths: vec![path], sources: vec![source] })
    }
}
