//! The neural networks, which turn token ids into last hidden states.
//!
//! They are written here, not taken from candle-transformers, so that they can run on our faster
//! CPU kernels.

mod bert;
mod config;
mod layers;
mod qwen3;

use std::path::Path;

use candle_core::Tensor;

use self::bert::Bert;
use self::config::ConfigFile;
use self::qwen3::Qwen3;
use crate::Error;
use crate::backend::Backend;
use crate::batch::Batch;
use crate::kernels::Kernels;

/// The sizes of a network that the rest of the crate needs.
#[derive(Clone, Copy)]
pub(crate) struct Dimensions {
    /// The number of values in a hidden state.
    pub(crate) width: usize,
    /// The most tokens in a window.
    pub(crate) context: usize,
    /// The number of token ids that the network knows.
    pub(crate) vocabulary: usize,
}

pub(crate) trait Network: Send + Sync {
    fn dimensions(&self) -> Dimensions;

    /// One row of `width` values for each token of the batch.
    fn hidden_states(&self, batch: &Batch, kernels: &dyn Kernels) -> candle_core::Result<Tensor>;
}

pub(crate) fn load(folder: &Path, backend: &Backend) -> Result<Box<dyn Network>, Error> {
    let file = ConfigFile::read(folder)?;
    match file.model_type() {
        Some("qwen3") => Ok(Box::new(Qwen3::load(folder, &file, backend)?)),
        Some("bert" | "roberta" | "xlm-roberta") => {
            Ok(Box::new(Bert::load(folder, &file, backend)?))
        }
        Some(_) => {
            Err(file.unsupported("/model_type", "model_type qwen3, bert, roberta or xlm-roberta"))
        }
        None => Err(file.malformed("it names no model_type")),
    }
}
