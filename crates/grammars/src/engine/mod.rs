//! What all the languages share.

mod answers;
mod chains;
mod checks;
mod claims;
mod digest;
mod expressions;
mod language;
mod lexer;
mod outline;
mod scanner;
mod sites;
mod stored;
mod syntax;

use memchr::memmem;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

pub(crate) use self::chains::Chain;
pub(crate) use self::expressions::{Tokens, joined};
pub(crate) use self::language::Grammar;
pub(crate) use self::lexer::{Class, Lexer, Lexis, Token, quoted};
use self::outline::Outlines;
pub(crate) use self::outline::{Header, Item};
pub(crate) use self::sites::Site;
use crate::profile::{Pattern, Profile};

const CACHED_DEFINITIONS: usize = 100_000;

/// A profile with its patterns compiled, and the definitions that have been read.
pub(crate) struct Engine {
    pub profile: &'static Profile,
    headers: Vec<Pattern>,
    forms: Vec<Pattern>,
    any_form: Pattern,
    titles: Option<Pattern>,
    test_attributes: Option<Pattern>,
    outlines: Outlines,
    /// Whether the skeleton with this digest parses.
    skeletons: Cache<u128, bool>,
}

/// What a cache holds under a digest. If it holds nothing, that is computed and stored.
fn remembered<T: Clone, W: Weighter<u128, T> + Clone>(
    cache: &Cache<u128, T, W>,
    digest: u128,
    compute: impl FnOnce() -> T,
) -> T {
    cache.get(&digest).unwrap_or_else(|| {
        let value = compute();
        cache.insert(digest, value.clone());
        value
    })
}

impl Engine {
    pub(crate) fn new(profile: &'static Profile) -> Self {
        let whole = |chain: &str| Pattern::new(&format!("^(?:{chain})$"));
        let chains =
            Vec::from_iter(profile.forms.iter().map(|it| it.chain.replace("?<kind>", "?:")));
        Self {
            profile,
            headers: profile.headers.iter().map(|it| Pattern::new(it.1)).collect(),
            forms: profile.forms.iter().map(|it| whole(it.chain)).collect(),
            any_form: whole(&chains.join("|")),
            titles: profile.titles.map(whole),
            test_attributes: profile.test_attributes.map(Pattern::new),
            outlines: Outlines::new(),
            skeletons: Cache::new(CACHED_DEFINITIONS),
        }
    }

    pub(crate) fn tokens<'t>(&self, text: &'t str) -> Vec<Token<'t>> {
        lexer::paired(Lexer::new(text, 0, &self.profile.lexis).collect())
    }

    /// A bit for each of the profile's marks that a file has.
    fn marks(&self, source: &str) -> u8 {
        let has = |texts: &[&str]| {
            texts.iter().any(|it| memmem::find(source.as_bytes(), it.as_bytes()).is_some())
        };
        u8::from(has(self.profile.marks[0])) | u8::from(has(self.profile.marks[1])) << 1
    }
}
