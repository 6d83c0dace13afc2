//! What one `REPO` means: `[ID=]PLACE[#REVISION]`.

use std::path::Path;

use repoquarry_extract::Repository;
use repoquarry_fetch::Remote;

use crate::config::Place;
use crate::paths::{Base, canonical, is_plainly_a_path};
use crate::text::quote;

#[derive(Clone, Debug)]
pub(crate) struct Repo {
    pub id: String,
    /// Whether the id was given, rather than derived from the place.
    pub is_named: bool,
    pub place: Place,
    /// The place as it was typed. It may hold credentials.
    pub spelling: String,
    pub revision: Option<String>,
}

impl Repo {
    /// An error holds the cause and its remedy.
    pub(crate) fn parse(text: &str, base: &Base) -> Result<Self, String> {
        let refuse = |cause: &str| format!("{} {cause}", quote(text));
        let (id, rest) = split_id(text.trim(), base);
        let (spelling, revision) = split_revision(rest, base);
        if id == Some("") {
            return Err(refuse("has no id before `=`; give one, or drop the `=`"));
        }
        if revision.is_some_and(|name| name.is_empty() || name.contains(char::is_whitespace)) {
            return Err(refuse("needs one branch, tag or commit after `#`"));
        }
        let place = place(spelling, base).map_err(refuse)?;
        let derived = || match &place {
            Place::Remote(remote) => remote.repo_id(),
            _ => local_id(&base.resolve(spelling)),
        };
        Ok(Self {
            id: id.map_or_else(derived, str::to_owned),
            is_named: id.is_some(),
            place,
            spelling: spelling.to_owned(),
            revision: revision.map(str::to_owned),
        })
    }

    /// Parses a line of a list. A title, a header or a row of several columns is refused here, where
    /// `parse` would take it for the path of a missing repository.
    pub(crate) fn parse_listed(text: &str, base: &Base) -> Result<Self, String> {
        let repo = Self::parse(text, base)?;
        let typed = repo.spelling.as_str();
        let is_plain = |c: char| c.is_alphanumeric() || "-_.+/\\".contains(c);
        let is_prose = match repo.place {
            Place::Remote(ref remote) => !remote.is_local() && typed.contains(char::is_whitespace),
            _ if is_plainly_a_path(typed) => false,
            _ => !(typed.chars().all(is_plain) && (repo.is_named || typed.contains('/'))),
        };
        let cause = if base.exists(typed) {
            return Ok(repo);
        } else if text.contains([',', ';', '\t', '|']) {
            "has several columns; keep only the one that names the repository"
        } else if is_prose {
            "is not a URL, `owner/name` or an existing path; if it is a title or header, put `#` \
             before it"
        } else {
            return Ok(repo);
        };
        Err(format!("{} {cause}", quote(text)))
    }
}

fn split_id<'a>(text: &'a str, base: &Base) -> (Option<&'a str>, &'a str) {
    let is_in_url = |id: &str| id.contains("://") || id.contains('@') && id.contains(':');
    match text.split_once('=') {
        Some((id, rest)) if !is_in_url(id) && !base.exists(split_revision(text, base).0) => {
            (Some(id.trim()), rest.trim())
        }
        _ => (None, text),
    }
}

fn split_revision<'a>(text: &'a str, base: &Base) -> (&'a str, Option<&'a str>) {
    // A `#` that comes before `@host/` is part of a password.
    let has_host = |rest: &str| rest.split_once('@').is_some_and(|(_, host)| host.contains('/'));
    match text.rsplit_once('#') {
        Some((place, revision)) if !base.exists(text) && !has_host(revision) => {
            (place.trim(), Some(revision.trim()))
        }
        _ => (text, None),
    }
}

fn place(text: &str, base: &Base) -> Result<Place, &'static str> {
    let local = || Ok(Place::Local(canonical(base.resolve(text))));
    if text.is_empty() {
        return Err("names no repository; give a path, a git URL or `owner/name`");
    }
    if is_plainly_a_path(text) && !text.contains("://") {
        return local();
    }
    let remote = match Remote::parse(text) {
        Some(remote) => remote,
        None if base.exists(text) => return local(),
        // If these were taken for missing paths, later messages would show their credentials.
        None if text.contains("://") => {
            return Err("is not a git URL; use https, http, ssh, git or file, and percent-encode \
                        any `/`, `?` or `#` in a password");
        }
        None if text.contains(['@', '?']) => {
            return Err("is not a repository; start a URL with `https://`, and put `#` before a \
                        revision");
        }
        None if text.trim_start_matches("www.").starts_with("github.com/") => {
            Remote::parse(&format!("https://{text}")).ok_or("names no repository on GitHub")?
        }
        None => match Remote::github(text) {
            Some(remote) => remote,
            None => return local(),
        },
    };
    match remote.identity().strip_prefix("github.com/") {
        Some(path) if path.split('/').count() != 2 => {
            Err("is a page on GitHub, not a repository; give `owner/name`, or `owner/name#BRANCH`")
        }
        _ => Ok(Place::Remote(remote)),
    }
}

fn local_id(path: &Path) -> String {
    let origin = Repository::open(path).ok().and_then(|repository| repository.origin());
    // An origin may also be `host:owner/name`, with the user left to SSH's own settings.
    let with_user = |url: &str| url.find(':').filter(|&at| at > 1).map(|_| format!("git@{url}"));
    let remote =
        origin.and_then(|url| Remote::parse(&url).or_else(|| Remote::parse(&with_user(&url)?)));
    remote.map_or_else(|| folder_name(path), |remote| remote.repo_id())
}

fn folder_name(path: &Path) -> String {
    let top = without_git_folder(path);
    // A link keeps its own name, so the path is resolved only when it has none, like `..`.
    let named = if top.file_name().is_some() { top.to_owned() } else { canonical(top.to_owned()) };
    let name = named.file_name().unwrap_or(named.as_os_str()).to_string_lossy();
    name.strip_suffix(".git").filter(|stem| !stem.is_empty()).unwrap_or(&name).to_owned()
}

/// Turns a path to a `.git` folder into the path of its work tree.
pub(crate) fn without_git_folder(path: &Path) -> &Path {
    path.parent().filter(|_| path.ends_with(".git")).unwrap_or(path)
}
