//! Model folders with random weights, a word-level tokenizer and no download.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use candle_core::{Device, Tensor};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Model;
use crate::backend::Backend;

pub(super) const WIDTH: usize = 48;
const INNER: usize = 80;
const WORDS: usize = 50;
const VOCABULARY: usize = WORDS + 4;
const POSITIONS: usize = 256;

/// A text of `length` tokens.
pub(super) fn text(length: usize, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| format!("w{} ", random.usize(..WORDS))).collect()
}

/// The files of a model, which a test can change before they are written.
pub(super) struct Folder {
    pub(super) config: Value,
    pub(super) tokenizer: Value,
    pub(super) tensors: HashMap<String, Tensor>,
}

impl Folder {
    pub(super) fn bert() -> Self {
        let mut folder = Self::new("bert");
        for (name, rows) in [("word", VOCABULARY), ("position", POSITIONS), ("token_type", 2)] {
            folder.add(&format!("embeddings.{name}_embeddings.weight"), &[rows, WIDTH]);
        }
        for (name, shape) in [
            ("embeddings.LayerNorm", &[WIDTH][..]),
            ("encoder.layer.0.attention.self.query", &[WIDTH, WIDTH]),
            ("encoder.layer.0.attention.self.key", &[WIDTH, WIDTH]),
            ("encoder.layer.0.attention.self.value", &[WIDTH, WIDTH]),
            ("encoder.layer.0.attention.output.dense", &[WIDTH, WIDTH]),
            ("encoder.layer.0.attention.output.LayerNorm", &[WIDTH]),
            ("encoder.layer.0.intermediate.dense", &[INNER, WIDTH]),
            ("encoder.layer.0.output.dense", &[WIDTH, INNER]),
            ("encoder.layer.0.output.LayerNorm", &[WIDTH]),
        ] {
            folder.add(&format!("{name}.weight"), shape);
            folder.add(&format!("{name}.bias"), &shape[..1]);
        }
        folder
    }

    pub(super) fn qwen3() -> Self {
        let mut folder = Self::new("qwen3");
        folder.config["num_key_value_heads"] = json!(2);
        folder.config["head_dim"] = json!(16);
        for (name, shape) in [
            ("embed_tokens", &[VOCABULARY, WIDTH][..]),
            ("layers.0.input_layernorm", &[WIDTH]),
            ("layers.0.self_attn.q_proj", &[64, WIDTH]),
            ("layers.0.self_attn.q_norm", &[16]),
            ("layers.0.self_attn.k_proj", &[32, WIDTH]),
            ("layers.0.self_attn.k_norm", &[16]),
            ("layers.0.self_attn.v_proj", &[32, WIDTH]),
            ("layers.0.self_attn.o_proj", &[WIDTH, 64]),
            ("layers.0.post_attention_layernorm", &[WIDTH]),
            ("layers.0.mlp.gate_proj", &[INNER, WIDTH]),
            ("layers.0.mlp.up_proj", &[INNER, WIDTH]),
            ("layers.0.mlp.down_proj", &[WIDTH, INNER]),
            ("norm", &[WIDTH]),
        ] {
            folder.add(&format!("{name}.weight"), shape);
        }
        folder
    }

    fn new(model_type: &str) -> Self {
        let config = json!({
            "model_type": model_type, "vocab_size": VOCABULARY, "hidden_size": WIDTH,
            "intermediate_size": INNER, "num_hidden_layers": 1, "num_attention_heads": 4,
            "max_position_embeddings": POSITIONS,
        });
        let special = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"].map(String::from);
        let words = special.into_iter().chain((0..WORDS).map(|word| format!("w{word}")));
        let vocabulary: HashMap<String, usize> = words.zip(0..).collect();
        let tokenizer = json!({
            "model": { "type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]" },
            "pre_tokenizer": { "type": "WhitespaceSplit" },
            "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 2] },
        });
        Self { config, tokenizer, tensors: HashMap::new() }
    }

    fn add(&mut self, name: &str, shape: &[usize]) {
        let mut random = fastrand::Rng::with_seed(self.tensors.len() as u64);
        let centre = if shape.len() == 1 && name.ends_with("weight") { 1.0 } else { 0.0 };
        let values = (0..shape.iter().product()).map(|_: usize| centre + random.f32() - 0.5);
        self.tensors
            .insert(name.into(), Tensor::from_vec(values.collect(), shape, &Device::Cpu).unwrap());
    }

    pub(super) fn renamed(mut self, rename: impl Fn(&str) -> String) -> Self {
        self.tensors =
            self.tensors.into_iter().map(|(name, tensor)| (rename(&name), tensor)).collect();
        self
    }

    pub(super) fn write(&self) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("config.json"), self.config.to_string()).unwrap();
        fs::write(folder.path().join("tokenizer.json"), self.tokenizer.to_string()).unwrap();
        candle_core::safetensors::save(&self.tensors, folder.path().join("model.safetensors"))
            .unwrap();
        folder
    }

    pub(super) fn load(&self) -> Model {
        Model::load_on(self.write().path(), Backend::cpu()).unwrap()
    }
}

/// The message with which a folder is refused.
pub(super) fn refusal(folder: &Path) -> String {
    Model::load_on(folder, Backend::cpu()).unwrap_err().to_string()
}
