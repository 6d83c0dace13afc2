//! Identifies a repository's licence from its licence files, and checks it against an allow-list.

mod common;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use spdx::detection::{LicenseType, Store, TextData};

/// No SPDX licence is this long, so text past this point can only be other people's notices.
const MAX_BYTES: usize = 64 * 1024;
/// How similar a whole file must be to one of the rarer licences to count as that licence.
const WHOLE_FILE_SCORE: f32 = 0.9;
/// At this similarity a file is a licence's own text.
const VERBATIM_SCORE: f32 = 0.98;
/// A file with one of these words in its name is a licence file.
const LICENSE_FILE_WORDS: [&str; 6] =
    ["license", "licence", "licenses", "copying", "unlicense", "unlicence"];
/// A file with one of these words in its name is code, or someone else's licence.
const OTHER_FILE_WORDS: &str = "py pyi pyc ipynb sh js ts rs go c h cpp java rb toml json yml yaml cfg ini \
    xml csv png svg pdf j2 jinja tpl tmpl template header third thirdparty 3rd 3rdparty bundled";

/// Every SPDX licence. Loading it takes over 100 ms, so most files are settled without it.
static FULL_STORE: LazyLock<Option<Store>> = LazyLock::new(|| Store::load_inline().ok());

/// Whether a path from the repository's root is a licence file or, with a final `/`, their folder.
pub fn is_license_file(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let words = || path.split(['.', '-', '_', ' ', '/']);
    let is_something_else =
        words().any(|word| OTHER_FILE_WORDS.split(' ').any(|other| other == word));
    match path.split_once('/') {
        Some((folder, file)) => matches!(folder, "licenses" | "licences") && !file.contains('/'),
        None => words().any(|word| LICENSE_FILE_WORDS.contains(&word)) && !is_something_else,
    }
}

/// Returns the SPDX ids of these licence files, sorted and joined with ` AND `.
///
/// A file counts for the licence it starts with. One that is not recognised adds nothing.
pub fn detect(texts: &[String]) -> Option<String> {
    let ids: BTreeSet<String> = texts.iter().filter_map(|text| identify(text)).collect();
    (!ids.is_empty()).then(|| Vec::from_iter(ids).join(" AND "))
}

/// Whether every id in `license` is listed. `unknown` in the list admits a missing licence.
pub fn is_allowed(license: Option<&str>, allowed: &[String]) -> bool {
    let is_listed = |id| allowed.iter().any(|entry| without_range(entry) == without_range(id));
    license.unwrap_or("unknown").split(" AND ").all(is_listed)
}

/// Whether `id` is an SPDX licence id, in any case.
pub fn is_known_id(id: &str) -> bool {
    let mut licenses = spdx::identifiers::LICENSES.iter();
    licenses.any(|license| license.name.eq_ignore_ascii_case(id.trim()))
}

fn identify(text: &str) -> Option<String> {
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    let leading = common::leading_license(text);
    if let Some(found) = leading.as_ref().filter(|found| found.is_certain) {
        return Some(found.id.to_owned());
    }
    // A rarer licence is often a common one with a clause more, so it wins when it fits better.
    match (leading, rare_license(text)) {
        (Some(found), Some((id, score)))
            if score >= VERBATIM_SCORE || (found.has_additions && score > found.score) =>
        {
            Some(id)
        }
        (Some(found), _) => Some(found.id.to_owned()),
        (None, rare) => rare.map(|(id, _)| id),
    }
}

/// Finds the licence outside the common ones that the whole text resembles most, with the similarity.
fn rare_license(text: &str) -> Option<(String, f32)> {
    let best = FULL_STORE.as_ref()?.analyze(&TextData::new(text));
    // The short notices of different licences differ by a word or a digit, which a score cannot weigh.
    let is_full_text = best.license_type != LicenseType::Header;
    let id = match best.name.strip_suffix("-or-later").or(best.name.strip_suffix('+')) {
        // A licence's text does not say whether the project allows later versions.
        Some(base) => format!("{base}-only"),
        None => best.name.to_owned(),
    };
    // Reject a near match to MIT, BSD or another common licence: a small edit can add a restriction.
    (is_full_text && best.score >= WHOLE_FILE_SCORE && !common::includes(&id))
        .then_some((id, best.score))
}

/// Puts an id in lower case, without `-only`, `-or-later` or `+`, which a licence's text cannot show.
fn without_range(id: &str) -> String {
    let id = id.trim().to_ascii_lowercase();
    let base = ["-only", "-or-later", "+"].iter().find_map(|suffix| id.strip_suffix(suffix));
    base.unwrap_or(&id).to_owned()
}
