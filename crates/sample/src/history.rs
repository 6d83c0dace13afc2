//! Turns a `.history` file into a bare repository.
//!
//! A line that starts with `@ ` is a step, and the lines up to the next step are its text.
//!
//! | Step | |
//! |---|---|
//! | `@ commit SUBJECT` | starts a commit |
//! | `@ write PATH` | sets the file to the text |
//! | `@ append PATH` | adds the text, after the blank lines that Python's style asks for |
//! | `@ replace PATH` | its text is `OLD => NEW`; `OLD` must occur once in the file |
//! | `@ rename OLD NEW` | moves a file |
//! | `@ license` | writes the shared `LICENSE` |
//! | `@ fork NAME COUNT` | starts from the first commits of another history |

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use git2::{Buf, Error, FileMode, Oid, Repository, RepositoryInitOptions, Signature, Time};

use super::{HISTORIES, LICENSE};

/// 2024-01-01 at noon, UTC.
const FIRST_COMMIT_SECONDS: i64 = 1_704_110_400;
const SECONDS_BETWEEN_COMMITS: i64 = 7 * 24 * 60 * 60;

#[derive(Clone, Default)]
pub(super) struct Commit {
    subject: String,
    pub(super) files: BTreeMap<String, String>,
}

pub(super) fn write_repository(path: &Path, history: &str) -> Result<(), Error> {
    let mut options = RepositoryInitOptions::new();
    options.bare(true).no_dotgit_dir(true).external_template(false).initial_head("main");
    let repository = Repository::init_opts(path, &options)?;
    // Objects gather in memory and land as one pack, which is quick to write and to check.
    let objects = repository.odb()?;
    let memory = objects.add_new_mempack_backend(1000)?;

    let mut head = None;
    let dates = (0..).map(|index| FIRST_COMMIT_SECONDS + index * SECONDS_BETWEEN_COMMITS);
    for (commit, seconds) in parse(history)?.iter().zip(dates) {
        let author = Signature::new("Sample", "sample@example.invalid", &Time::new(seconds, 0))?;
        let files: Vec<_> = commit.files.iter().map(|(path, text)| (&**path, &**text)).collect();
        let tree = repository.find_tree(write_tree(&repository, &files)?)?;
        let message = format!("{}\n", commit.subject);
        let id =
            repository.commit(None, &author, &author, &message, &tree, &Vec::from_iter(&head))?;
        head = Some(repository.find_commit(id)?);
    }
    let head = head.ok_or_else(|| Error::from_str("the history has no commit"))?;

    let mut pack = Buf::new();
    memory.dump(&repository, &mut pack)?;
    let mut writer = objects.packwriter()?;
    writer.write_all(&pack).map_err(|error| Error::from_str(&error.to_string()))?;
    writer.commit()?;
    repository.reference("refs/heads/main", head.id(), true, "")?;
    Ok(())
}

fn write_tree(repository: &Repository, files: &[(&str, &str)]) -> Result<Oid, Error> {
    let mut tree = repository.treebuilder(None)?;
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for &(path, text) in files {
        if let Some((folder, rest)) = path.split_once('/') {
            folders.entry(folder).or_default().push((rest, text));
        } else {
            tree.insert(path, repository.blob(text.as_bytes())?, FileMode::Blob.into())?;
        }
    }
    for (folder, files) in folders {
        tree.insert(folder, write_tree(repository, &files)?, FileMode::Tree.into())?;
    }
    tree.write()
}

pub(super) fn parse(history: &str) -> Result<Vec<Commit>, Error> {
    let history = format!("\n{}", unix_text(history));
    let mut commits = Vec::new();
    for step in history.split("\n@ ").skip(1) {
        let (line, text) = step.split_once('\n').unwrap_or((step, ""));
        apply(&mut commits, line, text.trim_matches('\n')).ok_or_else(|| {
            let commit = commits.len();
            Error::from_str(&format!("`@ {line}` does not apply in sample commit {commit}"))
        })?;
    }
    Ok(commits)
}

fn apply(commits: &mut Vec<Commit>, line: &str, text: &str) -> Option<()> {
    let (verb, argument) = line.split_once(' ').unwrap_or((line, ""));
    match verb {
        "commit" => {
            let files = commits.last().cloned().unwrap_or_default().files;
            commits.push(Commit { subject: argument.to_owned(), files });
        }
        "fork" => {
            let (origin, count) = argument.split_once(' ')?;
            let (_, history) = HISTORIES.iter().find(|(name, _)| *name == origin)?;
            *commits = parse(history).ok()?.get(..count.parse().ok()?)?.to_vec();
        }
        _ => edit(&mut commits.last_mut()?.files, verb, argument, text)?,
    }
    Some(())
}

fn edit(files: &mut BTreeMap<String, String>, verb: &str, path: &str, text: &str) -> Option<()> {
    let (path, content) = match verb {
        "license" => ("LICENSE", unix_text(LICENSE)),
        "write" => (path, format!("{text}\n")),
        "append" => {
            let is_top_level_code = path.ends_with(".py") && !text.starts_with(' ');
            let gap = if is_top_level_code { "\n\n" } else { "\n" };
            (path, format!("{}{gap}{text}\n", files.get(path)?))
        }
        "replace" => {
            let (old, new) = text.split_once(" => ")?;
            let file = files.get(path).filter(|file| file.matches(old).count() == 1)?;
            (path, file.replace(old, new))
        }
        "rename" => {
            let (old, new) = path.split_once(' ')?;
            (new, files.remove(old)?)
        }
        _ => return None,
    };
    files.insert(path.to_owned(), content);
    Some(())
}

/// Keeps commit ids the same when git checked the corpus out with Windows line ends.
fn unix_text(text: &str) -> String {
    text.replace("\r\n", "\n")
}
