//! Embeds the diff and the repository's state at each kept commit.

#[cfg(feature = "embed")]
mod vectors;

use repoquarry_recipe::Part;
use serde::{Deserialize, Serialize};

use super::kind::{Kind, Need, Summary, Workbench};
use super::mine::{Mine, history_inputs};
use crate::cache::{Inputs, Writer, libraries};
use crate::setup::Setup;
use crate::source::Source;
use crate::stop::Stop;

/// Its records are a [`Vectors`] for each kept commit.
#[derive(Debug)]
pub(crate) struct Embed;

/// The embeddings of one kept commit, as the bits of float16 values.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Vectors {
    pub diff: Vec<u16>,
    pub state: Vec<u16>,
}

/// The device and the type of its matrix products, both of which round a vector in their own way.
fn back_end() -> [&'static str; 2] {
    #[cfg(feature = "embed")]
    return [repoquarry_embed::BACKEND, repoquarry_embed::precision()];
    #[cfg(not(feature = "embed"))]
    ["cpu", "f32"]
}

impl Kind for Embed {
    fn name(&self) -> &'static str {
        "embed"
    }

    fn needs(&self) -> &'static [Need] {
        &[Need::Task(&Mine), Need::Model]
    }

    fn inputs(&self, setup: &Setup, source: &Source) -> Option<Inputs> {
        let inputs = history_inputs(self, setup, source)?
            .with("model", &setup.model.as_ref()?.resource.sha256)
            .with("embedding libraries", libraries::EMBEDDING)
            .with("back end", back_end())
            .with("embedding", setup.settings.embedding)
            .with("diffs", setup.settings.builds(Part::Qna));
        Some(inputs)
    }

    #[cfg(feature = "embed")]
    fn run(&self, bench: &Workbench<'_>, out: &mut Writer) -> Result<Summary, Stop> {
        vectors::embed(bench, out)
    }

    #[cfg(not(feature = "embed"))]
    fn run(&self, _: &Workbench<'_>, _: &mut Writer) -> Result<Summary, Stop> {
        Err(crate::error::Error::NoEmbeddings.into())
    }
}
