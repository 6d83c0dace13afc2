//! Finds the packages that a project only mentions: in its README, its shell scripts or conda's lists.
//!
//! A word there may be prose, and conda's name may be someone else's on the index. So such a package
//! is installed only if the project also imports a module of that name.

use super::scripts::installed_words;
use super::{Declarations, name_of, requirement_in};

pub(super) fn only_mentions(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let starts = ["readme", "contributing", "dockerfile", "install.md", "install.rst"];
    let is_of_ci = name.ends_with(".sh") || is_yaml(&name) && path.starts_with('.');
    let is_listed =
        is_yaml(&name) && ["env", "conda", "meta.", "pipeline"].iter().any(|it| path.contains(it));
    let is_read_whole = path.starts_with(".github/workflows/") || path == ".travis.yml";
    (starts.iter().any(|it| name.starts_with(it)) && !name.ends_with(".py")
        || is_of_ci
        || is_listed)
        && !is_read_whole
}

fn is_yaml(name: &str) -> bool {
    name.ends_with(".yml") || name.ends_with(".yaml")
}

impl Declarations {
    pub(super) fn read_mentions(&mut self, path: &str, text: &str) {
        let items = text.lines().filter_map(|line| line.trim().strip_prefix("- "));
        let items = items.filter(|it| is_yaml(path) && !it.contains(": "));
        let names =
            items.map(|it| it.rsplit("::").next().unwrap_or(it)).chain(installed_words(text));
        let on_the_index = |name: &str| match &*name_of(name) {
            "pytorch" => Some("torch".to_owned()),
            "opencv" => Some("opencv-python".to_owned()),
            name => requirement_in(name),
        };
        self.mentioned.extend(names.filter_map(on_the_index));
    }
}
