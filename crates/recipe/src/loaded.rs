//! A recipe together with where it came from, so that a mistake can be reported by line and key.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use repoquarry_text::url_without_credentials;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::more_keys::MoreKeys;
use crate::paths::Base;
use crate::recipe::Recipe;
use crate::text::{self, line_at, quote};

const FORMAT_VERSION: u64 = 1;
const MAX_MIB: u64 = 16;

#[derive(Debug)]
pub(crate) struct LoadedRecipe {
    pub keys: Recipe,
    /// The folder that the recipe's relative paths start from.
    base: Base,
    /// There is no file, and no text, when a program made the recipe.
    path: Option<PathBuf>,
    text: String,
    more_keys: MoreKeys,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<u64>,
}

impl LoadedRecipe {
    pub(crate) fn from_value(keys: Recipe, here: &Base) -> Self {
        Self {
            keys,
            base: here.clone(),
            path: None,
            text: String::new(),
            more_keys: MoreKeys::default(),
        }
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = text::read(path, MAX_MIB)?;
        let mut recipe = Self {
            keys: Recipe::default(),
            base: Base::beside(path),
            path: Some(path.to_owned()),
            text,
            more_keys: MoreKeys::default(),
        };
        // The version is read first, so that a later format's new keys are not reported as mistakes.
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
        Ok(recipe)
    }

    pub(crate) fn add(&mut self, more_keys: MoreKeys) -> Result<()> {
        if more_keys.is_empty() {
            return Ok(());
        }
        let mut table = self.parse()?;
        more_keys.merge_into(&mut table);
        // The file alone was read without a mistake, so any mistake here is in the further keys.
        self.keys = table.try_into().map_err(|error| {
            let (message, key) = message_and_key(error);
            Error::Options(format!(
                "{}{message}",
                key.map(|key| quote(&key) + ": ").unwrap_or_default()
            ))
        })?;
        self.more_keys = more_keys;
        Ok(())
    }

    pub(crate) fn base(&self) -> Base {
        self.base.clone()
    }

    /// Reports a mistake in the value at this path of keys, in which a number is an index in a list.
    pub(crate) fn error(&self, keys: &[&str], cause: impl Display) -> Error {
        if self.path.is_none() || keys.first().is_some_and(|key| self.more_keys.has(key)) {
            return Error::Options(format!("{}: {cause}", quote(&keys.join("."))));
        }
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
        match self.path.clone() {
            Some(path) => Error::Input { path, cause: format!("line {line}: {cause}") },
            None => Error::Options(cause),
        }
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            self.error_at(offset, self.explain(error, offset))
        })
    }

    fn explain(&self, error: toml::de::Error, offset: usize) -> String {
        let (message, key) = message_and_key(error);
        let is_unknown_key = message.starts_with("unknown key");
        match key.as_deref() {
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

/// The error's own display is not used, because it repeats the line with any credentials.
fn message_and_key(mut error: toml::de::Error) -> (String, Option<String>) {
    let message = url_without_credentials(error.message()).replace("unknown field", "unknown key");
    // Without its input, the error ends with a line that names its key.
    error.set_input(None);
    let shown = error.to_string();
    let key = shown.strip_prefix(error.message()).and_then(|rest| rest.split('`').nth(1));
    (message, key.map(str::to_owned))
}
