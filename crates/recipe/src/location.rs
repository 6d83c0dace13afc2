//! Tells a path from a name on the Hugging Face hub.

use repoquarry_fetch::Hub;

use crate::config::Location;
use crate::error::Error;
use crate::paths::{Base, canonical, is_plainly_a_path, working_folder};
use crate::text::quote;

const FILE_EXTENSIONS: [&str; 10] =
    ["csv", "gz", "json", "jsonl", "ndjson", "parquet", "safetensors", "tsv", "txt", "zip"];

/// Reads `PATH`, `NAME` or `NAME@REVISION`. An error holds the cause and its remedy.
pub(crate) fn parse(text: &str, revision: Option<&str>, base: &Base) -> Result<Location, String> {
    let text = text.trim();
    let (name, inline) = text.split_once('@').map_or((text, None), |(name, at)| (name, Some(at)));
    let is_file = name.rsplit_once('.').is_some_and(|(_, extension)| {
        FILE_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
    });
    let is_local = base.exists(text) || is_plainly_a_path(text) || is_file || !Hub::is_name(name);
    let cause = if text.is_empty() {
        "is empty; give a path or a name on the Hugging Face hub"
    } else if text.contains("://") {
        "is a URL; download it and give the path, or give a hub name like `owner/name`"
    } else if is_local && revision.is_some() {
        "is a path, which has no revisions; drop `revision`"
    } else if is_local {
        return Ok(Location::Local(canonical(base.resolve(text))));
    } else if inline.is_some() && revision.is_some() {
        "has a revision already; drop `revision`"
    } else if inline.or(revision).is_some_and(|revision| revision.trim().is_empty()) {
        "has an empty revision; give a branch, tag or commit"
    } else {
        let revision = inline.or(revision).map(|revision| revision.trim().to_owned());
        return Ok(Location::Hub { name: name.to_owned(), revision });
    };
    Err(format!("{} {cause}", quote(text)))
}

/// Splits a flag's `NAME=PATH`. `data/language=python` is a folder as Hive and Spark name them.
pub(crate) fn split_name<'a>(text: &'a str, here: &Base) -> Option<(&'a str, &'a str)> {
    text.split_once('=').filter(|(name, _)| !name.contains("://") && !here.exists(text))
}

impl Location {
    /// Reads the value of `--tokenizer`. The word `none` gives `None`.
    pub fn of_tokenizer(text: &str) -> Result<Option<Self>, Error> {
        tokenizer_flag(text, &Base::new(&working_folder()?))
    }
}

pub(crate) fn tokenizer_flag(text: &str, here: &Base) -> Result<Option<Location>, Error> {
    tokenizer(text, here).map_err(|cause| Error::Options(format!("--tokenizer: {cause}")))
}

/// Reads the location of a tokenizer, which may also be the word `sample` or `none`.
pub(crate) fn tokenizer(text: &str, base: &Base) -> Result<Option<Location>, String> {
    match text.trim().to_ascii_lowercase().as_str() {
        "none" => Ok(None),
        "sample" => Ok(Some(Location::Sample)),
        _ => parse(text, None, base).map(Some),
    }
}
