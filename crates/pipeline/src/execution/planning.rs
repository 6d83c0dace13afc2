//! Gives each commit the plan of its environment.
//!
//! Commits of one quarter of a year share an environment while they declare the same. It is made at
//! the first of them and as of its day. So it holds nothing that a commit could not have had, and does
//! not depend on which commits are asked about.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use repoquarry_environments::{Declarations, Plan, Uv};
use repoquarry_extract::{Repository, Result as Read};
use repoquarry_judge::Question;
use repoquarry_progress::Watcher;

use super::Execution;
use super::task::Task;
use crate::cache::digest;
use crate::error::{Error, Result};
use crate::threads;

const MAX_FILE_BYTES: u64 = 1 << 20;
const COMPILED: [&str; 9] = ["c", "cc", "cpp", "h", "hpp", "pxd", "pyx", "rs", "f90"];

/// A task for each commit that its repository has.
pub(super) fn tasks(
    execution: &Execution,
    questions: &[Question],
    paths: &BTreeMap<String, PathBuf>,
    uv: &Uv,
    watcher: &dyn Watcher,
) -> Result<Vec<Task>> {
    let mut asked = BTreeMap::<&String, BTreeMap<&String, Vec<usize>>>::new();
    for (number, Question { repo_id, commit_sha, .. }) in questions.iter().enumerate() {
        asked.entry(repo_id).or_default().entry(commit_sha).or_default().push(number);
    }
    let of_repository = |(id, commits): (&String, BTreeMap<&String, Vec<usize>>)| {
        let (path, _activity) = (&paths[id], watcher.start(format!("read {id}")));
        let mut history =
            History::open(path).map_err(|error| Error::Options(format!("{id}: {error}")))?;
        let (settings, mut tasks) =
            (execution.settings.get(id).cloned().unwrap_or_default(), Vec::new());
        let total = commits.len();
        for (commit, numbers) in commits {
            watcher.ensure_not_cancelled()?;
            let Ok((first, day, declarations)) = history.start_of_environment(commit) else {
                continue;
            };
            let day = day.max(Plan::EARLIEST_DAY.to_owned());
            let python = uv.python(&day, &declarations, &settings)?;
            let plan = Plan {
                day,
                python,
                declarations: (*declarations).clone(),
                settings: settings.clone(),
                missing: Default::default(),
                earlier_tries: 0,
            };
            let (repo_id, path, commit) = (id.clone(), path.clone(), commit.clone());
            let task = Task {
                repo_id,
                path,
                commit,
                first,
                plan,
                asked: Vec::new(),
                questions: Vec::new(),
            };
            tasks.push(task.asking(questions, numbers));
        }
        if tasks.len() < total {
            let lacking = total - tasks.len();
            watcher.warn(&format!("{} lacks {lacking} of the {total} commits of {id}, whose rows are not run; give a full clone", path.display()));
        }
        Ok(tasks)
    };
    Ok(threads::map(execution.config.jobs, asked, of_repository)?.into_iter().flatten().collect())
}

/// One repository, with what has been read of its declarations.
struct History {
    repository: Repository,
    by_commit: HashMap<String, Rc<Declarations>>,
    by_files: HashMap<String, Rc<Declarations>>,
}

impl History {
    fn open(path: &Path) -> Read<Self> {
        Ok(Self {
            repository: Repository::open(path)?,
            by_commit: HashMap::new(),
            by_files: HashMap::new(),
        })
    }

    /// The first commit that shares this one's environment, its day, and what they declare.
    fn start_of_environment(&mut self, commit: &str) -> Read<(String, String, Rc<Declarations>)> {
        let day = |second| {
            jiff::tz::Offset::UTC
                .to_datetime(jiff::Timestamp::from_second(second).unwrap_or_default())
                .date()
        };
        let quarter = |day: jiff::civil::Date| (day.year(), (day.month() - 1) / 3);
        let mut chain: Vec<(String, jiff::civil::Date)> = Vec::new();
        self.repository.find_ancestor(commit, |sha, second| {
            let is_earlier = chain.first().is_some_and(|it| quarter(it.1) != quarter(day(second)));
            chain.extend((!is_earlier).then(|| (sha.to_owned(), day(second))));
            is_earlier
        })?;
        let (own, mut first) = (self.declarations(commit)?, Default::default());
        for link in chain {
            if self.declarations(&link.0)? != own {
                break;
            }
            first = link;
        }
        Ok((first.0, first.1.to_string(), own))
    }

    fn declarations(&mut self, commit: &str) -> Read<Rc<Declarations>> {
        if let Some(known) = self.by_commit.get(commit) {
            return Ok(known.clone());
        }
        let is_compiled = |path: &str| {
            path.rsplit_once('.').is_some_and(|it| COMPILED.contains(&it.1))
                && !path.contains("test")
        };
        let files = self.repository.files(commit, |path| {
            path.ends_with('/') || is_compiled(path) || Declarations::is_read(path)
        })?;
        let key = digest(&Vec::from_iter(files.iter().map(|it| (it.path(), it.blob_id()))));
        if !self.by_files.contains_key(&key) {
            let (compiled, others): (Vec<_>, Vec<_>) =
                files.iter().partition(|it| is_compiled(it.path()));
            let mut texts = BTreeMap::new();
            for file in others {
                let bytes = self.repository.read(file, MAX_FILE_BYTES)?.unwrap_or_default();
                // This heeds a byte order mark, as pip does. PowerShell saves `pip freeze` as UTF-16.
                let text = encoding_rs::UTF_8.decode(&bytes).0;
                texts.insert(file.path().to_owned(), text.into_owned());
            }
            let mut declarations = Declarations::read(&texts);
            // An extension is compiled with the environment, so it must be of the same sources.
            declarations
                .build
                .insert(digest(&Vec::from_iter(compiled.iter().map(|it| it.blob_id()))));
            self.by_files.insert(key.clone(), declarations.into());
        }
        Ok(self.by_commit.entry(commit.to_owned()).or_insert(self.by_files[&key].clone()).clone())
    }
}
