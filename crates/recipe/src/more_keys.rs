//! Recipe keys that a program gives on top of a recipe's file.

use toml::{Table, Value};

const SOURCE_KEYS: [&str; 5] = ["sample", "repos", "repos_from", "repo", "import"];

/// Keys of a recipe. They can be deserialized from any map.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(transparent)]
pub struct MoreKeys(Table);

impl MoreKeys {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub(crate) fn has_sources(&self) -> bool {
        let mut values = SOURCE_KEYS.iter().filter_map(|key| self.0.get(*key));
        values.any(|value| value.as_bool() != Some(false))
    }

    pub(crate) fn merge_into(&self, recipe: &mut Table) {
        merge(&self.0, recipe);
    }
}

fn merge(more: &Table, recipe: &mut Table) {
    for (key, value) in more {
        match (value, recipe.get_mut(key)) {
            (Value::Table(more), Some(Value::Table(table))) => merge(more, table),
            (Value::Array(more), Some(Value::Array(list))) if more.iter().any(Value::is_table) => {
                list.extend_from_slice(more);
            }
            _ => _ = recipe.insert(key.clone(), value.clone()),
        }
    }
}
