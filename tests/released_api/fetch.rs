//! The public API of `repoquarry-fetch` in release 0.1.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

use repoquarry_fetch::{Download, Error, Hub, Mirror, Remote, Result};

use crate::AutoTraits;

signatures! {
    Error::is_disk_full: fn(&Error) -> bool;
    Hub::from_env: fn(bool) -> Hub;
    Hub::is_name: fn(&str) -> bool;
    Hub::tokenizer: fn(&Hub, &str, Option<&str>) -> Result<Download>;
    Hub::model: fn(&Hub, &str, Option<&str>) -> Result<Download>;
    Hub::dataset: fn(&Hub, &str, Option<&str>, &dyn Fn(&str) -> bool) -> Result<Download>;
    Mirror::new: fn(&Path, &Remote) -> Mirror;
    Mirror::path: fn(&Mirror) -> &Path;
    Mirror::has_commit: fn(&Mirror, &str) -> bool;
    Mirror::cached: fn(&Mirror, Option<&str>) -> Option<String>;
    Mirror::fetch: fn(&Mirror, Option<&str>, &(dyn Fn(u64, u64) + Sync)) -> Result<Option<String>>;
    Mirror::discard: fn(&Mirror) -> Result<()>;
    Remote::parse: fn(&str) -> Option<Remote>;
    Remote::github: fn(&str) -> Option<Remote>;
    Remote::public_url: fn(&Remote) -> &str;
    Remote::identity: fn(&Remote) -> &str;
    Remote::repo_id: fn(&Remote) -> String;
    Remote::is_local: fn(&Remote) -> bool;
}

structs! {
    Download { folder: PathBuf, revision: String, files: Vec<PathBuf> } ..;
}

enums! {
    Error {
        Cache { path: PathBuf, cause: String },
        Unreachable { what: String, cause: String },
        Failed { what: String, cause: String, remedy: &'static str },
        NoSuchRevision { what: String, revision: String },
        NotCached { what: String, cache: PathBuf },
    } ..;
}

implements! {
    Download: Clone, Debug, Eq, AutoTraits;
    Error: std::error::Error, AutoTraits;
    Hub: Clone, Debug, AutoTraits;
    Mirror: Clone, Debug, AutoTraits;
    Remote: Clone, Debug, Display, AutoTraits;
}

type_alias!(Result<u8> = std::result::Result<u8, Error>);
type_alias!(Result<u8, ()> = std::result::Result<u8, ()>);
