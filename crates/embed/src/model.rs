//! The path from texts to vectors: tokenise each text, cut its tokens into windows, run the network
//! on each window, and pool the windows' vectors into one for the text.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{fmt, thread};

use rayon::prelude::*;
use repoquarry_tokens::Tokenizer;

use crate::backend::{BACKEND, Backend};
use crate::batch::{Input, longest_first};
use crate::error::{Error, candle_message};
use crate::inference;
use crate::network::{self, Network};
use crate::pieces::pieces;
use crate::pooling::Pool;
use crate::windows::{WindowCutter, Windows};

// These two limits bound memory. On the CPU, neither changes any vector.
const PIECES_AT_ONCE: usize = 128;
const WINDOWS_AT_ONCE: usize = 512;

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

/// Windows that are ready for the network.
struct Round {
    /// The index of the text that each window came from.
    texts: Vec<usize>,
    inputs: Vec<Input>,
}

impl Model {
    /// Loads a Qwen3, BERT, RoBERTa or XLM-RoBERTa model from a folder with `config.json`,
    /// `tokenizer.json`, and `model.safetensors` or `model.safetensors.index.json` and its shards.
    pub fn load(folder: &Path) -> Result<Self, Error> {
        Self::load_on(folder, Backend::open()?)
    }

    pub(crate) fn load_on(folder: &Path, backend: Backend) -> Result<Self, Error> {
        let network = network::load(folder, &backend)?;
        let (path, vocabulary) = (folder.join("tokenizer.json"), network.dimensions().vocabulary);
        let tokenizer = Tokenizer::load(&path)?;
        if let Some(id) = tokenizer.last_token().filter(|&id| id as usize >= vocabulary) {
            let cause = format!("it has token {id}, but config.json's vocab_size is {vocabulary}");
            return Err(Error::malformed(&path, cause));
        }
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
        let mut pools = vec![Pool::default(); texts.len()];
        if self.backend.batch_tokens.is_none() {
            self.for_each_round(texts, windows, |round| self.add_round(&round, &mut pools))?;
            return Ok(pools);
        }
        // One thread keeps the GPU busy with a round, while the others tokenise the next.
        thread::scope(|scope| {
            let (sender, rounds) = mpsc::sync_channel(1);
            let device = scope.spawn(|| {
                rounds.into_iter().try_for_each(|round| self.add_round(&round, &mut pools))
            });
            let stopped = || self.failed("the device stopped".to_owned());
            let tokenised = self.for_each_round(texts, windows, move |round| {
                sender.send(round).map_err(|_| stopped())
            });
            // If the device stopped, its own error says why.
            device.join().unwrap_or_else(|_| Err(stopped())).and(tokenised)
        })?;
        Ok(pools)
    }

    /// Tokenises the texts, and passes their windows to `visit` in order.
    fn for_each_round(
        &self,
        texts: &[&str],
        windows: Windows,
        mut visit: impl FnMut(Round) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let all_pieces: Vec<_> = (texts.iter().enumerate())
            .flat_map(|(index, text)| pieces(text).map(move |(piece, last)| (index, piece, last)))
            .collect();
        let mut cutter = WindowCutter::new(windows);
        let mut pending = Vec::new();
        for group in all_pieces.chunks(PIECES_AT_ONCE) {
            let tokens = group.par_iter().map(|(_, piece, _)| self.tokenizer.encode(piece));
            let tokens = tokens.collect::<Result<Vec<_>, _>>()?;
            for (&(text, _, last), tokens) in group.iter().zip(tokens) {
                cutter.extend(&tokens);
                while let Some(tokens) = cutter.next_window(last) {
                    pending.push(PendingWindow { text, tokens });
                    if pending.len() == WINDOWS_AT_ONCE {
                        visit(self.round(&pending, windows.tokens)?)?;
                        pending.clear();
                    }
                }
            }
        }
        visit(self.round(&pending, windows.tokens)?)
    }

    fn round(&self, pending: &[PendingWindow], limit: usize) -> Result<Round, Error> {
        let inputs = pending.par_iter().map(|it| self.tokenizer.network_input(&it.tokens, limit));
        let inputs = longest_first(inputs.collect::<Result<_, _>>()?);
        Ok(Round { texts: pending.iter().map(|window| window.text).collect(), inputs })
    }

    /// Embeds the windows and adds each vector to its text's pool. They are added in the order of
    /// the text, so that rounding does not depend on which thread finished first.
    fn add_round(&self, round: &Round, pools: &mut [Pool]) -> Result<(), Error> {
        let vectors = inference::embed(&*self.network, &self.backend, &round.inputs);
        for (index, vector) in vectors.map_err(|error| self.failed(candle_message(error)))? {
            if !vector.iter().all(|value| value.is_finite()) {
                return Err(Error::malformed(&self.folder, "its weights give NaN or infinity"));
            }
            pools[round.texts[index]].add(&vector);
        }
        Ok(())
    }

    fn failed(&self, cause: String) -> Error {
        Error::Inference { folder: self.folder.clone(), cause }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Model").field("folder", &self.folder).finish_non_exhaustive()
    }
}
