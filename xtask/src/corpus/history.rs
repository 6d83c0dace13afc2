//! Writes the history of one synthetic repository, as input for `git fast-import`.

use std::collections::BTreeSet;
use std::io::{self, Write};

use fastrand::Rng;

use super::python::{Author, Module, TestFile};

/// The date of the first commit, 2015-01-01, in seconds since 1970.
const FIRST_DATE: u64 = 1_420_070_400;
const TESTS_PER_FILE: usize = 40;
const FUNCTIONS_PER_MODULE: usize = 12;
/// Most commits edit one of this many newest files, as in a real project.
const ACTIVE_FILES: usize = 6;

/// Writes commits until they have added exactly `rows` assertions. `name` goes into the root
/// commit, so that no two repositories share a root and count as forks.
pub(super) fn write(
    out: &mut impl Write,
    name: &str,
    rows: u64,
    mut random: Rng,
) -> io::Result<()> {
    let author = Author::new(random.fork());
    let mut project = Project { random, author, tests: Vec::new(), modules: Vec::new() };
    let mut date = FIRST_DATE;
    write_commit_header(out, date, &format!("Start {name}"))?;
    write_file(out, "README.md", &format!("# {name}\n\nA synthetic project.\n"))?;
    let mut rows_left = rows;
    while rows_left > 0 {
        date += project.random.u64(600..86_400);
        let mut changed = BTreeSet::new();
        let kind = project.random.u8(..10);
        if kind < 7 {
            write_commit_header(out, date, "Extend the code and its tests")?;
            let wanted = (project.random.u64(4..8) << project.random.u32(..6)).min(rows_left);
            project.add_rows(wanted, &mut changed);
            rows_left -= wanted;
        } else if kind < 9 || project.tests.is_empty() {
            write_commit_header(out, date, "Extend the code")?;
        } else {
            write_commit_header(out, date, "Tidy the tests")?;
            changed.insert(project.tidy(out)?);
        }
        let module = project.edit_module();
        write_file(out, &module.path, &module.text())?;
        for index in changed {
            write_file(out, &project.tests[index].path, &project.tests[index].text())?;
        }
    }
    out.write_all(b"done\n")
}

struct Project {
    random: Rng,
    author: Author,
    tests: Vec<TestFile>,
    modules: Vec<Module>,
}

impl Project {
    fn add_rows(&mut self, mut rows: u64, changed: &mut BTreeSet<usize>) {
        let mut index = self.test_file_with_room();
        while rows > 0 {
            if self.random.u8(..8) == 0 || self.tests[index].len() >= TESTS_PER_FILE {
                index = self.test_file_with_room();
            }
            let is_first_edit = changed.insert(index);
            let tests = &mut self.tests[index];
            // Change a target only as this commit's first edit to the file. A later change could
            // overwrite an assertion that this commit added, which would then give no row.
            if is_first_edit && tests.len() > 0 && self.random.bool() {
                tests.change_a_target(&mut self.author);
                rows -= 1;
            } else {
                let assertions = self.random.u64(1..6).min(rows);
                tests.add_test(assertions, &mut self.author);
                rows -= assertions;
            }
        }
    }

    fn test_file_with_room(&mut self) -> usize {
        let index = self.pick_recent_index(self.tests.len());
        if self.tests.get(index).is_some_and(|tests| tests.len() < TESTS_PER_FILE) {
            return index;
        }
        self.tests.push(TestFile::new(self.tests.len(), &mut self.author));
        self.tests.len() - 1
    }

    /// Makes an edit that gives no row under the strict rules: renames a test file, adds an import
    /// or removes a test. Returns the index of the file.
    fn tidy(&mut self, out: &mut impl Write) -> io::Result<usize> {
        let index = self.random.usize(..self.tests.len());
        let tests = &mut self.tests[index];
        match self.random.u8(..3) {
            0 => {
                writeln!(out, "D {}", tests.path)?;
                tests.rename(index, &mut self.author);
            }
            1 if tests.len() > 1 => tests.remove_a_test(&mut self.author),
            _ => tests.add_import(&mut self.author),
        }
        Ok(index)
    }

    fn edit_module(&mut self) -> &Module {
        let mut index = self.pick_recent_index(self.modules.len());
        if self.modules.get(index).is_none_or(|module| module.len() >= FUNCTIONS_PER_MODULE) {
            index = self.modules.len();
            self.modules.push(Module::new(index, &mut self.author));
        }
        let module = &mut self.modules[index];
        module.write_function(module.len() > 0 && self.random.bool(), &mut self.author);
        module
    }

    fn pick_recent_index(&mut self, files: usize) -> usize {
        files.saturating_sub(self.random.usize(1..=ACTIVE_FILES))
    }
}

fn write_commit_header(out: &mut impl Write, date: u64, message: &str) -> io::Result<()> {
    writeln!(out, "commit refs/heads/main")?;
    writeln!(out, "committer Generator <generator@example.invalid> {date} +0000")?;
    writeln!(out, "data {}\n{message}", message.len())
}

fn write_file(out: &mut impl Write, path: &str, text: &str) -> io::Result<()> {
    writeln!(out, "M 100644 inline {path}\ndata {}\n{text}", text.len())
}
