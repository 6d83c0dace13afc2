//! Tells which files speak of a repository's licence, and what part each one plays.

use std::collections::BTreeSet;

use super::declared::DECLARING_FILES;
use super::text::{Identity, identify};
use super::words::{families_in, has_any, restriction_in, without_range, words_of};

/// A file with one of these words in its name is a licence file.
const LICENSE_FILE_WORDS: [&str; 7] =
    ["license", "licence", "licenses", "copying", "unlicense", "unlicence", "eula"];
/// A file with one of these words in its name is code, or someone else's licence.
const OTHER_FILE_WORDS: &str = "py pyi pyc ipynb sh js ts rs go c h cpp java rb toml json yml yaml cfg ini \
    xml csv png svg pdf j2 jinja tpl tmpl template header third thirdparty 3rd 3rdparty bundled";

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
/// with a final `/`, a folder of such files.
pub fn is_evidence(path: &str) -> bool {
    DECLARING_FILES.contains(&path) || is_license_file(path)
}

pub(super) fn is_license_file(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let words = || path.split(['.', '-', '_', ' ', '/']);
    let is_something_else =
        words().any(|word| OTHER_FILE_WORDS.split(' ').any(|other| other == word));
    match path.split_once('/') {
        Some((folder, file)) => matches!(folder, "licenses" | "licences") && !file.contains('/'),
        None => words().any(|word| LICENSE_FILE_WORDS.contains(&word)) && !is_something_else,
    }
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
        let is_choice = |run: &[String]| has_any(run, "or") && families_in(run).len() > 1;
        has_any(&words, CHOICE) || words.windows(4).any(is_choice)
    }
}
