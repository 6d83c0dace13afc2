//! Kernels made of candle's own operations, which run on any device.

use candle_core::{DType, Result, Tensor};
use candle_nn::ops;

use super::{Heads, Kernels, Mask, Padding};
use crate::batch::Batch;

pub(crate) struct Portable {
    /// The type in which matrices are multiplied. Sums and norms stay in `f32`, because that is
    /// where rounding would add up from layer to layer.
    pub(crate) precision: DType,
    /// Attention takes the queries in runs that have at most this many scores.
    pub(crate) max_scores: usize,
}

impl Kernels for Portable {
    fn add(&self, left: &Tensor, right: &Tensor) -> Result<Tensor> {
        left + right
    }

    fn linear(&self, input: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Result<Tensor> {
        let product = input.to_dtype(self.precision)?.matmul(weight)?.to_dtype(DType::F32)?;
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
        [queries, keys, values]: [&Tensor; 3],
        heads: Heads,
        batch: &Batch,
        mask: Mask,
    ) -> Result<Tensor> {
        let padding = match batch.padding.get() {
            Some(padding) => padding,
            None => {
                let padding = Padding::new(batch, mask, self.precision, queries.device())?;
                batch.padding.get_or_init(|| padding)
            }
        };
        let (windows, longest) = (batch.lengths.len(), batch.longest());
        let by_head = |input: &Tensor| {
            let padded = input.to_dtype(self.precision)?.index_select(&padding.token_at, 0)?;
            padded.reshape((windows, longest, (), heads.width))?.transpose(1, 2)
        };
        // Stack the query heads that share a key head, so that the keys need not be repeated.
        let stacked =
            |it: Tensor| it.contiguous()?.reshape((windows * heads.keys, (), heads.width));
        let queries = by_head(&(queries * f64::from(heads.scale()))?)?;
        let (keys, values) = (stacked(by_head(keys)?)?.t()?, stacked(by_head(values)?)?);
        let run = (self.max_scores / (windows * heads.queries * longest)).max(1);
        let attend = |start: usize| {
            let rows = run.min(longest - start);
            let mut scores = stacked(queries.narrow(2, start, rows)?)?.matmul(&keys)?;
            if let Some(bias) = &padding.bias {
                let bias = if mask == Mask::Causal { &bias.narrow(0, start, rows)? } else { bias };
                scores = scores.reshape((windows, (), rows, longest))?.broadcast_add(bias)?;
            }
            let weights =
                ops::softmax_last_dim(&scores)?.reshape((windows * heads.keys, (), longest))?;
            weights.matmul(&values)?.reshape((windows, (), rows, heads.width))?.transpose(1, 2)
        };
        let runs = (0..longest).step_by(run).map(attend).collect::<Result<Vec<_>>>()?;
        let by_token = Tensor::cat(&runs, 1)?;
        let padded = by_token.contiguous()?.reshape((windows * longest, ()))?;
        padded.index_select(&padding.position_of, 0)?.to_dtype(DType::F32)
    }
}
