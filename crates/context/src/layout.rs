//! Reads where a project says that its packages are, and which pytest plugins it installs.

use repoquarry_python::{Token, tokens};
use toml::Value;

use crate::syntax::ModulePath;

/// The files in a project's top folder that can declare its layout.
pub const PROJECT_FILES: [&str; 5] =
    ["pyproject.toml", "setup.cfg", "setup.py", "pytest.ini", "tox.ini"];

/// What one such file declares.
#[derive(Default)]
pub(crate) struct Layout {
    /// Each package with its folder. The package is empty for a folder that holds packages.
    pub folders: Vec<(ModulePath, String)>,
    pub plugins: Vec<ModulePath>,
}

impl Layout {
    pub(crate) fn parse(name: &str, text: &str) -> Self {
        let mut layout = Self::default();
        match name {
            "pyproject.toml" => toml::from_str(text).iter().for_each(|it| layout.read_toml(it)),
            "setup.py" => layout.read_script(text),
            _ => layout.read_ini(text),
        }
        layout
    }

    fn add_folder(&mut self, package: &str, folder: &str) {
        let parts = folder.trim().split('/').filter(|part| !matches!(*part, "" | "."));
        let mut package = ModulePath::absolute(package.trim());
        package.parts.retain(|part| !part.is_empty());
        self.folders.push((package, Vec::from_iter(parts).join("/")));
    }

    /// An entry point is a module, perhaps with `name =` before it and `:object` after it.
    fn add_plugin(&mut self, entry_point: &str) {
        let module = entry_point.rsplit('=').next().and_then(|it| it.split(':').next());
        self.plugins.extend(module.map(|it| ModulePath::absolute(it.trim())));
    }

    fn read_toml(&mut self, project: &Value) {
        let at = |path: &str| path.split('.').try_fold(project, |value, key| value.get(key));
        let pairs = |path| at(path).and_then(Value::as_table).into_iter().flatten();
        let list = |path| {
            at(path)
                .into_iter()
                .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice))
        };
        for (package, folder) in pairs("tool.setuptools.package-dir") {
            folder.as_str().into_iter().for_each(|folder| self.add_folder(package, folder));
        }
        let lists = [
            "tool.pytest.ini_options.pythonpath",
            "tool.pytest.pythonpath",
            "tool.setuptools.packages.find.where",
        ];
        let of_poetry = list("tool.poetry.packages").filter_map(|it| it.get("from"));
        for root in lists.into_iter().flat_map(list).chain(of_poetry).filter_map(Value::as_str) {
            self.add_folder("", root);
        }
        for folder in list("tool.hatch.build.targets.wheel.packages").filter_map(Value::as_str) {
            self.add_folder(folder.rsplit('/').next().unwrap_or_default(), folder);
        }
        let plugins = ["project.entry-points.pytest11", "tool.poetry.plugins.pytest11"]
            .into_iter()
            .flat_map(pairs);
        plugins.filter_map(|(_, it)| it.as_str()).for_each(|it| self.add_plugin(it));
    }

    /// A key's value goes on over the indented lines below it.
    fn read_ini(&mut self, text: &str) {
        let mut key = "";
        for mut line in text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
            if !line.is_empty() && !line.starts_with([' ', '\t']) {
                (key, line) = line.split_once('=').unwrap_or_default();
            }
            match (key.trim(), line.split_once('=')) {
                ("package_dir", Some((package, folder))) => self.add_folder(package, folder),
                ("pytest11", Some(_)) => self.add_plugin(line),
                ("pythonpath", _) => {
                    line.split_whitespace().for_each(|root| self.add_folder("", root))
                }
                _ => {}
            }
        }
    }

    /// Only literals are read, as in `package_dir={"": "lib"}` and `"pytest11": ["a = b"]`.
    fn read_script(&mut self, text: &str) {
        use Token::{Name, Punctuation, String};
        let tokens = Vec::from_iter(tokens(text));
        for (at, token) in tokens.iter().enumerate() {
            let (
                [
                    Name(key @ ("package_dir" | "pytest11"))
                    | String { body: key @ ("package_dir" | "pytest11"), .. },
                ],
                Some([_, Punctuation("{" | "["), rest @ ..]),
            ) = ([*token], tokens.get(at + 1..))
            else {
                continue;
            };
            let literals = rest.iter().filter(|it| !matches!(it, Punctuation(":" | ",")));
            let strings = Vec::from_iter(literals.map_while(|it| match it {
                String { body, .. } => Some(*body),
                _ => None,
            }));
            match key {
                "pytest11" => strings.iter().for_each(|it| self.add_plugin(it)),
                _ => strings.chunks_exact(2).for_each(|pair| self.add_folder(pair[0], pair[1])),
            }
        }
    }
}
