//! Our kernels for the CPU. They use SIMD instructions, and run on the calling thread alone.
//!
//! candle's kernels start threads outside the caller's pool, and its softmax and GELU compute one
//! value at a time. We run one window on each thread instead, so threads never wait for each other,
//! and a vector does not depend on how many there are.

use candle_core::{Device, Result, Storage, Tensor, bail};

use super::matrix::{Matrix, add_product};
use super::{Heads, Kernels, Mask, attention, math};
use crate::batch::{Batch, window_spans};

pub(crate) struct Cpu;

impl Kernels for Cpu {
    /// This is no faster than candle's `+`, but that would run on candle's own threads.
    fn add(&self, left: &Tensor, right: &Tensor) -> Result<Tensor> {
        edit_copy(left, [right], |left, [right]| {
            left.iter_mut().zip(right).for_each(|(left, right)| *left += right);
        })
    }

    fn linear(&self, input: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Result<Tensor> {
        let (tokens, (inputs, outputs)) = (input.dim(0)?, weight.dims2()?);
        let mut output = match bias {
            Some(bias) => with_values([bias], |[bias]| bias.repeat(tokens))?,
            None => vec![0.0; tokens * outputs],
        };
        with_values([input, weight], |[input, weight]| {
            let input = Matrix::new(input, tokens, inputs, inputs);
            add_product(&mut output, outputs, input, Matrix::new(weight, inputs, outputs, outputs));
        })?;
        Tensor::from_vec(output, (tokens, outputs), &Device::Cpu)
    }

    fn layer_norm(
        &self,
        input: &Tensor,
        weight: &Tensor,
        bias: &Tensor,
        epsilon: f32,
    ) -> Result<Tensor> {
        edit_copy(input, [weight, bias], |rows, [weight, bias]| {
            math::layer_norm(rows, weight, bias, epsilon);
        })
    }

    fn rms_norm(&self, input: &Tensor, weight: &Tensor, epsilon: f32) -> Result<Tensor> {
        edit_copy(input, [weight], |rows, [weight]| math::rms_norm(rows, weight, epsilon))
    }

    fn gelu(&self, input: &Tensor) -> Result<Tensor> {
        edit_copy(input, [], |values, []| math::gelu(values))
    }

    fn swiglu(&self, gate: &Tensor, up: &Tensor) -> Result<Tensor> {
        edit_copy(gate, [up], |gate, [up]| math::swiglu(gate, up))
    }

    fn attention(
        &self,
        inputs: [&Tensor; 3],
        heads: Heads,
        batch: &Batch,
        mask: Mask,
    ) -> Result<Tensor> {
        let (tokens, width) = inputs[0].dims2()?;
        let mut output = vec![0.0; tokens * width];
        with_values(inputs, |inputs| {
            for (start, length) in window_spans(&batch.lengths) {
                let window = inputs.map(|input| &input[start * (input.len() / tokens)..]);
                attention::attend(&mut output[start * width..], window, length, heads, mask);
            }
        })?;
        Tensor::from_vec(output, (tokens, width), &Device::Cpu)
    }
}

/// Calls `use_values` with the tensors' values as slices, without copying them.
fn with_values<const N: usize, T>(
    tensors: [&Tensor; N],
    use_values: impl FnOnce([&[f32]; N]) -> T,
) -> Result<T> {
    let storages = tensors.map(Tensor::storage_and_layout);
    let mut values: [&[f32]; N] = [&[]; N];
    for (values, (storage, layout)) in values.iter_mut().zip(&storages) {
        let (Storage::Cpu(storage), Some((start, end))) = (&**storage, layout.contiguous_offsets())
        else {
            bail!("the CPU kernels need contiguous tensors in main memory")
        };
        *values = &storage.as_slice()?[start..end];
    }
    Ok(use_values(values))
}

/// Returns a copy of `input` that `edit` has changed. `edit` can also read the values of `others`.
fn edit_copy<const N: usize>(
    input: &Tensor,
    others: [&Tensor; N],
    edit: impl FnOnce(&mut [f32], [&[f32]; N]),
) -> Result<Tensor> {
    let mut output = with_values([input], |[input]| input.to_vec())?;
    with_values(others, |others| edit(&mut output, others))?;
    Tensor::from_vec(output, input.shape(), &Device::Cpu)
}
