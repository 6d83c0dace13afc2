//! Writes a recipe that holds each repository at a known commit and in a known split.

use std::fmt::Write;

use repoquarry_extract::RuleSet;
use repoquarry_splits::CrossRepoSplit;
use toml::Value;

/// One repository of an existing dataset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PinnedSource {
    /// Its `repo_id`.
    pub id: String,
    /// Where to clone it from. Without one, its id is taken for a name on GitHub.
    pub url: Option<String>,
    /// The commit to build it at.
    pub commit: String,
    /// The split to hold it in.
    pub split: CrossRepoSplit,
}

/// The text of a recipe that builds the assertion tables of these repositories.
pub fn pinned_recipe(sources: &[PinnedSource], rules: RuleSet, tests_by_content: bool) -> String {
    let rules = if rules == RuleSet::Paper { "paper" } else { "strict" };
    let mut recipe = format!(
        "# The repositories, last commits and splits of an existing dataset.\n\
         version = 1\nrules = \"{rules}\"\ntests_by_content = {tests_by_content}\n\
         only = [\"qna\", \"snapshots\"]\n"
    );
    for PinnedSource { id, url, commit, split } in sources {
        let url = url.clone().unwrap_or_else(|| format!("https://github.com/{id}"));
        let [id, url, commit] = [id, &url, commit].map(|text| Value::from(text.as_str()));
        _ = write!(
            recipe,
            "\n[[repo]]\nid = {id}\nsource = {url}\nrev = {commit}\nsplit = \"{split}\"\n"
        );
    }
    recipe
}
