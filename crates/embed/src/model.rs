//! Takes texts through tokens, windows and the network to pooled vectors.

use std::fmt;
use std::path::{Path, PathBuf};

use candle_core::Tensor;
use rayon::prelude::*;

use crate::backend::{BACKEND, Backend};
use crate::batch::{self, Batch};
use crate::error::{Error, candle_message};
use crate::network::{self, Network};
use crate::pieces::pieces;
use crate::pooling::Pool;
use crate::tokenizer::Tokenizer;
use crate::windows::{Slider, Windows};

// These two bound memory. Neither changes a vector on the CPU.
const PIECES_AT_ONCE: usize = 128;
const WINDOWS_AT_ONCE: usize = 2048;

/// A tokenizer and a network, loaded once and shared between threads.
pub struct Model {
    folder: PathBuf,
    tokenizer: Tokenizer,
    network: Box<dyn Network>,
    backend: Backend,
}

const _: () = {
    const fn shareable<T: Send + Sync>() {}
    shareable::<Model>();
};

/// A window that waits for the network.
struct Pending {
    text: usize,
    tokens: Vec<u32>,
}

impl Model {
    /// Loads a Qwen3, BERT, RoBERTa or XLM-RoBERTa model from a folder with `config.json`,
    /// `tokenizer.json`, and `model.safetensors` or `model.safetensors.index.json` and its shards.
    pub fn load(folder: &Path) -> Result<Self, Error> {
        Self::load_on(folder, Backend::open()?)
    }

    pub(crate) fn load_on(folder: &Path, backend: Backend) -> Result<Self, Error> {
        let network = network::load(folder, &backend.device)?;
        let tokenizer = Tokenizer::load(folder, network.limits().vocabulary)?;
        Ok(Self { folder: folder.to_owned(), tokenizer, network, backend })
    }

    /// The length of a window's vector: the model's hidden size.
    pub fn width(&self) -> usize {
        self.network.limits().width
    }

    /// Where the model computes; see [`BACKEND`].
    pub fn backend(&self) -> &'static str {
        BACKEND
    }

    /// For each text, the maximum over its windows and then their mean: `2 * width` values, all
    /// zero when it has no window.
    pub fn embed_diffs(&self, texts: &[&str], windows: Windows) -> Result<Vec<Vec<f32>>, Error> {
        let vectors =
            self.pool(texts, windows)?.into_iter().map(|pool| match pool.mean_and_max() {
                Some((mean, max)) => [max, mean].concat(),
                None => vec![0.0; 2 * self.width()],
            });
        Ok(vectors.collect())
    }

    /// For each text, the mean of its windows: `width` values, or `None` when it has no window.
    pub fn embed_files(
        &self,
        texts: &[&str],
        windows: Windows,
    ) -> Result<Vec<Option<Vec<f32>>>, Error> {
        let pools = self.pool(texts, windows)?;
        Ok(pools.into_iter().map(|pool| pool.mean_and_max().map(|(mean, _)| mean)).collect())
    }

    fn pool(&self, texts: &[&str], windows: Windows) -> Result<Vec<Pool>, Error> {
        let windows = windows.fit(self.network.limits().context)?;
        let all_pieces: Vec<_> = (texts.iter().enumerate())
            .flat_map(|(index, text)| pieces(text).map(move |(piece, last)| (index, piece, last)))
            .collect();
        let mut pools = vec![Pool::default(); texts.len()];
        let mut slider = Slider::new(windows);
        let mut pending = Vec::new();
        for group in all_pieces.chunks(PIECES_AT_ONCE) {
            let tokens = group.par_iter().map(|(_, piece, _)| self.tokenizer.tokens(piece));
            let tokens = tokens.collect::<Result<Vec<_>, _>>()?;
            for (&(text, _, last), tokens) in group.iter().zip(tokens) {
                slider.extend(&tokens);
                while let Some(tokens) = slider.next_window(last) {
                    pending.push(Pending { text, tokens });
                    if pending.len() == WINDOWS_AT_ONCE {
                        self.add_windows(&pending, windows.tokens, &mut pools)?;
                        pending.clear();
                    }
                }
            }
        }
        self.add_windows(&pending, windows.tokens, &mut pools)?;
        Ok(pools)
    }

    /// Adds each window's vector to its text's pool, in the text's order whichever finished first.
    fn add_windows(
        &self,
        pending: &[Pending],
        limit: usize,
        pools: &mut [Pool],
    ) -> Result<(), Error> {
        let inputs = (pending.par_iter())
            .map(|window| self.tokenizer.network_input(&window.tokens, limit))
            .collect::<Result<Vec<_>, _>>()?;
        let batches = batch::by_length(&inputs, self.backend.batch_tokens);
        let embed = |batch| self.embed_batch(batch);
        let vectors: Result<Vec<_>, _> = if self.backend.device.is_cpu() {
            // The bridge hands batches out in order; `par_iter` would give one thread the longest.
            batches.iter().par_bridge().map(embed).collect()
        } else {
            batches.iter().map(embed).collect()
        };
        let mut vectors: Vec<_> = vectors?.into_iter().flatten().collect();
        vectors.sort_unstable_by_key(|&(index, _)| index);
        for (index, vector) in vectors {
            pools[pending[index].text].add(&vector);
        }
        Ok(())
    }

    /// The index and the vector of each window of a batch.
    fn embed_batch(&self, batch: &Batch) -> Result<Vec<(usize, Vec<f32>)>, Error> {
        let vectors = self.mean_hidden_states(batch).map_err(|error| Error::Inference {
            folder: self.folder.clone(),
            cause: candle_message(error),
        })?;
        if !vectors.iter().flatten().all(|value| value.is_finite()) {
            return Err(Error::malformed(&self.folder, "its weights give NaN or infinity"));
        }
        Ok(batch.indices.iter().copied().zip(vectors).collect())
    }

    fn mean_hidden_states(&self, batch: &Batch) -> candle_core::Result<Vec<Vec<f32>>> {
        let states = self.network.hidden_states(batch, self.backend.kernels)?;
        let means = batch::spans(&batch.lengths)
            .map(|(start, length)| states.narrow(0, start, length)?.mean(0))
            .collect::<candle_core::Result<Vec<_>>>()?;
        Tensor::stack(&means, 0)?.to_vec2()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Model").field("folder", &self.folder).finish_non_exhaustive()
    }
}
