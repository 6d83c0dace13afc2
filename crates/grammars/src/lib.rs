#![doc = include_str!("../README.md")]
// Each language uses its own part of the engine.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports, unused_macros))]

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<$crate::profile::Pattern> =
            std::sync::LazyLock::new(|| $crate::profile::Pattern::new($text));
        &*PATTERN
    }};
}

mod context;
mod engine;
mod languages;
mod profile;

pub use languages::languages;
