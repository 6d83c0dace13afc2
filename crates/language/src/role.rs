//! What a target is to its assertion.

use serde::{Deserialize, Serialize};

/// What a target is to its assertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    /// The value that the code under test should give.
    Expected,
    /// The exception or warning that it should raise.
    Exception,
    /// What a value is looked for in, as in `assert "a" in names`.
    Container,
    /// A whole condition, as in `self.assertTrue(path.exists())`.
    Condition,
    /// The value under test, because the operands are swapped, as in `assertEqual(3, f(x))`.
    Actual,
}

impl Role {
    /// Every role.
    pub const ALL: &[Self] =
        &[Self::Expected, Self::Exception, Self::Container, Self::Condition, Self::Actual];

    /// Its name in the `target_role` column.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Expected => "expected",
            Self::Exception => "exception",
            Self::Container => "container",
            Self::Condition => "condition",
            Self::Actual => "actual",
        }
    }

    /// The role that has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|role| role.name() == name)
    }
}
