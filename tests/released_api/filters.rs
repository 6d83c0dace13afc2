//! The public API of `repoquarry-filters` in release 0.1.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use repoquarry_filters::{
    Deduplicator, Error, Filter, Pair, Reason, Rejection, Settings, Tokenizer, Verdict,
    check_lengths, check_not_empty, check_tokens, clean_code, cleandoc, has_markup, has_sections,
    is_english, unindent,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::AutoTraits;

signatures! {
    Deduplicator::new: fn(&Settings) -> Deduplicator;
    Deduplicator::admit: fn(&mut Deduplicator, Verdict, u64) -> Result<Pair, Rejection>;
    Filter::new: fn(Settings, Option<Tokenizer>) -> Filter;
    Filter::judge: fn(&Filter, &str, &str, bool) -> Verdict;
    Reason::ALL: &[Reason];
    Reason::name: fn(Reason) -> &'static str;
    Settings::validate: fn(&Settings) -> Result<(), Error>;
    Tokenizer::count: fn(&Tokenizer, &str) -> usize;
    Verdict::VERSION: u32;
    Verdict::rejected: fn(Reason) -> Verdict;
    Verdict::pair: fn(&Verdict) -> Option<&Pair>;
    check_lengths: fn(&str, &str, &Settings) -> Result<(), Reason>;
    check_not_empty: fn(&str, &str) -> Result<(), Reason>;
    check_tokens: fn(&str, &Tokenizer, &Settings) -> Result<(), Reason>;
    clean_code: fn(&str, &Settings) -> Result<String, Reason>;
    cleandoc: fn(&str) -> String;
    has_markup: fn(&str) -> bool;
    has_sections: fn(&str, &Settings) -> bool;
    is_english: fn(&str) -> bool;
    unindent: fn(&str) -> String;
}

structs! {
    Pair { code: String, docstring: String, docstring_indented: String } ..;
    Rejection { reason: Reason, matched: Option<u64> } ..;
    Settings { either_section: bool, numpy_style: bool, min_chars: usize, max_chars: usize,
        min_tokens: usize, max_tokens: usize, english_only: bool, drop_markup: bool,
        drop_tests: bool, drop_stubs: bool, drop_near_duplicates: bool,
        near_duplicate_threshold: f64 } ..;
}

enums! {
    Error {
        Bounds { unit: &'static str, min: usize, max: usize },
        Threshold(f64),
        NoTokenizer { path: PathBuf },
        Read { path: PathBuf, cause: std::io::Error },
        Malformed { path: PathBuf, cause: String },
    } ..;
    Reason { OtherLanguage, TestFile, NotGoogleStyle, Duplicate, Empty, TooShort, TooLong,
        BrokenCode, Python2, Stub, NotEnglish, Markup, TooFewTokens, TooManyTokens,
        DuplicateAfterCleaning, NearDuplicate } ..;
}

implements! {
    Deduplicator: Debug, AutoTraits;
    Error: std::error::Error, Send, Sync, Unpin;
    Filter: Debug, AutoTraits;
    Pair: Clone, Debug, Default, DeserializeOwned, Eq, Serialize, AutoTraits;
    Reason: Copy, Debug, DeserializeOwned, Display, Hash, Ord, Serialize, AutoTraits;
    Rejection: Copy, Debug, Eq, AutoTraits;
    Settings: Clone, Debug, Default, DeserializeOwned, PartialEq, Serialize, AutoTraits;
    Tokenizer: Debug, AutoTraits;
    Verdict: Clone, Debug, DeserializeOwned, Eq, Serialize, AutoTraits;
}

fn tokenizer_load(path: impl AsRef<Path>) -> Result<Tokenizer, Error> {
    Tokenizer::load(path)
}

fn tokenizer_files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
    Tokenizer::files(path)
}
