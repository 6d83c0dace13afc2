//! Reads `setup.cfg` and `tox.ini`.

use configparser::ini::Ini;

use super::{Declarations, Files, Purpose};

impl Declarations {
    pub(super) fn read_ini_files(&mut self, files: &Files) {
        ["setup.cfg", "tox.ini"]
            .iter()
            .filter_map(|it| files.get(*it))
            .for_each(|it| self.read_ini(files, it));
    }

    pub(super) fn read_ini(&mut self, files: &Files, text: &str) {
        let mut ini = Ini::new_cs();
        ini.set_multiline(true);
        // A `;` starts the markers of a requirement.
        ini.set_inline_comment_symbols(Some(&['#']));
        let Ok(sections) = ini.read(text.to_owned()) else { return };
        for (section, keys) in &sections {
            for (key, value) in
                keys.iter().filter_map(|(key, value)| Some((&**key, value.as_deref()?)))
            {
                match (&**section, key) {
                    ("metadata", "name") => self.name = Some(value.to_owned()),
                    ("options", "python_requires") => self.python = value.to_owned(),
                    ("options", "install_requires") => {
                        value.lines().for_each(|it| self.add(Purpose::Running, it))
                    }
                    ("options", "tests_require") => {
                        value.lines().for_each(|it| self.add(Purpose::Tests, it))
                    }
                    ("testenv", "extras") => {
                        unconditional(value).for_each(|it| self.add_extras(it))
                    }
                    ("testenv", "setenv" | "set_env") => {
                        unconditional(value).for_each(|it| self.add_variable(it))
                    }
                    (_, "deps") => self.add_dependencies(files, section, value),
                    _ if section.starts_with("options.") || section.contains("extras") => {
                        self.build.insert(format!("{key}={value}"));
                        let extras = value.lines().filter(|_| section == "options.extras_require");
                        extras.for_each(|it| self.add(Purpose::Other, it));
                    }
                    _ => {}
                }
            }
        }
    }

    fn add_dependencies(&mut self, files: &Files, section: &str, value: &str) {
        for line in value.lines() {
            // A line such as `py27: mock` is for some of tox's environments only.
            let (is_for_all, line) = line.split_once(": ").map_or((true, line), |it| (false, it.1));
            let is_for_tests = is_for_all && matches!(section, "testenv" | "base");
            let line = if is_for_all {
                line
            } else {
                line.trim().split(['<', '>', '=', '~']).next().unwrap_or(line)
            };
            self.add_line(
                files,
                "",
                line,
                if is_for_tests { Purpose::Tests } else { Purpose::Other },
                0,
            );
        }
    }

    fn add_variable(&mut self, line: &str) {
        let Some((name, value)) = line.split_once('=').map(|it| (it.0.trim(), it.1.trim())) else {
            return;
        };
        let is_ours = ["PATH", "PYTHON", "PYTEST", "COVERAGE", "HOME", "LD_"]
            .iter()
            .any(|it| name.starts_with(it));
        if !is_ours && !name.is_empty() && !line.contains(['{', '\0']) {
            self.variables.insert(name.to_owned(), value.to_owned());
        }
    }
}

fn unconditional(value: &str) -> impl Iterator<Item = &str> {
    value.lines().filter(|it| !it.contains(": "))
}
