//! Checks which inputs and settings change a vector, and which must not.

use candle_core::{DType, Device};

use super::folder::{Folder, WIDTH, text};
use crate::backend::Backend;
use crate::kernels::Portable;
use crate::pooling::Pool;
use crate::{Model, Windows};

fn uneven_texts() -> Vec<String> {
    [700, 0, 1, 17, 96, 97, 255, 33]
        .into_iter()
        .zip(0..)
        .map(|(length, seed)| text(length, seed))
        .collect()
}

fn diffs(model: &Model, texts: &[String]) -> Vec<Vec<f32>> {
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    model.embed_diffs(&texts, Windows::new(200, 20, 1).unwrap()).unwrap()
}

fn bits(vectors: Vec<Vec<f32>>) -> Vec<u32> {
    vectors.into_iter().flatten().map(f32::to_bits).collect()
}

#[test]
fn neither_other_texts_nor_threads_change_a_bit() {
    let texts = uneven_texts();
    for folder in [Folder::bert(), Folder::qwen3()] {
        let model = folder.load();
        let alone = bits(texts.chunks(1).flat_map(|text| diffs(&model, text)).collect());
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(bits(pool.install(|| diffs(&model, &texts))), alone);
        }
    }
}

/// Loads a model on the CPU, with the kernels, batches and threads of a GPU.
fn as_on_gpu(folder: &Folder, precision: DType) -> Model {
    // So few that the longer windows' queries are taken in several runs.
    let kernels = Portable { precision, max_scores: 5000 };
    Model::load_on(folder.write().path(), Backend::portable(Device::Cpu, kernels)).unwrap()
}

#[test]
fn the_kernels_and_batches_of_a_gpu_agree_with_those_of_the_cpu() {
    let texts = uneven_texts();
    for folder in [Folder::bert(), Folder::qwen3()] {
        let found = diffs(&as_on_gpu(&folder, DType::F32), &texts);
        let expected = diffs(&folder.load(), &texts);
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.concat().into_iter().zip(expected.concat()) {
            assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
        }
    }
}

/// candle cannot multiply in bf16 on a CPU, so the other 16-bit type takes that path.
#[test]
fn products_in_16_bits_stay_close_to_those_in_32() {
    let texts = uneven_texts();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for folder in [Folder::bert(), Folder::qwen3()] {
        let found = diffs(&as_on_gpu(&folder, DType::F16), &texts);
        let expected = diffs(&folder.load(), &texts);
        assert_ne!(found, expected);
        for (a, b) in found.iter().zip(&expected) {
            assert!(dot(a, b) >= 0.999 * (dot(a, a) * dot(b, b)).sqrt());
        }
    }
}

#[test]
fn many_rounds_reach_the_thread_of_a_gpu_in_order() {
    let (folder, windows) = (Folder::bert(), Windows::new(8, 0, 1).unwrap());
    let texts = [text(9000, 1), text(5, 2), text(6000, 3)];
    let [found, expected] = [as_on_gpu(&folder, DType::F32), folder.load()]
        .map(|model| model.embed_diffs(&texts.each_ref().map(String::as_str), windows).unwrap());
    assert!(found.concat().iter().zip(expected.concat()).all(|(a, b)| (a - b).abs() < 1e-4));
}

#[test]
fn a_text_of_many_pieces_and_rounds_is_the_pool_of_its_windows() {
    let model = Folder::bert().load();
    let whole = text(20_000, 3);
    let windows = Windows::new(8, 0, 1).unwrap();
    let words: Vec<_> = whole.split_whitespace().collect();
    let parts: Vec<_> = words.chunks(8).map(|words| words.join(" ")).collect();
    let parts: Vec<_> = parts.iter().map(String::as_str).collect();
    let mut pool = Pool::default();
    for vector in model.embed_files(&parts, windows).unwrap() {
        pool.add(&vector.unwrap());
    }
    let (mean, max) = pool.mean_and_max().unwrap();

    assert_eq!(model.embed_diffs(&[&whole], windows).unwrap(), [[&max[..], &mean].concat()]);
    assert_eq!(model.embed_files(&[&whole], windows).unwrap(), [Some(mean)]);
}

#[test]
fn a_text_without_a_window_has_no_vector() {
    let model = Folder::bert().load();
    assert_eq!(
        model.embed_diffs(&["", &text(15, 0)], Windows::DIFF).unwrap(),
        [[0.0; 2 * WIDTH]; 2]
    );
    assert_eq!(model.embed_files(&[" \n", &text(7, 0)], Windows::FILE).unwrap(), [None, None]);
    assert_eq!(model.embed_files(&[], Windows::FILE).unwrap(), []);
}

#[test]
fn a_window_with_no_room_for_its_special_tokens_still_runs() {
    let vectors = Folder::bert().load().embed_files(&["w1 w2"], Windows::new(1, 0, 0).unwrap());
    assert_eq!(vectors.unwrap()[0].as_ref().map(Vec::len), Some(WIDTH));
}

#[test]
fn weights_that_give_nan_are_an_error() {
    let mut folder = Folder::qwen3();
    let weight = folder.tensors.get_mut("layers.0.self_attn.k_norm.weight").unwrap();
    *weight = (&*weight * f64::NAN).unwrap();
    for model in [folder.load(), as_on_gpu(&folder, DType::F32)] {
        let error =
            model.embed_files(&[&text(20_000, 0)], Windows::new(8, 0, 1).unwrap()).unwrap_err();
        assert!(error.to_string().contains("NaN"), "{error}");
    }
}
