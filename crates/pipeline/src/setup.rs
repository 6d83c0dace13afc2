//! What all the tasks of a build share: the settings, and the tools that they call for.

use std::path::PathBuf;
use std::sync::OnceLock;

use repoquarry_dataset::Resource;
use repoquarry_filters::{Filter, Tokenizer};
use repoquarry_recipe::Settings;
use serde::{Deserialize, Serialize};

use crate::stop::Stop;

/// The names under which a tool's failure is reported.
pub(crate) const TOKENIZER: &str = "tokenizer";
pub(crate) const MODEL: &str = "embedding model";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Setup {
    /// The request's settings, less any dataset that cannot be built because its tool failed.
    pub settings: Settings,
    pub tokenizer: Option<Tool>,
    pub model: Option<Tool>,
}

/// A tokenizer or an embedding model on disk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tool {
    pub path: PathBuf,
    pub resource: Resource,
    /// Whether this only stands in, during a dry run, for what a build would download.
    pub is_unfetched: bool,
}

/// The tools in memory. Each is loaded once, when it is first needed.
///
/// The first call must come from outside the thread pool. Inside it, a thread that is loading a tool
/// could take up a second task, which would then wait for the same tool for ever.
#[derive(Default)]
pub(crate) struct LoadedTools {
    filter: OnceLock<Result<Filter, String>>,
    #[cfg(feature = "embed")]
    model: OnceLock<Result<repoquarry_embed::Model, String>>,
}

impl LoadedTools {
    /// Returns the docstring filter, which holds the tokenizer.
    pub(crate) fn filter(&self, setup: &Setup) -> Result<&Filter, Stop> {
        let load = || {
            let tokenizer = setup.tokenizer.as_ref().map(|tool| Tokenizer::load(&tool.path));
            let tokenizer = tokenizer.transpose().map_err(|error| error.to_string())?;
            Ok(Filter::new(setup.settings.docstrings.clone(), tokenizer))
        };
        self.filter.get_or_init(load).as_ref().map_err(Stop::because)
    }

    #[cfg(feature = "embed")]
    pub(crate) fn model(&self, setup: &Setup) -> Result<&repoquarry_embed::Model, Stop> {
        let load = || {
            let tool = setup.model.as_ref().ok_or("no model is set")?;
            repoquarry_embed::Model::load(&tool.path).map_err(|error| error.to_string())
        };
        self.model.get_or_init(load).as_ref().map_err(Stop::because)
    }

    #[cfg(not(feature = "embed"))]
    pub(crate) fn model(&self, _: &Setup) -> Result<(), Stop> {
        Err(crate::error::Error::NoEmbeddings.into())
    }
}
