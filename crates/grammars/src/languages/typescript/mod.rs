//! TypeScript, which has JavaScript's frameworks and modules.

use repoquarry_language::Conventions;

use super::javascript;
use crate::profile::Profile;

pub(super) const PROFILE: Profile = Profile {
    conventions: Conventions { name: "TypeScript", extensions: &["ts", "tsx", "mts", "cts"], ..javascript::CONVENTIONS },
    grammars: &[|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), || tree_sitter_typescript::LANGUAGE_TSX.into()],
    ..javascript::PROFILE
};
