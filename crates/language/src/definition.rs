//! A definition as it appears in a row's context.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// What a definition defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    /// A function outside any class.
    Function,
    /// A function inside a class. Properties count as methods.
    Method,
    /// A class. Its text is an outline without the bodies of its methods.
    Class,
    /// An assignment at the top level of a module.
    Constant,
    /// A function that is run by the test framework to set a test up.
    Fixture,
}

impl Kind {
    /// The name of the variant in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// One version of a function, method, class or constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Definition {
    /// The path of its file.
    pub path: Arc<str>,
    /// Its name, after those of its classes and a dot: `Parser.parse`.
    pub name: String,
    /// What it defines.
    pub kind: Kind,
    /// The source's own lines, with `...` for what is left out.
    pub text: Arc<str>,
}

impl Definition {
    /// An id of 32 hexadecimal digits. It depends only on `repo_id` and on the four fields, so a
    /// definition keeps its id through every commit that leaves it unchanged.
    pub fn id(&self, repo_id: &str) -> String {
        let mut hasher = Xxh3::new();
        for field in [repo_id, &self.path, &self.name, self.kind.name(), &self.text] {
            hasher.update(&(field.len() as u64).to_le_bytes());
            hasher.update(field.as_bytes());
        }
        format!("{:032x}", hasher.digest128())
    }
}
