//! Reads what a project declares about its tests, without running any of it.

mod ini;
mod mentions;
mod pyproject;
mod requirements;
mod scripts;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub(crate) use self::requirements::{Purpose, is_like, is_named_for, is_tool, name_of};
use self::requirements::{is_named_as_list, reads_as_list, requirement_in};

/// The text of each file, by its path.
type Files = BTreeMap<String, String>;

#[rustfmt::skip]
const TOP_FILES: [&str; 13] = [
    "pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "Pipfile", "noxfile.py",
    "Makefile", "runtests.py", "run_tests.py", "manage.py", "conftest.py", ".travis.yml",
];

const PROJECT_FILES: [&str; 6] =
    ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "tox.ini", "Pipfile"];

const MAX_INCLUDE_DEPTH: u8 = 32;

/// Whether the file may hold a requirement on each line.
fn is_list(path: &str) -> bool {
    [".txt", ".in", ".pip", "requirements"].iter().any(|it| path.ends_with(it))
}

/// The folder, with its `/`, of which this file makes a project of its own.
fn subproject_of(path: &str) -> Option<&str> {
    let folder = PROJECT_FILES.iter().find_map(|name| path.strip_suffix(name))?;
    (folder.ends_with('/') && !folder.contains("test") && !is_named_as_list(folder))
        .then_some(folder)
}

/// What a project declares about its tests.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Declarations {
    /// The name of its package, where a file states that plainly.
    pub name: Option<String>,
    /// Whether it can be built as a package, which then has more requirements and extras.
    pub is_package: bool,
    /// The versions of Python that it allows, such as `>=3.9`.
    pub python: String,
    /// What its code needs.
    pub for_running: BTreeSet<String>,
    /// What its tests need.
    pub for_tests: BTreeSet<String>,
    /// Its other requirements, among which a missing module is looked for.
    pub others: BTreeSet<String>,
    /// The names that only its README, its scripts or conda's lists have.
    pub mentioned: BTreeSet<String>,
    /// The extras that its tests are run with.
    pub extras: BTreeSet<String>,
    /// The variables of its tests.
    pub variables: BTreeMap<String, String>,
    /// Those of its pytest arguments that decide whether tests can run.
    pub pytest_args: Vec<String>,
    /// The folders that hold projects of their own.
    pub subprojects: BTreeSet<String>,
    /// The names of their packages, which must come from the commit and never from an index.
    pub subproject_names: BTreeSet<String>,
    /// The lines that decide what building its package gives. They are only compared.
    pub build: BTreeSet<String>,
    /// While it is read, the lists and groups that need not be read again. They may include each other.
    #[serde(skip)]
    visited: BTreeSet<(String, Purpose)>,
}

impl Declarations {
    /// Whether [`read`](Self::read) uses the file at this path.
    pub fn is_read(path: &str) -> bool {
        let is_named =
            is_named_as_list(path) || !path.contains('/') && Purpose::of(path) == Purpose::Tests;
        let is_list = is_list(path) && is_named;
        let is_near = path.matches('/').count() <= 2
            && !["doc/", "docs/", "documentation/", "example", "demo"]
                .iter()
                .any(|it| path.starts_with(it));
        let is_workflow = path.starts_with(".github/workflows/") && path.ends_with("ml");
        is_near
            && (is_list
                || is_workflow
                || mentions::only_mentions(path)
                || subproject_of(path).is_some()
                || scripts::is_django_settings(path))
            || TOP_FILES.contains(&path)
    }

    /// Reads the files that [`is_read`](Self::is_read) accepts. One that cannot be parsed declares nothing.
    pub fn read(files: &Files) -> Self {
        let mut found = Self::default();
        found.read_pyproject(files);
        found.read_ini_files(files);
        found.read_scripts(files);
        for path in files.keys().filter(|it| is_list(it) && !mentions::only_mentions(it)) {
            // A list that is compiled from another has its pins, of which few are needed.
            let is_compiled =
                path.strip_suffix(".txt").is_some_and(|it| files.contains_key(&format!("{it}.in")));
            let purpose = if is_compiled { Purpose::Other } else { Purpose::of(path) };
            found.add_list(files, path, purpose, 0);
        }
        for folder in BTreeSet::from_iter(files.keys().filter_map(|it| subproject_of(it))) {
            found.read_subproject(files, folder);
        }
        found.visited.clear();
        found
    }

