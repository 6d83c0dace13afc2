//! Qwen3, used for embedding: one forward pass with causal attention. It generates no text, so it
//! needs no key-value cache and no language-model head.

use std::num::NonZeroUsize;
use std::path::Path;

use candle_core::{Device, Result, Tensor};
use candle_nn::rotary_emb::rope_thd;
use serde::Deserialize;

use super::config::ConfigFile;
use super::layers::{Embedding, Linear, Loaded, RmsNorm};
use super::{Dimensions, Network};
use crate::backend::Backend;
use crate::batch::Batch;
use crate::kernels::{Heads, Kernels, Mask};
use crate::weights::Weights;

/// The settings that we use from `config.json`. Optional ones have the same defaults as in Python's
/// transformers.
#[derive(Deserialize)]
struct Config {
    vocab_size: NonZeroUsize,
    hidden_size: NonZeroUsize,
    intermediate_size: NonZeroUsize,
    num_hidden_layers: NonZeroUsize,
    num_attention_heads: NonZeroUsize,
    num_key_value_heads: Option<NonZeroUsize>,
    head_dim: Option<NonZeroUsize>,
    max_position_embeddings: NonZeroUsize,
    rms_norm_eps: Option<f32>,
    attention_bias: Option<bool>,
    /// transformers 4 writes it here, and transformers 5 under `rope_parameters`.
    rope_theta: Option<f32>,
    rope_parameters: Option<RopeParameters>,
}

#[derive(Deserialize)]
struct RopeParameters {
    rope_theta: Option<f32>,
}

impl Config {
    fn heads(&self) -> Heads {
        Heads {
            queries: self.num_attention_heads.get(),
            keys: self.num_key_value_heads.unwrap_or(self.num_attention_heads).get(),
            width: self.head_dim.map_or(128, NonZeroUsize::get),
        }
    }

    fn rope_theta(&self) -> f32 {
        let nested = self.rope_parameters.as_ref().and_then(|rope| rope.rope_theta);
        nested.or(self.rope_theta).unwrap_or(10_000.0)
    }

    fn norm(&self, weights: &Weights, name: &str, width: usize) -> Loaded<RmsNorm> {
        RmsNorm::load(weights, name, width, self.rms_norm_eps.unwrap_or(1e-6))
    }
}

pub(super) struct Qwen3 {
    dimensions: Dimensions,
    heads: Heads,
    rope_theta: f32,
    words: Embedding,
    layers: Vec<Layer>,
    norm: RmsNorm,
}

impl Qwen3 {
    pub(super) fn load(folder: &Path, file: &ConfigFile, backend: &Backend) -> Loaded<Self> {
        file.require("/hidden_act", "silu", "the silu activation")?;
        file.require("/use_sliding_window", false, "full attention")?;
        for section in ["rope_parameters", "rope_scaling"] {
            for key in ["rope_type", "type"] {
                file.require(&format!("/{section}/{key}"), "default", "unscaled rotary positions")?;
            }
        }
        let config: Config = file.parse()?;
        let heads = config.heads();
        if !heads.queries.is_multiple_of(heads.keys) {
            return Err(file.malformed("num_key_value_heads does not divide num_attention_heads"));
        }
        if !heads.width.is_multiple_of(2) {
            return Err(file.malformed("head_dim is odd"));
        }

        let weights = Weights::open(folder, backend)?;
        let (width, vocabulary) = (config.hidden_size.get(), config.vocab_size.get());
        Ok(Self {
            dimensions: Dimensions {
                width,
                context: config.max_position_embeddings.get(),
                vocabulary,
            },
            heads,
            rope_theta: config.rope_theta(),
            words: Embedding::load(&weights, "embed_tokens", vocabulary, width)?,
            layers: (0..config.num_hidden_layers.get())
                .map(|index| Layer::load(&weights, &format!("layers.{index}"), &config))
                .collect::<Loaded<_>>()?,
            norm: config.norm(&weights, "norm", width)?,
        })
    }

    fn rotation(&self, batch: &Batch, device: &Device) -> Result<Rotation> {
        let half = self.heads.width / 2;
        let frequencies: Vec<f32> =
            (0..half).map(|pair| self.rope_theta.powf(pair as f32 / half as f32).recip()).collect();
        let (sin, cos): (Vec<f32>, Vec<f32>) = (0..batch.longest())
            .flat_map(|position| {
                frequencies.iter().map(move |frequency| position as f32 * frequency)
            })
            .map(f32::sin_cos)
            .unzip();
        let positions = batch.lengths.iter().flat_map(|&length| 0..length as u32);
        let positions = Tensor::from_iter(positions, device)?;
        let by_token = |table: Vec<f32>| {
            Tensor::from_vec(table, (batch.longest(), half), device)?.index_select(&positions, 0)
        };
        Ok(Rotation { cos: by_token(cos)?, sin: by_token(sin)? })
    }
}

