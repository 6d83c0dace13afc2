//! Reads what a model wrote, or what it could have copied.

mod above;
mod code;
mod exact;
mod expression;
mod reply;

pub use above::target_above;
pub use exact::{cut, matches, type_of};
pub use reply::{answer_in, lead, lead_digest, opens_with_assertion, opens_with_prose};
