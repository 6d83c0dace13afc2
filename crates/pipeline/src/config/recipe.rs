//! Reads a recipe, and places each mistake in it by line and key.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use super::keys::Keys;
use super::paths::Base;
use super::text::{self, line_at, quote, redact};
use crate::error::{Error, Result};

const FORMAT_VERSION: u64 = 1;
const MAX_MIB: u64 = 16;

/// The default has no file, and every key at its default.
#[derive(Debug, Default)]
pub(super) struct Recipe {
    pub keys: Keys,
    path: PathBuf,
    text: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<u64>,
}

impl Recipe {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = text::read(path, MAX_MIB)?;
        let mut recipe = Self { keys: Keys::default(), path: path.to_owned(), text };
        // A later format's new keys are no mistakes, so its version is what to report.
        match recipe.parse::<Versioned>()?.version.unwrap_or(FORMAT_VERSION) {
            FORMAT_VERSION => recipe.keys = recipe.parse()?,
            0 => return Err(recipe.error(&["version"], "the first format is 1; write that")),
            later => {
                let cause = format!(
                    "format {later} is newer than format {FORMAT_VERSION}, which this program \
                     reads; upgrade repoquarry"
                );
                return Err(recipe.error(&["version"], cause));
            }
        }
        recipe.check()?;
        Ok(recipe)
    }

    pub(super) fn base(&self) -> Base {
        Base::beside(&self.path)
    }

    /// A mistake in the value under `keys`, where a number is a place in a list.
    pub(super) fn error(&self, keys: &[&str], cause: impl Display) -> Error {
        let mut names = Vec::new();
        let mut offset = 0;
        let root = DeTable::parse(&self.text).map(|table| DeValue::Table(table.into_inner()));
        let mut value = root.as_ref().ok();
        for &key in keys {
            let inner = match value {
                Some(DeValue::Array(list)) => key.parse().ok().and_then(|at: usize| list.get(at)),
                Some(DeValue::Table(table)) => {
                    names.push(key);
                    table.get(key)
                }
                _ => None,
            };
            offset = inner.map_or(offset, |inner| inner.span().start);
            value = inner.map(|inner| inner.get_ref());
        }
        self.error_at(offset, format!("{}: {cause}", quote(&names.join("."))))
    }

    fn error_at(&self, offset: usize, cause: String) -> Error {
        let line = line_at(self.text.as_bytes(), offset);
        Error::Input { path: self.path.clone(), cause: format!("line {line}: {cause}") }
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            self.error_at(offset, self.explain(error, offset))
        })
    }

    /// The error's own display is not used, because it repeats the line with any credentials.
    fn explain(&self, mut error: toml::de::Error, offset: usize) -> String {
        let message = redact(error.message()).replace("unknown field", "unknown key");
        // Without its input, the error ends with a line that names its key.
        error.set_input(None);
        let shown = error.to_string();
        let key = shown.strip_prefix(error.message()).and_then(|rest| rest.split('`').nth(1));
        let is_unknown_key = message.starts_with("unknown key");
        match key {
            Some(table) if is_unknown_key => format!(
                "{}: {message}; a key of the whole recipe goes above the first [table]",
                quote(table)
            ),
            Some(key) => format!("{}: {message}", quote(key)),
            None if is_unknown_key => message,
            None => {
                let line = self.text.lines().nth(line_at(self.text.as_bytes(), offset) - 1);
                format!("{} is not valid TOML: {message}", quote(line.unwrap_or_default()))
            }
        }
    }
}