impl Network for Qwen3 {
    fn dimensions(&self) -> Dimensions {
        self.dimensions
    }

    fn hidden_states(&self, batch: &Batch, kernels: &dyn Kernels) -> Result<Tensor> {
        let mut states = self.words.lookup(&batch.ids)?;
        let rotation = self.rotation(batch, states.device())?;
        for layer in &self.layers {
            let attended = layer.attend(&states, self.heads, &rotation, batch, kernels)?;
            states = kernels.add(&states, &attended)?;
            states = kernels.add(&states, &layer.feed_forward(&states, kernels)?)?;
        }
        self.norm.apply(&states, kernels)
    }
}

/// The tables for rotary position embedding (RoPE). Each has a row for each token, with one angle
/// for each pair of values in a head.
struct Rotation {
    cos: Tensor,
    sin: Tensor,
}

impl Rotation {
    /// Rotates each head of `input`, which has one row for each token.
    fn apply(&self, input: &Tensor) -> Result<Tensor> {
        let (tokens, pairs) = self.cos.dims2()?;
        let heads = input.reshape((1, tokens, (), 2 * pairs))?;
        rope_thd(&heads, &self.cos, &self.sin)?.reshape(input.shape())
    }
}

struct Layer {
    attention_norm: RmsNorm,
    query: Linear,
    query_norm: RmsNorm,
    key: Linear,
    key_norm: RmsNorm,
    value: Linear,
    attention_output: Linear,
    feed_forward_norm: RmsNorm,
    gate: Linear,
    up: Linear,
    down: Linear,
}

impl Layer {
    fn load(weights: &Weights, layer: &str, config: &Config) -> Loaded<Self> {
        let (width, inner) = (config.hidden_size.get(), config.intermediate_size.get());
        let heads = config.heads();
        // A damaged config could overflow these products. A saturated one is then reported as a
        // tensor of the wrong shape.
        let queries = heads.queries.saturating_mul(heads.width);
        let keys = heads.keys.saturating_mul(heads.width);
        let has_bias = config.attention_bias.unwrap_or(false);
        let attention = |name, shape| {
            Linear::load(weights, &format!("{layer}.self_attn.{name}"), shape, has_bias)
        };
        let mlp = |name, shape| Linear::load(weights, &format!("{layer}.mlp.{name}"), shape, false);
        let norm = |name, width| config.norm(weights, &format!("{layer}.{name}"), width);
        Ok(Self {
            attention_norm: norm("input_layernorm", width)?,
            query: attention("q_proj", (width, queries))?,
            query_norm: norm("self_attn.q_norm", heads.width)?,
            key: attention("k_proj", (width, keys))?,
            key_norm: norm("self_attn.k_norm", heads.width)?,
            value: attention("v_proj", (width, keys))?,
            attention_output: attention("o_proj", (queries, width))?,
            feed_forward_norm: norm("post_attention_layernorm", width)?,
            gate: mlp("gate_proj", (width, inner))?,
            up: mlp("up_proj", (width, inner))?,
            down: mlp("down_proj", (inner, width))?,
        })
    }

    fn attend(
        &self,
        states: &Tensor,
        heads: Heads,
        rotation: &Rotation,
        batch: &Batch,
        kernels: &dyn Kernels,
    ) -> Result<Tensor> {
        let input = self.attention_norm.apply(states, kernels)?;
        let positioned = |projection: &Linear, norm: &RmsNorm| {
            rotation.apply(&norm.apply(&projection.apply(&input, kernels)?, kernels)?)
        };
        let queries = positioned(&self.query, &self.query_norm)?;
        let keys = positioned(&self.key, &self.key_norm)?;
        let values = self.value.apply(&input, kernels)?;
        let attended = kernels.attention([&queries, &keys, &values], heads, batch, Mask::Causal)?;
        self.attention_output.apply(&attended, kernels)
    }

    fn feed_forward(&self, states: &Tensor, kernels: &dyn Kernels) -> Result<Tensor> {
        let input = self.feed_forward_norm.apply(states, kernels)?;
        let inner =
            kernels.swiglu(&self.gate.apply(&input, kernels)?, &self.up.apply(&input, kernels)?)?;
        self.down.apply(&inner, kernels)
    }
}
