//! The ways to start a test. Projects seldom declare theirs, so others are tried when the usual fails.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Finding, NotRun};

/// By default a test runs alone, from the top of its project.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Way {
    /// The folder that it starts in.
    folder: String,
    /// Whether the tests above it in its file run first.
    follows_others: bool,
    /// Whether a module that is not installed is looked for in all the project's folders.
    searches_project: bool,
    /// Whether a test that is a coroutine is run with asyncio, since no plugin takes it.
    awaits: bool,
}

impl Way {
    pub(crate) const OTHERS: usize = 4;

    /// One of the other ways, by its number, if that could mend what was found.
    pub(crate) fn instead(number: usize, test_file: &str, found: &Finding) -> Option<Self> {
        let (reason, error) = found.not_run.zip(found.error.as_deref())?;
        // Some versions of pytest skip such a test, and later ones fail it.
        let awaits = error.contains("async def function");
        if error.contains("Skipped: ") && !awaits {
            return None;
        }
        let mut folders = Vec::from_iter(Path::new(test_file).ancestors().skip(1));
        folders.pop();
        // Its own folder comes first, and then those at the top.
        folders.get_mut(1..).unwrap_or_default().reverse();
        let folder = match (reason, number) {
            (NotRun::MissingModule | NotRun::NotReached, 0) => Path::new(""),
            (NotRun::ImportFails | NotRun::NotReached, 1..) => folders.get(number - 1)?,
            _ => return None,
        };
        let folder = folder.to_string_lossy().into_owned();
        Some(Self { folder, follows_others: number == 0, searches_project: true, awaits })
    }
}
