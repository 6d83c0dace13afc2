//! Works out a repository's licence from its licence files and from what its packaging declares, and
//! checks it against an allow-list. A wrong "allowed" is worse than "unknown", so doubt never admits.

mod additions;
mod common;
mod declared;
mod files;
mod notices;
mod official;
mod pairs;
mod rare;
#[cfg(test)]
mod tests;
mod text;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use spdx::{AdditionItem, Expression, LicenseReq};

use self::declared::{Declaration, parse_expression};
pub use self::files::is_evidence;
use self::files::{LicenseFile, is_license_file, is_rider};
use self::text::Identity;
use self::words::{family_of, without_range};

/// What a repository says about its licence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assessment {
    /// An SPDX expression, if the licence is known beyond doubt.
    pub license: Option<String>,
    /// What `pyproject.toml` or `setup.cfg` declares.
    pub declared: Option<String>,
    /// Why there is no `license`, although something speaks of one.
    pub problem: Option<String>,
    /// Whether terms are added or contradict each other. No allow-list admits that.
    pub is_disputed: bool,
    /// The folders that have other terms of their own, by path.
    pub folders: BTreeMap<String, Assessment>,
}

impl Assessment {
    /// Whether an allow-list admits these terms. Each of the `folders` must be asked on its own.
    pub fn is_admitted_by(&self, allowed: &[String]) -> bool {
        !self.is_disputed && is_allowed(self.license.as_deref(), allowed)
    }
}

/// Why the licence is not known.
enum Doubt {
    Unrecognised(String),
    Disputed(String),
}

/// Assesses a repository from the path and text of each file that [`is_evidence`] accepts.
pub fn assess(files: &[(String, String)]) -> Assessment {
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for (path, text) in files {
        let (folder, name) = files::split(path);
        // Some projects put a page in a folder that only includes the licence above it.
        if text.len() < 100
            && text.to_ascii_uppercase().contains("../LICENSE")
            && !folder.is_empty()
        {
            continue;
        }
        by_folder.entry(folder).or_default().push((name, text.as_str()));
    }
    let mut top = assess_folder(&by_folder.remove("").unwrap_or_default());
    for (folder, files) in by_folder {
        let own = assess_folder(&files);
        if own.problem.is_some() || own.license.is_some() && own.license != top.license {
            top.folders.insert(folder.to_owned(), own);
        }
    }
    top
}

fn assess_folder(files: &[(&str, &str)]) -> Assessment {
    let declaration = Declaration::among(files);
    let licenses = files.iter().filter(|(path, _)| is_license_file(path));
    let licenses = Vec::from_iter(licenses.map(|(path, text)| LicenseFile::new(path, text)));
    let concluded = conclude(&licenses, declaration.as_ref());
    let concluded = concluded.and_then(|it| check_notices(files, it.as_deref()).map(|()| it));
    let (license, problem, is_disputed) = match concluded {
        Ok(license) => (license, None, false),
        Err(Doubt::Unrecognised(problem)) => (None, Some(problem), false),
        Err(Doubt::Disputed(problem)) => (None, Some(problem), true),
    };
    let declared = declaration.map(|it| it.text);
    Assessment { license, declared, problem, is_disputed, folders: BTreeMap::new() }
}

/// Makes sure that the files say no more than that `license` applies, and who holds the copyright.
fn check_notices(files: &[(&str, &str)], license: Option<&str>) -> Result<(), Doubt> {
    let expression = license.and_then(parse_expression);
    let named = expression.iter().flat_map(Expression::requirements);
    let ids = BTreeSet::from_iter(named.filter_map(|it| Some(it.req.license.id()?.name)));
    let mut readmes = files.iter().filter(|(path, _)| files::is_readme(path) && license.is_some());
    if let Some((path, ban)) =
        readmes.find_map(|(path, text)| Some((path, notices::ban_in_readme(text)?)))
    {
        return Err(Doubt::Disputed(format!("{path} says \"{ban}\"")));
    }
    for (path, text) in files.iter().filter(|(path, _)| is_license_file(path) || is_rider(path)) {
        // A folder of licences is for other people's code, and those that are known are in `license`.
        if !path.contains('/')
            && let Some(line) = notices::unknown_line(text, &ids)
        {
            let problem = format!("{path} has text that is no known licence or notice: \"{line}\"");
            return Err(if license.is_some() {
                Doubt::Disputed(problem)
            } else {
                Doubt::Unrecognised(problem)
            });
        }
    }
    Ok(())
}

