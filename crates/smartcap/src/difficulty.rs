//! The kinds of expression that a target can be.

use serde::{Deserialize, Serialize};

/// The kind of expression that a target is, which is a rough measure of how hard it is to predict.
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
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    /// `True` or `False`.
    BoolLiteral,
    /// `None`.
    NoneLiteral,
    /// One or more string literals, with any prefix.
    StringLiteral,
    /// A number, with or without a sign.
    NumericLiteral,
    /// Anything that starts with a bracket.
    Collection,
    /// A call of a function or method.
    FuncCall,
    /// A name.
    Variable,
    /// Anything else.
    ComplexExpr,
}

impl Difficulty {
    /// Every difficulty, in order.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The difficulty's name, as it is written in a dataset.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
