//! Checks which model folders load, and the messages for those that do not.

use std::fs;

use candle_core::DType;
use serde_json::{Value, json};

use super::folder::{Folder, refusal, text};
use crate::Windows;

fn vector(folder: &Folder) -> Vec<Vec<f32>> {
    folder.load().embed_diffs(&[&text(100, 1)], Windows::DIFF).unwrap()
}

#[track_caller]
fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

#[test]
fn the_spelling_of_names_changes_nothing() {
    let old = |name: &str| {
        format!("bert.{name}")
            .replace("Norm.weight", "Norm.gamma")
            .replace("Norm.bias", "Norm.beta")
    };
    assert_eq!(vector(&Folder::bert().renamed(old)), vector(&Folder::bert()));
    let prefixed = Folder::qwen3().renamed(|name| format!("model.{name}"));
    assert_eq!(vector(&prefixed), vector(&Folder::qwen3()));
}

#[test]
fn half_precision_weights_are_computed_in_single_precision() {
    for dtype in [DType::BF16, DType::F16] {
        let mut folder = Folder::qwen3();
        let mut vector_at = |dtype| {
            folder
                .tensors
                .values_mut()
                .for_each(|tensor| *tensor = tensor.to_dtype(dtype).unwrap());
            vector(&folder)
        };
        assert_eq!(vector_at(dtype), vector_at(DType::F32));
    }
}

#[test]
fn rope_theta_is_read_from_either_place() {
    let (mut top, mut nested) = (Folder::qwen3(), Folder::qwen3());
    top.config["rope_theta"] = json!(1_000_000);
    top.config["rope_scaling"] = Value::Null;
    nested.config["rope_parameters"] = json!({ "rope_theta": 1e6, "rope_type": "default" });
    assert_eq!(vector(&top), vector(&nested));
    assert_ne!(vector(&top), vector(&Folder::qwen3()));
}

#[test]
fn saved_padding_and_truncation_are_ignored() {
    let mut folder = Folder::bert();
    folder.tokenizer["truncation"] =
        json!({ "max_length": 20, "strategy": "LongestFirst", "stride": 0 });
    folder.tokenizer["padding"] = json!({
        "strategy": { "Fixed": 128 }, "direction": "Right", "pad_to_multiple_of": null,
        "pad_id": 1, "pad_type_id": 0, "pad_token": "[PAD]",
    });
    assert_eq!(vector(&folder), vector(&Folder::bert()));
}

#[test]
fn a_bad_setting_is_named() {
    let [bert, qwen3]: [fn() -> Folder; 2] = [Folder::bert, Folder::qwen3];
    for (folder, key, value, expected) in [
        (bert, "model_type", json!("t5"), "model_type to \"t5\", which is not supported"),
        (bert, "model_type", Value::Null, "no model_type"),
        (bert, "hidden_act", json!("relu"), "hidden_act to \"relu\""),
        (bert, "num_attention_heads", json!(0), "nonzero"),
        (bert, "num_attention_heads", json!(5), "does not divide"),
        (bert, "max_position_embeddings", json!(0), "no room"),
        (bert, "intermediate_size", json!(7), "has shape [80, 48]"),
        (qwen3, "rope_scaling", json!({ "rope_type": "yarn" }), "rope_scaling.rope_type"),
        (qwen3, "use_sliding_window", json!(true), "full attention"),
        (qwen3, "num_key_value_heads", json!(3), "does not divide"),
        (qwen3, "head_dim", json!(15), "odd"),
        (qwen3, "head_dim", json!(usize::MAX - 1), "has shape"),
    ] {
        let mut folder = folder();
        folder.config[key] = value;
        assert_mentions(&refusal(folder.write().path()), &["config.json", expected]);
    }
}

#[test]
fn a_missing_or_damaged_file_is_named() {
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let folder = Folder::bert().write();
        let path = folder.path().join(name);
        let (shown, bytes) = (path.to_str().unwrap(), fs::read(&path).unwrap());
        fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
        assert_mentions(&refusal(folder.path()), &[shown, " again"]);
        fs::remove_file(&path).unwrap();
        assert_mentions(&refusal(folder.path()), &[shown, "cannot read"]);
    }
}

#[test]
fn files_that_disagree_are_refused() {
    let mut folder = Folder::qwen3();
    folder.tokenizer["model"]["vocab"]["extra"] = json!(54);
    assert_mentions(&refusal(folder.write().path()), &["tokenizer.json", "token 54"]);
    folder.tensors.remove("norm.weight");
    assert_mentions(
        &refusal(folder.write().path()),
        &["model.safetensors", "no tensor norm.weight"],
    );
}

#[test]
fn a_shard_must_lie_beside_its_index() {
    let folder = Folder::bert().write();
    fs::remove_file(folder.path().join("model.safetensors")).unwrap();
    let index = json!({ "weight_map": { "a": "../model.safetensors" } });
    fs::write(folder.path().join("model.safetensors.index.json"), index.to_string()).unwrap();
    assert_mentions(&refusal(folder.path()), &["index.json", "not a file beside it"]);
}
