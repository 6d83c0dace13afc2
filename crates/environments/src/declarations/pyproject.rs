//! Reads `pyproject.toml` and `Pipfile`.

use toml::Value;

use super::requirements::from_table;
use super::{Declarations, Files, Purpose, name_of};

impl Declarations {
    pub(super) fn read_pyproject(&mut self, files: &Files) {
        let parsed = |name| files.get(name).and_then(|it| it.parse().ok()).map(Value::Table);
        if let Some(pipfile) = parsed("Pipfile") {
            self.add_table(Purpose::Running, pipfile.get("packages"));
            self.add_table(Purpose::Tests, pipfile.get("dev-packages"));
        }
        let Some(top) = parsed("pyproject.toml") else { return };
        let at = |path: &str| path.split('.').try_fold(&top, |value, key| value.get(key));
        let text = |paths: [&str; 2]| {
            paths.into_iter().find_map(|path| Some(at(path)?.as_str()?.to_owned()))
        };
        self.name = text(["project.name", "tool.poetry.name"]);
        self.python = text(["project.requires-python", "tool.poetry.dependencies.python"])
            .unwrap_or_default();
        self.is_package = self.name.is_some() || at("build-system").is_some();
        let decisive = [
            "build-system",
            "project.optional-dependencies",
            "project.scripts",
            "project.entry-points",
            "tool.poetry.extras",
            "tool.poetry.scripts",
            "tool.poetry.plugins",
            "tool.flit.metadata",
            "tool.setuptools",
        ];
        self.build.extend(decisive.into_iter().filter_map(at).map(Value::to_string));

        texts(at("project.dependencies")).for_each(|it| self.add(Purpose::Running, it));
        self.add_table(Purpose::Running, at("tool.poetry.dependencies"));
        self.add_table(Purpose::Tests, at("tool.poetry.dev-dependencies"));
        for (name, group) in entries(at("tool.poetry.group")) {
            self.add_table(Purpose::of(name), group.get("dependencies"));
        }
        for path in
            ["tool.uv.dev-dependencies", "tool.rye.dev-dependencies", "tool.tox.env_run_base.deps"]
        {
            texts(at(path)).for_each(|it| self.add_line(files, "", it, Purpose::Tests, 0));
        }
        texts(at("tool.tox.env_run_base.extras")).for_each(|it| self.add_extras(it));
        for path in
            ["dependency-groups", "tool.pdm.dev-dependencies", "project.optional-dependencies"]
        {
            for (name, _) in entries(at(path)) {
                self.add_group((path, at(path)), name, Purpose::of(name), 0);
            }
        }
        for (name, environment) in entries(at("tool.hatch.envs")) {
            let purpose = if name == "default" { Purpose::Tests } else { Purpose::of(name) };
            let lists =
                ["dependencies", "extra-dependencies"].map(|key| texts(environment.get(key)));
            lists.into_iter().flatten().for_each(|it| self.add(purpose, it));
            texts(environment.get("features"))
                .filter(|_| purpose == Purpose::Tests)
                .for_each(|it| self.add_extras(it));
        }
        if let Some(tox) = at("tool.tox.legacy_tox_ini").and_then(Value::as_str) {
            self.read_ini(files, tox);
        }
    }

    /// `groups` is a table, with its path in the file.
    fn add_group(
        &mut self,
        groups: (&str, Option<&Value>),
        name: &str,
        purpose: Purpose,
        depth: u8,
    ) {
        let is_new = self.is_first_visit(&format!("{}.{name}", groups.0), purpose, depth);
        let items = groups.1.and_then(|it| it.get(name)?.as_array()).filter(|_| is_new);
        for item in items.into_iter().flatten() {
            match (item.as_str(), item.get("include-group").and_then(Value::as_str)) {
                (Some(line), _) if Some(name_of(line)) == self.name.as_deref().map(name_of) => {
                    let extras =
                        line.split(['[', ']']).nth(1).filter(|_| purpose == Purpose::Tests);
                    self.add_extras(extras.unwrap_or_default());
                }
                (Some(line), _) => self.add(purpose, line),
                (_, Some(other)) => self.add_group(groups, other, purpose, depth + 1),
                _ => {}
            }
        }
    }

    fn add_table(&mut self, purpose: Purpose, table: Option<&Value>) {
        for (name, value) in entries(table).filter(|it| it.0 != "python") {
            let is_optional = value.get("optional").and_then(Value::as_bool) == Some(true);
            let purpose =
                if is_optional || value.get("python").is_some() { Purpose::Other } else { purpose };
            self.add(purpose, &from_table(name, value).unwrap_or_default());
        }
    }
}

fn texts(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}
