//! The path from texts to vectors: tokenise each text, cut its tokens into windows, run the network
//! on each window, and pool the windows' vectors into one for the text.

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
use crate::windows::{WindowCutter, Windows};

// These two limits bound memory. On the CPU, neither changes any vector.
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

/// A window that has yet to go through the network.
struct PendingWindow {
    /// The index of the text that it came from.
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
        let tokenizer = Tokenizer::load(folder, network.dimensions().vocabulary)?;
        Ok(Self { folder: folder.to_owned(), tokenizer, network, backend })
    }

    /// The length of a window's vector: the model's hidden size.
    pub fn width(&self) -> usize {
        self.network.dimensions().width
    }

    /// The device that the model runs on; see [`BACKEND`].
    pub fn backend(&self) -> &'static str {
        BACKEND
    }

    /// Embeds diffs. A text's vector is the element-wise maximum of its windows' vectors, followed
    /// by their mean: `2 * width` values. It is all zeros if the text is too short for a window.
    pub fn embed_diffs(&self, texts: &[&str], windows: Windows) -> Result<Vec<Vec<f32>>, Error> {
        let vectors =
            self.pool(texts, windows)?.into_iter().map(|pool| match pool.mean_and_max() {
                Some((mean, max)) => [max, mean].concat(),
                None => vec![0.0; 2 * self.width()],
            });
        Ok(vectors.collect())
    }

    /// Embeds source files. A text's vector is the mean of its windows' vectors: `width` values. It
    /// is `None` if the text is too short for a window.
    pub fn embed_files(
        &self,
        texts: &[&str],
        windows: Windows,
    ) -> Result<Vec<Option<Vec<f32>>>, Error> {
        let pools = self.pool(texts, windows)?;
        Ok(pools.into_iter().map(|pool| pool.mean_and_max().map(|(mean, _)| mean)).collect())
    }

    /// Embeds every window of every text, and returns one pool of vectors for each text.
    fn pool(&self, texts: &[&str], windows: Windows) -> Result<Vec<Pool>, Error> {
        let windows = windows.fit(self.network.dimensions().context)?;
        let all_pieces: Vec<_> = (texts.iter().enumerate())
            .flat_map(|(index, text)| pieces(text).map(move |(piece, last)| (index, piece, last)))
            .collect();
        let mut pools = vec![Pool::default(); texts.len()];
        let mut cutter = WindowCutter::new(windows);
        let mut pending = Vec::new();
        for group in all_pieces.chunks(PIECES_AT_ONCE) {
            let tokens = group.par_iter().map(|(_, piece, _)| self.tokenizer.tokens(piece));
            let tokens = tokens.collect::<Result<Vec<_>, _>>()?;
            for (&(text, _, last), tokens) in group.iter().zip(tokens) {
                cutter.extend(&tokens);
                while let Some(tokens) = cutter.next_window(last) {
                    pending.push(PendingWindow { text, tokens });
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

    /// Embeds the pending windows and adds each vector to its text's pool. They are added in the
    /// order of the text, so that rounding does not depend on which thread finished first.
    fn add_windows(
        &self,
        pending: &[PendingWindow],
        limit: usize,
        pools: &mut [Pool],
    ) -> Result<(), Error> {
        let inputs = (pending.par_iter())
            .map(|window| self.tokenizer.network_input(&window.tokens, limit))
            .collect::<Result<Vec<_>, _>>()?;
        let batches = batch::pack_longest_first(&inputs, self.backend.batch_tokens);
        let embed = |batch| self.embed_batch(batch);
        let vectors: Result<Vec<_>, _> = if self.backend.device.is_cpu() {
            // `par_bridge` hands out batches one at a time, longest first. `par_iter` would split
            // the list in halves, and give one thread all the long ones.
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
        let means = batch::window_spans(&batch.lengths)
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
