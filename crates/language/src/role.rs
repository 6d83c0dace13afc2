//! What a target is to its assertion.

use serde::{Deserialize, Serialize};

/// What a target is to its assertion.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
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
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// Its name in the `target_role` column.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The role that has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|role| role.name() == name)
    }
}
