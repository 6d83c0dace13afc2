#![doc = include_str!("../README.md")]

mod benchmark;
mod credentials;
#[cfg(feature = "licenses")]
pub mod license;
mod row;
mod screens;

pub use benchmark::{Benchmark, CONTAMINATED};
pub use credentials::{
    CREDENTIAL, NEAR_BYTES, conceal_credentials, find_credentials, has_sign_of_credential,
    mask_credentials, masked, may_hold_credentials,
};
pub use row::{Finding, Row, Verdict};
pub use screens::{Policy, Screens};
