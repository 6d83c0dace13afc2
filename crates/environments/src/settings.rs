//! What a user adds to one repository's declarations.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What a user adds to one repository's declarations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The version of Python, such as `3.9`.
    pub python: Option<String>,
    /// More of the project's extras.
    pub extras: Vec<String>,
    /// More requirements.
    pub packages: Vec<String>,
    /// Variables for the tests.
    pub variables: BTreeMap<String, String>,
    /// More arguments for pytest.
    pub pytest_args: Vec<String>,
    /// The most seconds that one test may take.
    pub test_seconds: Option<u32>,
}
