//! Kernels made of candle's own operations, which run on any device.

use candle_core::{DType, Device, Result, Tensor};
use candle_nn::ops;

use super::{Heads, Kernels, Mask};
use crate::batch::window_spans;

pub(crate) struct Portable;

impl Kernels for Portable {
    fn add(&self, left: &Tensor, right: &Tensor) -> Result<Tensor> {
        left + right
    }

    fn linear(&self, input: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Result<Tensor> {
        let product = input.matmul(weight)?;
        match bias {
            Some(bias) => product.broadcast_add(bias),
            None => Ok(product),
        }
    }

    fn layer_norm(
        &self,
        input: &Tensor,
        weight: &Tensor,
        bias: &Tensor,
        epsilon: f32,
    ) -> Result<Tensor> {
        ops::layer_norm(input, weight, bias, epsilon)
    }

    fn rms_norm(&self, input: &Tensor, weight: &Tensor, epsilon: f32) -> Result<Tensor> {
        ops::rms_norm(&input.reshape(((), weight.dims1()?))?, weight, epsilon)?
            .reshape(input.shape())
    }

    fn gelu(&self, input: &Tensor) -> Result<Tensor> {
        input.gelu_erf()
    }

    fn swiglu(&self, gate: &Tensor, up: &Tensor) -> Result<Tensor> {
        gate.silu()? * up
    }

    fn attention(
        &self,
        inputs: [&Tensor; 3],
        heads: Heads,
        lengths: &[usize],
        mask: Mask,
    ) -> Result<Tensor> {
        let windows = window_spans(lengths).map(|(start, length)| {
            let [queries, keys, values] = inputs.map(|input| {
                let window = input.narrow(0, start, length)?.reshape((length, (), heads.width))?;
                // Stack the query heads that share a key head, so that the keys need not be
                // repeated.
                window.transpose(0, 1)?.contiguous()?.reshape((heads.keys, (), heads.width))
            });
            let scores = (queries? * f64::from(heads.scale()))?.matmul(&keys?.t()?)?;
            let mut scores = scores.reshape((heads.queries, length, length))?;
            if mask == Mask::Causal {
                scores = scores.broadcast_add(&causal_bias(length, scores.device())?)?;
            }
            let weights = ops::softmax_last_dim(&scores)?.reshape((heads.keys, (), length))?;
            let attended =
                weights.matmul(&values?)?.reshape((heads.queries, length, heads.width))?;
            attended.transpose(0, 1)?.reshape((length, ()))
        });
        Tensor::cat(&windows.collect::<Result<Vec<_>>>()?, 0)
    }
}

/// The matrix to add to the scores for causal attention: zero where a token may attend, and hugely
/// negative where it may not.
fn causal_bias(length: usize, device: &Device) -> Result<Tensor> {
    Tensor::tril2(length, DType::F32, device)?.affine(1.0, -1.0)? * 1e30
}
