//! Reads the licence that a project declares in its packaging.

use std::collections::BTreeSet;

use spdx::{Expression, ParseMode};
use toml::Value;

use super::files::is_license_file;
use super::text::{Identity, identify};
use super::words::{families_in, family_of, has_any, restriction_in, without_range, words_of};

/// The first of these that declares a licence counts.
pub(super) const DECLARING_FILES: [&str; 6] =
    ["pyproject.toml", "setup.cfg", "setup.py", "Cargo.toml", "pom.xml", "package.json"];
const PYTHONS_FILES: usize = 3;
const CLASSIFIER: &str = "License ::";
/// A longer value is the text of a licence, and not its name.
const MAX_NAME_BYTES: usize = 200;
/// A value that has one of these, and names no known licence, says nothing of its own.
const POINTERS: &str = "see|unknown|file|copying|copyright|license txt|license md|license rst|dual|\
    osi approved|public domain|freely distributable|dfsg approved";

pub(super) struct Declaration {
    pub file: &'static str,
    /// An SPDX expression, or else a name such as `BSD License`.
    pub text: String,
    /// The families of licences that it names.
    pub families: BTreeSet<&'static str>,
    expression: Option<Expression>,
    /// Whether it is a loose name with a condition in it, such as `MIT with Commons Clause`.
    restricts: bool,
}

impl Declaration {
    pub(super) fn among(files: &[(&str, &str)]) -> Option<Self> {
        // Beside a Python package, a `package.json` is for its tools and has npm's default licence.
        let is_python = files.iter().any(|it| DECLARING_FILES[..PYTHONS_FILES].contains(&it.0));
        DECLARING_FILES
            .into_iter()
            .take(if is_python { PYTHONS_FILES } else { usize::MAX })
            .find_map(|file| {
                let text = files.iter().find(|it| it.0 == file)?.1.trim_start_matches('\u{feff}');
                let (field, classifiers) = match file {
                    "setup.cfg" => in_setup_cfg(text),
                    "pyproject.toml" => in_pyproject(text)?,
                    "Cargo.toml" => (in_cargo(text), Vec::new()),
                    "pom.xml" => (in_pom(text), Vec::new()),
                    "package.json" => (in_package(text), Vec::new()),
                    _ => return None,
                };
                // Classifiers are often left over from a template, so they count only on their own.
                field
                    .into_iter()
                    .chain([classifiers.join(", ")])
                    .find_map(|it| Self::new(file, &it))
            })
    }

    /// Returns `None` for a value that names no licence, such as `see LICENSE`.
    fn new(file: &'static str, value: &str) -> Option<Self> {
        let text = match (value.len() > MAX_NAME_BYTES).then(|| identify(value)) {
            Some(Identity::Known(id)) => id,
            Some(Identity::Unrecognised) if restriction_in(&words_of(value)).is_none() => {
                return None;
            }
            Some(_) => "restricted terms of its own".to_owned(),
            None => Vec::from_iter(value.split_whitespace()).join(" "),
        };
        let (expression, words) = (parse_expression(&text), words_of(&text.replace("-only", "")));
        let (families, restricts) = (families_in(&words), restriction_in(&words).is_some());
        let is_pointer = words.iter().all(|word| word == "license") || has_any(&words, POINTERS);
        (expression.is_some() || !families.is_empty() || restricts || !is_pointer).then_some(Self {
            file,
            text,
            families,
            expression,
            restricts,
        })
    }

    /// Whether it names the licences that the files hold. It may offer a choice of more.
    pub(super) fn agrees_with(&self, ids: &BTreeSet<&str>) -> bool {
        let Some(expression) = &self.expression else {
            let of_files = BTreeSet::from_iter(ids.iter().map(|id| family_of(id)));
            // A rare licence has no family, so a name without one may stand for it, but for no other.
            let is_foreign =
                self.families.is_empty() && !ids.is_empty() && !of_files.contains(&None);
            if self.restricts || is_foreign {
                return false;
            }
            let has_file = |family: &&str| match *family {
                // Classifiers spell the LGPL out in a way that names the GPL too.
                "gpl" if self.families.len() > 1 && of_files.contains(&Some("lgpl")) => true,
                family => of_files.contains(&Some(family)),
            };
            return ids.is_empty()
                || self.families.iter().all(has_file)
                    && ids.iter().all(|id| self.fits_version(id));
        };
        let named = expression.requirements().filter_map(|it| it.req.license.id());
        let named = BTreeSet::from_iter(named.map(|id| without_range(id.name)));
        ids.iter().all(|id| named.contains(&without_range(id)))
    }

