//! Tells which files speak of a repository's licence, and what part each one plays.

use std::collections::BTreeSet;

use super::declared::DECLARING_FILES;
use super::text::{Identity, identify};
use super::words::{Word, families_in, has_any, restriction_in, without_range, words_of};

/// A file with one of these words in its name is a licence file.
const LICENSE_FILE_WORDS: [&str; 7] =
    ["license", "licence", "licenses", "copying", "unlicense", "unlicence", "eula"];
/// A file with one of these words in its name is code, or someone else's licence.
#[rustfmt::skip]
const OTHER_FILE_WORDS: &[&str] = &[
    "py", "pyi", "pyc", "ipynb", "sh", "js", "ts", "rs", "go", "c", "h", "cpp", "java", "rb", "toml", "json",
    "yml", "yaml", "cfg", "ini", "xml", "csv", "png", "svg", "pdf", "j2", "jinja", "tpl", "tmpl", "template",
    "header", "third", "thirdparty", "3rd", "3rdparty", "bundled",
];

/// A file with one of these words in its name may add to the licence beside it.
#[rustfmt::skip]
const RIDER_WORDS: &[&str] = &[
    "addendum", "clause", "commercial", "conditions", "copyright", "disclaimer", "legal", "licensing",
    "notice", "notices", "patents", "restrictions", "rider", "terms",
];
const TEXT_EXTENSIONS: [&str; 4] = ["txt", "md", "rst", "markdown"];

/// Any other word in a licence file's name, unless it names the licence, says whose licence it is.
const PLAIN_NAME_WORDS: [&str; 9] =
    ["txt", "md", "rst", "html", "markdown", "en", "code", "lesser", "lib"];
/// A file that only says which licences apply has at most this many words.
const MAX_POINTER_WORDS: usize = 200;
const CHOICE: &str = "either|at your option|your choice|dual licensed|dually licensed|dual license";
/// A file with these phrases has terms of its own, or names the licence of someone else's code.
const OWN_TERMS: &str = "all rights reserved|third party|bundled|bundles|vendored|portions|parts of|\
    contains|includes|except";

/// Whether a path from the repository's root is a file that [`assess`](super::assess) reads or,
/// with a final `/`, a folder that may hold such files.
pub fn is_evidence(path: &str) -> bool {
    let (folder, name) = split(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    // Below the top, `terms.txt` is more likely a test's data, and `docs/license.md` is a page.
    let is_prominent = folder.is_empty() || !stem.contains(char::is_lowercase);
    let is_page = folder.split('/').any(|it| matches!(it, "doc" | "docs"))
        && matches!(extension, "md" | "rst" | "html");
    path.ends_with('/')
        // The others below the top are mostly those of examples and tools, with a template's licence.
|| DECLARING_FILES[..2].contains(&name) || DECLARING_FILES.contains(&path)
        || is_readme(path)
        || !is_page && (is_license_file(name) || is_prominent && is_rider(name))
}

/// Splits a path into the folder that the file speaks for, and the file's path within that.
pub(super) fn split(path: &str) -> (&str, &str) {
    let mut slashes = path.rmatch_indices('/').map(|(at, _)| at);
    let (last, above) = (slashes.next(), slashes.next());
    let is_in_licenses = last.is_some() && is_license_file(&path[above.map_or(0, |at| at + 1)..]);
    match if is_in_licenses { above } else { last } {
        Some(at) => (&path[..at], &path[at + 1..]),
        None => ("", path),
    }
}

pub(super) fn is_readme(path: &str) -> bool {
    is_one_of(path, &["readme", "readme.md", "readme.rst", "readme.txt"])
}

pub(super) fn is_rider(name: &str) -> bool {
    let is_policy = || has_word(name, &["use"]) && has_word(name, &["policy", "acceptable"]);
    name.rsplit_once('.').is_none_or(|(_, extension)| is_one_of(extension, &TEXT_EXTENSIONS))
        && (has_word(name, RIDER_WORDS) || is_policy())
        && !has_word(name, OTHER_FILE_WORDS)
}

pub(super) fn is_license_file(path: &str) -> bool {
    match path.split_once('/') {
        Some((folder, file)) => is_one_of(folder, &["licenses", "licences"]) && !file.contains('/'),
        None => has_word(path, &LICENSE_FILE_WORDS) && !has_word(path, OTHER_FILE_WORDS),
    }
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(['.', '-', '_', ' ']).any(|it| is_one_of(it, words))
}

fn is_one_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(super) struct LicenseFile<'a> {
    pub path: &'a str,
    text: &'a str,
    pub identity: Identity,
}

impl<'a> LicenseFile<'a> {
    pub(super) fn new(path: &'a str, text: &'a str) -> Self {
        Self { path, text, identity: identify(text) }
    }

    /// A folder of licences holds those of bundled code, unless it is all that the project has.
    pub(super) fn is_in_folder(&self) -> bool {
        self.path.contains('/')
    }

    /// Whether it is named after something else, as `LICENSE.jquery` is.
    pub(super) fn is_of_other_code(&self) -> bool {
        let Identity::Known(id) = &self.identity else { return false };
        let id = id.to_lowercase();
        words_of(self.path).iter().any(|word| {
            let stem = word.trim_end_matches(|it: char| it.is_ascii_digit() || it == 'v');
            !id.contains(stem)
                && !LICENSE_FILE_WORDS.contains(&stem)
                && !PLAIN_NAME_WORDS.contains(&stem)
        })
    }

    /// Whether it is named like `LICENSES/MIT.txt`, as the REUSE convention asks.
    pub(super) fn is_named_by_id(&self) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        let stem = name.trim_end_matches(".txt").trim_end_matches(".md");
        matches!(&self.identity, Identity::Known(id) if without_range(id) == without_range(stem))
    }

    /// Whether it does no more than say that licences of these families apply.
    pub(super) fn only_points_to(&self, families: &BTreeSet<&str>) -> bool {
        let words = words_of(self.text);
        let named = families_in(&words);
        words.len() <= MAX_POINTER_WORDS
            && !named.is_empty()
            && named.iter().all(|family| families.contains(family))
            && !has_any(&words, OWN_TERMS)
            && restriction_in(&words).is_none()
    }

    pub(super) fn offers_choice(&self) -> bool {
        // The GNU notice offers a choice of versions, not of licences.
        let text = words_of(self.text).join(" ");
        let words = words_of(
            &text.replace("either version", "").replace("or at your option any later", ""),
        );
        let is_choice = |run: &[Word]| has_any(run, "or") && families_in(run).len() > 1;
        has_any(&words, CHOICE) || words.windows(4).any(is_choice)
    }
}
