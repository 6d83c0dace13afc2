//! The list of languages. Each has a folder with its `PROFILE` and its samples.

use std::sync::LazyLock;

use repoquarry_language::Language;

use crate::engine::{Engine, Grammar};

macro_rules! languages {
    ($($feature:literal => $folder:ident,)*) => {
        $(#[cfg(feature = $feature)] mod $folder;)*

        pub(crate) static ALL: &[Grammar] = &[$(#[cfg(feature = $feature)] {
            static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(&$folder::PROFILE));
            Grammar { profile: &$folder::PROFILE, engine: &ENGINE }
        },)*];
    };
}

languages! {
    "javascript" => javascript,
    "typescript" => typescript,
    "java" => java,
    "go" => go,
    "rust" => rust,
}

/// The languages whose features are on.
pub fn languages() -> impl Iterator<Item = &'static dyn Language> {
    ALL.iter().map(|it| it as &dyn Language)
}