    /// Whether a loose name such as `GPLv2` allows the version of the GPL that a file holds.
    fn fits_version(&self, id: &str) -> bool {
        let version = |text: &str| text.chars().find(char::is_ascii_digit);
        match (version(&self.text), version(id)) {
            (Some(named), Some(held)) if id.contains("GPL") && self.families.len() == 1 => {
                named == held || self.allows_later() && named < held
            }
            _ => true,
        }
    }

    fn allows_later(&self) -> bool {
        self.text.contains('+') || self.text.contains("later")
    }

    /// The SPDX expression that it stands for, where that says more than the files' `ids` do.
    pub(super) fn expression(&self, ids: &BTreeSet<&str>) -> Option<String> {
        // A GNU licence's text cannot show whether later versions are allowed, but its name can.
        if let [id] = Vec::from_iter(ids)[..]
            && let Some(base) = id.strip_suffix("-only")
            && (self.expression.is_none() || without_range(&self.text) == without_range(id))
        {
            return Some(format!(
                "{base}-{}",
                if self.allows_later() { "or-later" } else { "only" }
            ));
        }
        if self.expression.is_some() {
            return Some(self.text.clone());
        }
        let words = words_of(&self.text);
        let is_choice = words.iter().any(|word| word == "or") && self.families.len() == ids.len();
        match Vec::from_iter(self.families.iter().copied())[..] {
            [_, _, ..] if is_choice => Some(Vec::from_iter(ids.iter().copied()).join(" OR ")),
            ["mit"] if ids.is_empty() && words.len() <= 2 => Some("MIT".to_owned()),
            ["apache"] if ids.is_empty() && words.len() <= 6 && self.text.contains('2') => {
                Some("Apache-2.0".to_owned())
            }
            _ => None,
        }
    }
}

/// Loose names are not guessed at, because `BSD` and `GPL` each stand for several licences.
pub(super) fn parse_expression(text: &str) -> Option<Expression> {
    let mode =
        ParseMode { allow_imprecise_license_names: false, allow_unknown: false, ..ParseMode::LAX };
    Expression::parse_mode(text, mode).ok()
}

/// The `license` field, and the names in the licence classifiers.
type Fields = (Option<String>, Vec<String>);

fn in_pyproject(text: &str) -> Option<Fields> {
    let document: Value = toml::from_str(text).ok()?;
    let poetry = document.get("tool").and_then(|tools| tools.get("poetry"));
    let tables = || document.get("project").into_iter().chain(poetry);
    let field = tables().find_map(|table| {
        let license = table.get("license")?;
        match license.get("file").and_then(Value::as_str) {
            // Its terms are not read, so nothing else may speak for them.
            Some(path) if !is_license_file(path.rsplit('/').next()?) => {
                Some(format!("the terms of {path}"))
            }
            _ => license.get("text").unwrap_or(license).as_str().map(str::to_owned),
        }
    });
    let classifiers = tables().filter_map(|table| table.get("classifiers")?.as_array()).flatten();
    Some((field, license_names(classifiers.filter_map(Value::as_str))))
}

fn in_cargo(text: &str) -> Option<String> {
    let document: Value = toml::from_str(text).ok()?;
    [Some(&document), document.get("workspace")]
        .into_iter()
        .find_map(|it| Some(it?.get("package")?.get("license")?.as_str()?.to_owned()))
}

/// Maven takes several licences for a choice.
fn in_pom(text: &str) -> Option<String> {
    let licenses = text.split_once("<licenses>")?.1.split_once("</licenses>")?.0;
    let names =
        licenses.split("<name>").skip(1).filter_map(|it| Some(it.split_once("</name>")?.0.trim()));
    Some(Vec::from_iter(names.filter(|it| !it.contains("${"))).join(" OR "))
}

fn in_package(text: &str) -> Option<String> {
    let document: serde_json::Value = serde_json::from_str(text).ok()?;
    let license = &document["license"];
    license.as_str().or(license["type"].as_str()).map(str::to_owned)
}

fn in_setup_cfg(text: &str) -> Fields {
    let lines = text.lines().skip_while(|line| line.trim() != "[metadata]").skip(1);
    let lines = lines.take_while(|line| !line.starts_with('['));
    let field = lines.clone().find_map(|line| {
        let (key, value) = line.split_once(['=', ':'])?;
        matches!(key.trim_end(), "license" | "license_expression").then_some(value)
    });
    let field = field.map(|value| value.trim().trim_matches(['"', '\'']).to_owned());
    (field, license_names(lines.map(str::trim)))
}

fn license_names<'a>(classifiers: impl Iterator<Item = &'a str>) -> Vec<String> {
    let licenses = classifiers.filter(|classifier| classifier.starts_with(CLASSIFIER));
    licenses.filter_map(|it| Some(it.rsplit("::").next()?.trim().to_owned())).collect()
}
