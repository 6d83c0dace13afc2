//! Checks that a program written for release 0.1 of this crate still compiles.
//!
//! It names every public item of that release. Nothing here runs: the check is that this target
//! compiles. If it stops compiling, restore the old API rather than edit this file.

#![allow(dead_code, reason = "the items here are compiled and never called")]
#![allow(clippy::type_complexity, reason = "signatures are written out in full")]

use std::fmt::Debug;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use repoquarry_embed::{BACKEND, Error, Model, Windows, pool_repository};

const _: &str = BACKEND;
const _: [Windows; 2] = [Windows::DIFF, Windows::FILE];
const _: fn(usize, usize, usize) -> Result<Windows, Error> = Windows::new;
const _: fn(Windows) -> [usize; 3] = |sizes| [sizes.tokens, sizes.overlap, sizes.min_tokens];

const _: fn(&Path) -> Result<Model, Error> = Model::load;
const _: fn(&Model) -> usize = Model::width;
const _: fn(&Model) -> &'static str = Model::backend;
const _: fn(&Model, &[&str], Windows) -> Result<Vec<Vec<f32>>, Error> = Model::embed_diffs;
const _: fn(&Model, &[&str], Windows) -> Result<Vec<Option<Vec<f32>>>, Error> = Model::embed_files;

fn call_pool_repository<'a>(width: usize, files: impl IntoIterator<Item = &'a [f32]>) -> Vec<f32> {
    pool_repository(width, files)
}

const _: fn(PathBuf, io::Error) -> Error = |path, cause| Error::Read { path, cause };
const _: fn(PathBuf, String) -> Error = |path, cause| Error::Malformed { path, cause };
const _: fn(PathBuf, String, &'static str) -> Error =
    |path, setting, supported| Error::Unsupported { path, setting, supported };
const _: fn(usize, usize, usize) -> Error =
    |tokens, overlap, min_tokens| Error::Windows { tokens, overlap, min_tokens };
const _: fn(String) -> Error = |cause| Error::Device { cause };
const _: fn(PathBuf, String) -> Error = |folder, cause| Error::Inference { folder, cause };

/// The compiler rejects a `where` clause on concrete types if it does not hold.
fn implemented_traits()
where
    Error: std::error::Error + Send + Sync + Unpin,
    Model: Debug + Send + Sync + Unpin,
    Windows: Copy + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe,
{
}
