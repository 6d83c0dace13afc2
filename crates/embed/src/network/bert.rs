//! BERT, and RoBERTa and XLM-RoBERTa, which differ from it only in how they number positions.

use std::num::NonZeroUsize;
use std::path::Path;

use candle_core::{Result, Tensor};
use serde::Deserialize;

use super::config::ConfigFile;
use super::layers::{Embedding, LayerNorm, Linear, Loaded};
use super::{Dimensions, Network};
use crate::backend::Backend;
use crate::batch::{Batch, window_spans};
use crate::kernels::{Heads, Kernels, Mask};
use crate::weights::Weights;

/// The settings that we use from `config.json`. Optional ones have the same defaults as in Python's
/// transformers.
#[derive(Deserialize)]
struct Config {
    vocab_size: NonZeroUsize,
    hidden_size: NonZeroUsize,
    intermediate_size: NonZeroUsize,
    num_hidden_layers: usize,
    num_attention_heads: NonZeroUsize,
    max_position_embeddings: usize,
    type_vocab_size: Option<NonZeroUsize>,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<u32>,
}

impl Config {
    fn norm(&self, weights: &Weights, name: &str) -> Loaded<LayerNorm> {
        LayerNorm::load(weights, name, self.hidden_size.get(), self.layer_norm_eps.unwrap_or(1e-12))
    }
}

pub(super) struct Bert {
    dimensions: Dimensions,
    /// RoBERTa's padding token id, or `None` for BERT. RoBERTa gives that token the position equal
    /// to its id, and numbers the other tokens from the next position.
    padding: Option<u32>,
    words: Embedding,
    positions: Embedding,
    token_types: Embedding,
    norm: LayerNorm,
    heads: Heads,
    layers: Vec<Layer>,
}

impl Bert {
    pub(super) fn load(folder: &Path, file: &ConfigFile, backend: &Backend) -> Loaded<Self> {
        file.require("/hidden_act", "gelu", "the gelu activation")?;
        file.require("/position_embedding_type", "absolute", "absolute positions")?;
        file.require("/is_decoder", false, "an encoder")?;
        let config: Config = file.parse()?;
        let (width, count) = (config.hidden_size.get(), config.num_attention_heads.get());
        if !width.is_multiple_of(count) {
            return Err(file.malformed("num_attention_heads does not divide hidden_size"));
        }
        let padding = (file.model_type() != Some("bert")).then(|| config.pad_token_id.unwrap_or(1));
        let reserved = padding.map_or(0, |id| id as usize + 1);
        let context = config.max_position_embeddings.saturating_sub(reserved);
        if context == 0 {
            return Err(file.malformed("max_position_embeddings leaves no room for a token"));
        }

        let weights = Weights::open(folder, backend)?;
        let table =
            |name, rows| Embedding::load(&weights, &format!("embeddings.{name}"), rows, width);
        let token_types = config.type_vocab_size.map_or(2, NonZeroUsize::get);
        Ok(Self {
            dimensions: Dimensions { width, context, vocabulary: config.vocab_size.get() },
            padding,
            words: table("word_embeddings", config.vocab_size.get())?,
            positions: table("position_embeddings", config.max_position_embeddings)?,
            token_types: table("token_type_embeddings", token_types)?,
            norm: config.norm(&weights, "embeddings.LayerNorm")?,
            heads: Heads { queries: count, keys: count, width: width / count },
            layers: (0..config.num_hidden_layers)
                .map(|index| Layer::load(&weights, &format!("encoder.layer.{index}"), &config))
                .collect::<Loaded<_>>()?,
        })
    }

    fn position_ids(&self, batch: &Batch) -> Vec<u32> {
        let mut positions = Vec::with_capacity(batch.ids.len());
        for (start, length) in window_spans(&batch.lengths) {
            let mut next = self.padding.map_or(0, |id| id + 1);
            for &id in &batch.ids[start..start + length] {
                if Some(id) == self.padding {
                    positions.push(id);
                } else {
                    positions.push(next);
                    next += 1;
                }
            }
        }
        positions
    }
}

impl Network for Bert {
    fn dimensions(&self) -> Dimensions {
        self.dimensions
    }

    fn hidden_states(&self, batch: &Batch, kernels: &dyn Kernels) -> Result<Tensor> {
        let token_types = self.token_types.lookup(&vec![0; batch.ids.len()])?;
        let words = kernels.add(&self.words.lookup(&batch.ids)?, &token_types)?;
        let positions = self.positions.lookup(&self.position_ids(batch))?;
        let mut states = self.norm.apply(&kernels.add(&words, &positions)?, kernels)?;
        for layer in &self.layers {
            states = layer.apply(&states, self.heads, batch, kernels)?;
        }
        Ok(states)
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    up: Linear,
    down: Linear,
    output_norm: LayerNorm,
}

impl Layer {
    fn load(weights: &Weights, layer: &str, config: &Config) -> Loaded<Self> {
        let (width, inner) = (config.hidden_size.get(), config.intermediate_size.get());
        let linear = |name, shape| Linear::load(weights, &format!("{layer}.{name}"), shape, true);
        let norm = |name| config.norm(weights, &format!("{layer}.{name}"));
        Ok(Self {
            query: linear("attention.self.query", (width, width))?,
            key: linear("attention.self.key", (width, width))?,
            value: linear("attention.self.value", (width, width))?,
            attention_output: linear("attention.output.dense", (width, width))?,
            attention_norm: norm("attention.output.LayerNorm")?,
            up: linear("intermediate.dense", (width, inner))?,
            down: linear("output.dense", (inner, width))?,
            output_norm: norm("output.LayerNorm")?,
        })
    }

    fn apply(
        &self,
        states: &Tensor,
        heads: Heads,
        batch: &Batch,
        kernels: &dyn Kernels,
    ) -> Result<Tensor> {
        let queries = self.query.apply(states, kernels)?;
        let keys = self.key.apply(states, kernels)?;
        let values = self.value.apply(states, kernels)?;
        let attended = kernels.attention([&queries, &keys, &values], heads, batch, Mask::None)?;
        let attended = self.attention_output.apply(&attended, kernels)?;
        let states = self.attention_norm.apply(&kernels.add(&attended, states)?, kernels)?;

        let inner = kernels.gelu(&self.up.apply(&states, kernels)?)?;
        let output = self.down.apply(&inner, kernels)?;
        self.output_norm.apply(&kernels.add(&output, &states)?, kernels)
    }
}