    /// A repository may hold several projects. Which of them a test needs shows only when it is run.
    fn read_subproject(&mut self, files: &Files, folder: &str) {
        let own = |(path, text): (&String, &String)| {
            let name = path.strip_prefix(folder).filter(|it| PROJECT_FILES.contains(it))?;
            Some((name.to_owned(), text.clone()))
        };
        let inner = Self::read(&files.iter().filter_map(own).collect());
        self.others
            .extend([inner.for_running, inner.for_tests, inner.others].into_iter().flatten());
        self.subprojects.insert(folder.to_owned());
        self.subproject_names.extend(inner.name.as_deref().map(name_of));
    }

    fn add(&mut self, purpose: Purpose, line: &str) {
        let Some(requirement) = requirement_in(line) else { return };
        let is_plugin = name_of(&requirement).starts_with("pytest-");
        match purpose {
            _ if is_tool(&requirement) => &mut self.others,
            Purpose::Running => &mut self.for_running,
            Purpose::Tests => &mut self.for_tests,
            Purpose::Other if is_plugin && requirement == name_of(&requirement) => {
                &mut self.for_tests
            }
            Purpose::Other => &mut self.others,
        }
        .insert(requirement);
    }

    fn is_first_visit(&mut self, list: &str, purpose: Purpose, depth: u8) -> bool {
        depth < MAX_INCLUDE_DEPTH && self.visited.insert((list.to_owned(), purpose))
    }

    fn add_list(&mut self, files: &Files, path: &str, purpose: Purpose, depth: u8) {
        let folder = path.rsplit_once('/').map_or("", |it| it.0);
        let is_new = self.is_first_visit(path, purpose, depth);
        let text = files.get(path).filter(|it| is_new && reads_as_list(it));
        for line in text.into_iter().flat_map(|it| it.lines()) {
            self.add_line(files, folder, line, purpose, depth);
        }
    }

    /// Takes a line as pip does: a requirement, another list, or the project with some extras.
    fn add_line(&mut self, files: &Files, folder: &str, line: &str, purpose: Purpose, depth: u8) {
        let line = line.trim();
        if let Some(other) = line.strip_prefix("--requirement").or(line.strip_prefix("-r")) {
            let mut parts = Vec::from_iter(folder.split('/').filter(|it| !it.is_empty()));
            for part in other.split_whitespace().next().unwrap_or_default().split('/') {
                match part {
                    ".." => _ = parts.pop(),
                    "." | "{toxinidir}" => {}
                    _ => parts.push(part),
                }
            }
            self.add_list(files, &parts.join("/"), purpose, depth + 1);
        } else if let Some((_, extras)) =
            line.split_once(".[").filter(|_| purpose == Purpose::Tests)
        {
            self.add_extras(extras.split(']').next().unwrap_or_default());
        } else {
            self.add(purpose, line);
        }
    }

    fn add_extras(&mut self, names: &str) {
        let names =
            names.split([',', '\n', ' ']).filter(|it| !it.is_empty() && !it.starts_with("doc"));
        self.extras.extend(names.map(str::to_owned));
    }

    /// The minor versions of Python 3 that it allows.
    pub(crate) fn minors(&self) -> RangeInclusive<u32> {
        let (mut least, mut most) = (0, u32::MAX);
        for bound in self.python.rsplit('|').next().unwrap_or_default().split(',') {
            let Some((sign, rest)) = bound.split_once("3.") else { continue };
            let Some(minor) = rest.split('.').next().and_then(|it| it.trim().parse::<u32>().ok())
            else {
                continue;
            };
            match sign.trim() {
                ">=" | ">" | "^" | "~=" => least = minor,
                "<" if !rest.contains('.') => most = minor.saturating_sub(1),
                "<" | "<=" => most = minor,
                "==" | "~" => (least, most) = (minor, minor),
                _ => {}
            }
        }
        least..=most
    }
}
