#![doc = include_str!("../README.md")]

mod declarations;
mod environment;
mod error;
mod install;
mod python;
mod settings;

pub use declarations::Declarations;
pub use environment::{Environment, Plan};
pub use error::{Error, Result};
pub use python::{Python, Uv};
pub use settings::Settings;