fn conclude(
    files: &[LicenseFile<'_>],
    declaration: Option<&Declaration>,
) -> Result<Option<String>, Doubt> {
    let has_root_file = files.iter().any(|file| !file.is_in_folder());
    let is_own = |file: &&LicenseFile<'_>| match file.is_in_folder() {
        true if file.identity == Identity::Unrecognised => {
            !has_root_file || file.path.contains("LicenseRef")
        }
        true => !has_root_file && file.is_named_by_id(),
        false => !file.is_of_other_code(),
    };
    let (own, bundled): (Vec<_>, Vec<_>) = files.iter().partition(is_own);
    let ids = ids_of(&own)?;
    let mut families = BTreeSet::from_iter(ids.iter().filter_map(|id| family_of(id)));
    families.extend(declaration.iter().flat_map(|it| &it.families));
    let mut pointers = own.iter().filter(|file| file.identity == Identity::Unrecognised);
    if let Some(file) = pointers.clone().find(|file| !file.only_points_to(&families)) {
        let problem = format!("{} is not the text of a known licence", file.path);
        return Err(Doubt::Unrecognised(problem));
    }

    let operator = if pointers.any(|file| file.offers_choice()) { " OR " } else { " AND " };
    let of_files = Vec::from_iter(ids.iter().copied()).join(operator);
    if let Some(declaration) = declaration.filter(|it| !it.agrees_with(&ids)) {
        let declared = format!("{} declares {}", declaration.file, declaration.text);
        return Err(Doubt::Disputed(match ids.is_empty() {
            true => declared,
            false => format!("its licence files hold {of_files}, but {declared}"),
        }));
    }
    let license = match declaration.and_then(|it| it.expression(&ids)) {
        Some(declared) => declared,
        None if ids.is_empty() => return Ok(None),
        None => of_files,
    };
    // The rows may come from bundled code too, so its licences must be allowed as well.
    let mut others = ids_of(&bundled)?;
    others.retain(|id| !ids.contains(id) && !license.split(['(', ')', ' ']).any(|it| it == *id));
    let needs_brackets = !others.is_empty() && license.contains(" OR ");
    let license = if needs_brackets { format!("({license})") } else { license };
    Ok(Some(others.into_iter().fold(license, |all, id| all + " AND " + id)))
}

/// The ids of the licences that these files hold.
fn ids_of<'a>(files: &[&'a LicenseFile<'_>]) -> Result<BTreeSet<&'a str>, Doubt> {
    let mut ids = BTreeSet::new();
    for LicenseFile { path, identity, .. } in files {
        match identity {
            Identity::Known(id) => drop(ids.insert(id.as_str())),
            Identity::Altered { id, addition } => {
                return Err(Doubt::Disputed(format!("{path} adds terms to {id}: \"{addition}\"")));
            }
            Identity::Unrecognised => {}
        }
    }
    // The LGPL is a supplement to the GPL, and asks that both texts be shipped.
    for (lesser, base) in [
        ("LGPL-3.0-only", "GPL-3.0-only"),
        ("LGPL-2.1-only", "GPL-2.0-only"),
        ("LGPL-2.0-only", "GPL-2.0-only"),
    ] {
        if ids.contains(lesser) {
            ids.remove(base);
        }
    }
    Ok(ids)
}

/// Whether the SPDX expression can be met with the licences in the list. `unknown` in the list
/// admits a missing licence.
pub fn is_allowed(license: Option<&str>, allowed: &[String]) -> bool {
    let is_listed = |id: &str| allowed.iter().any(|it| without_range(it) == without_range(id));
    // SPDX's exceptions only add permissions, but a project's own addition may say anything.
    let is_met = |wanted: &LicenseReq| {
        !matches!(wanted.addition, Some(AdditionItem::Other(_)))
            && wanted.license.id().is_some_and(|id| is_listed(id.name))
    };
    let can_be_met = |expression: Expression| expression.evaluate(is_met);
    license.map_or_else(|| is_listed("unknown"), |it| parse_expression(it).is_some_and(can_be_met))
}

/// Whether `id` is an SPDX licence id, in any case.
pub fn is_known_id(id: &str) -> bool {
    let mut licenses = spdx::identifiers::LICENSES.iter();
    licenses.any(|license| license.name.eq_ignore_ascii_case(id.trim()))
}
