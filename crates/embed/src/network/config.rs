//! Reads a model's `config.json`, and refuses the settings that are not implemented.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, read};

pub(super) struct ConfigFile {
    path: PathBuf,
    json: Value,
}

impl ConfigFile {
    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join("config.json");
        let json = serde_json::from_slice(&read(&path)?)
            .map_err(|error| Error::malformed(&path, error))?;
        Ok(Self { path, json })
    }

    pub(super) fn model_type(&self) -> Option<&str> {
        self.json.get("model_type")?.as_str()
    }

    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        T::deserialize(&self.json).map_err(|error| self.malformed(error))
    }

    /// Fails unless the setting at the JSON pointer `pointer` is `implemented`, absent or null.
    /// With any other value we would silently give different vectors from Python's transformers.
    /// `supported` describes the implemented value, for the message.
    pub(super) fn require(
        &self,
        pointer: &str,
        implemented: impl Into<Value>,
        supported: &'static str,
    ) -> Result<(), Error> {
        match self.json.pointer(pointer) {
            Some(value) if !value.is_null() && *value != implemented.into() => {
                Err(self.unsupported(pointer, supported))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn unsupported(&self, pointer: &str, supported: &'static str) -> Error {
        let name = pointer.trim_start_matches('/').replace('/', ".");
        let value = self.json.pointer(pointer).unwrap_or(&Value::Null);
        Error::Unsupported {
            path: self.path.clone(),
            setting: format!("{name} to {value}"),
            supported,
        }
    }

    pub(super) fn malformed(&self, cause: impl ToString) -> Error {
        Error::malformed(&self.path, cause)
    }
}
