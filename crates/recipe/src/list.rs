//! The syntax of a list of repositories. It uses nothing else of this crate, so that a fuzz target
//! can include it.

use serde_json::{Map, Value};

/// The columns that name a repository in the exports of search tools, best first.
#[rustfmt::skip]
pub(crate) const COLUMNS: [&str; 15] = [
    "url", "clone_url", "html_url", "http_url_to_repo", "repo_url", "repository_url", "full_name",
    "fullName", "nameWithOwner", "name_with_owner", "repo_name", "repo_id", "repo", "repository", "name",
];

/// Headers that would otherwise pass for a repository on GitHub.
const HEADERS: [&str; 5] =
    ["owner/name", "owner/repo", "owner/repository", "org/repo", "user/repo"];
const GITHUB_API: &str = "https://api.github.com/repos/";

/// What is wrong with a line. It never repeats the line, which may hold credentials.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub line: usize,
    pub cause: String,
}

/// Each `REPO` with the number of its line, from 1.
pub(crate) fn parse(text: &str) -> Result<Vec<(usize, String)>, Problem> {
    let mut entries = Vec::new();
    let lines = text.lines().flat_map(|line| line.split('\r'));
    for (line, text) in (1..).zip(lines) {
        let entry = entry(text).map_err(|cause| Problem { line, cause })?;
        if entries.is_empty() && HEADERS.iter().any(|header| header.eq_ignore_ascii_case(&entry)) {
            let cause = "this is a header; remove it, or put `#` before it".to_owned();
            return Err(Problem { line, cause });
        }
        if !entry.is_empty() {
            entries.push((line, entry));
        }
    }
    Ok(entries)
}

/// Empty for a line that names nothing.
fn entry(line: &str) -> Result<String, String> {
    let line = line.trim_matches(is_blank);
    if line.starts_with('{') {
        return json_entry(line);
    }
    // A comment as in JavaScript, which would pass for an absolute path.
    if line.starts_with("// ") {
        return Ok(String::new());
    }
    // A spreadsheet pads a lone column with separators, and may quote it.
    let cell = without_comment(line).trim_matches(|c| is_blank(c) || c == ',' || c == ';');
    let unquoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let unquoted = unquoted.filter(|inside| !inside.contains('"')).unwrap_or(cell);
    Ok(without_comment(unquoted).trim_matches(is_blank).to_owned())
}

fn json_entry(line: &str) -> Result<String, String> {
    let object: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
        format!("the JSON breaks at column {}; write one whole object a line", error.column())
    })?;
    let field = |name: &str| {
        let named = object.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
        named
            .filter_map(|(_, value)| value.as_str())
            .map(str::trim)
            .find(|text| !text.is_empty())
            .map(str::to_owned)
    };
    repository_in(field)
        .ok_or_else(|| "the object names no repository; give it a `url` or `full_name`".to_owned())
}

/// The repository that a row names. `field` gives the row's value in a column.
pub(crate) fn repository_in(field: impl Fn(&str) -> Option<String>) -> Option<String> {
    // In the answers of GitHub's API, `url` is the API's own and cannot be cloned.
    let is_of_api = |url: &str| url.starts_with(GITHUB_API) || url.contains("/api/v3/repos/");
    // A name without its owner, or a number, does not say where a repository is.
    let is_whole = |column: &str, value: &str| column.ends_with("url") || value.contains('/');
    let usable = |column| field(column).filter(|it| !is_of_api(it) && is_whole(column, it));
    let named = COLUMNS.into_iter().find_map(usable);
    let named = named.or_else(|| {
        field("url")?.strip_prefix(GITHUB_API).filter(|it| !it.is_empty()).map(str::to_owned)
    });
    named.or_else(|| Some(format!("{}/{}", field("owner")?, field("name")?)))
}

/// A `#` straight after other text starts a revision, not a comment.
fn without_comment(line: &str) -> &str {
    let mut marks = line.match_indices('#').map(|(index, _)| &line[..index]);
    marks.find(|before| before.chars().next_back().is_none_or(is_blank)).unwrap_or(line)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}')
}
