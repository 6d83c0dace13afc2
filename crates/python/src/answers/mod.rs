//! Reads what a model wrote, or what it could have copied.

mod above;
mod code;
mod exact;
mod expression;

pub use above::target_above;
pub use exact::matches;
