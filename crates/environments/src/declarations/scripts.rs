//! Finds declarations in files that are programs: `setup.py`, test runners and the jobs of CI.

use std::sync::LazyLock;

use regex::Regex;

use super::mentions::only_mentions;
use super::{Declarations, Files, Purpose, is_list};

macro_rules! pattern {
    ($text:literal) => {{
        static PATTERN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}

const DJANGO: &str = "DJANGO_SETTINGS_MODULE";

pub(super) fn is_django_settings(path: &str) -> bool {
    path.ends_with("settings.py") && path.contains("test")
}

impl Declarations {
    pub(super) fn read_scripts(&mut self, files: &Files) {
        if let Some(setup) = files.get("setup.py") {
            self.read_setup(setup);
        }
        for (path, text) in files.iter().filter(|it| !is_django_settings(it.0)) {
            if only_mentions(path) {
                self.read_mentions(path, text);
                continue;
            }
            let settings = pattern!(
                r#"(?:DJANGO_SETTINGS_MODULE['"\]]*\s*[=:,]|--settings[= ]|--ds[= ])\s*['"]?([\w.]+)"#
            );
            // Other programs have such flags too, and messages mention them.
            let is_module = |name: &str| name.contains('.') || name.contains("settings");
            if let Some(found) = settings.captures_iter(text).find(|it| is_module(&it[1])) {
                // What `manage.py` names is often meant for production.
                let known =
                    self.variables.entry(DJANGO.to_owned()).or_insert_with(|| found[1].to_owned());
                if !known.contains("test") && path != "manage.py" {
                    *known = found[1].to_owned();
                }
            }
            if ["pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini"].contains(&&**path) {
                let kept = pattern!(
                    r"--(?:import-mode|asyncio-mode|dc)[= ]\w+|-p ?pytester|--no-?migrations"
                );
                self.pytest_args.extend(
                    kept.find_iter(text).flat_map(|it| it.as_str().split(' ')).map(str::to_owned),
                );
            } else if !is_list(path) {
                self.read_commands(files, text);
            }
        }
        let module = files
            .iter()
            .find(|(path, text)| is_django_settings(path) && text.contains("INSTALLED_APPS"));
        if let Some((path, _)) = module {
            self.variables
                .entry(DJANGO.to_owned())
                .or_insert_with(|| path.trim_end_matches(".py").replace('/', "."));
        }
    }

    /// Building the package tells its requirements and extras, but not `tests_require`, and may fail.
    fn read_setup(&mut self, setup: &str) {
        self.is_package = true;
        let lines = setup
            .lines()
            .map(str::trim)
            .filter(|it| !it.to_lowercase().contains("version") && !it.contains("::"));
        self.build.extend(lines.map(str::to_owned));
        if let Some(found) = pattern!(r#"python_requires\s*=\s*['"]([^'"]+)"#).captures(setup) {
            self.python = found[1].to_owned();
        }
        if let Some(found) = pattern!(r#"\bname\s*=\s*['"]([\w.-]+)['"]"#).captures(setup) {
            self.name.get_or_insert_with(|| found[1].to_owned());
        }
        let lists = pattern!(
            r#"(?i)(\w*(?:require|deps|dependencies)\w*)['"]?\s*[=:]\s*[\[(]((?:\s*(?:#.*|"[^"]*"|'[^']*'|,))*)\s*[\])]"#
        );
        for list in lists.captures_iter(setup) {
            self.add_strings(Purpose::of(&list[1]), &list[2]);
        }
        let extras =
            pattern!(r"extras_require\s*=\s*\{[^}]*").find(setup).map_or("", |it| it.as_str());
        let lists = pattern!(r#":\s*\[((?:\s*(?:#.*|"[^"]*"|'[^']*'|,))*)\s*\]"#);
        for list in lists.captures_iter(extras) {
            self.add_strings(Purpose::Other, &list[1]);
        }
    }

    /// Adds each string of a list in Python, but not those in its comments.
    fn add_strings(&mut self, purpose: Purpose, list: &str) {
        for found in pattern!(r#"#.*|"([^"]*)"|'([^']*)'"#).captures_iter(list) {
            self.add(purpose, found.get(1).or(found.get(2)).map_or("", |it| it.as_str()));
        }
    }

    /// It is unknown which job of CI a command belongs to, so its packages are only a last resort.
    fn read_commands(&mut self, files: &Files, text: &str) {
        for word in installed_words(text) {
            let purpose = if word.starts_with(".[") { Purpose::Tests } else { Purpose::Other };
            self.add_line(files, "", word, purpose, 0);
        }
    }
}

/// The arguments of each `pip install`, and of nox's. A comment, a step's name or a message is prose,
/// whose words may be anyone's packages.
pub(super) fn installed_words(text: &str) -> impl Iterator<Item = &str> {
    let commands = pattern!(
        r"(?:#|\bname:).*|\becho [^\n&;|]*|pip3? install ((?:\\\n|[^\n&;|#`$])*)|session\.install\(([^)]*)\)"
    );
    let words = commands.captures_iter(text).flat_map(|command| {
        command.get(1).or(command.get(2)).map_or("", |it| it.as_str()).split_whitespace()
    });
    words.map(|it| it.trim_matches(['"', '\'', ',']))
}
