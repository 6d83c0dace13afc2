#![doc = include_str!("../README.md")]

mod credentials;
#[cfg(feature = "licenses")]
pub mod license;
mod row;
mod screens;

pub use credentials::{CREDENTIAL, find_credentials, mask_credentials};
pub use row::{Row, Verdict};
pub use screens::{Policy, Screens};
