//! The layers that the networks are built from. Each holds its weights and calls a kernel.

use candle_core::{DType, Result, Tensor};

use crate::Error;
use crate::kernels::Kernels;
use crate::weights::Weights;

pub(super) type Loaded<T> = std::result::Result<T, Error>;

/// An embedding table. Only the rows that are looked up are converted to `f32`.
pub(super) struct Embedding(Tensor);

impl Embedding {
    pub(super) fn load(weights: &Weights, name: &str, rows: usize, width: usize) -> Loaded<Self> {
        weights.table(&format!("{name}.weight"), [rows, width]).map(Self)
    }

    pub(super) fn lookup(&self, ids: &[u32]) -> Result<Tensor> {
        self.0.index_select(&Tensor::new(ids, self.0.device())?, 0)?.to_dtype(DType::F32)
    }
}

pub(super) struct Linear {
    weight: Tensor,
    bias: Option<Tensor>,
}

impl Linear {
    pub(super) fn load(
        weights: &Weights,
        name: &str,
        (inputs, outputs): (usize, usize),
        has_bias: bool,
    ) -> Loaded<Self> {
        Ok(Self {
            weight: weights.matrix(&format!("{name}.weight"), inputs, outputs)?,
            bias: has_bias.then(|| weights.vector(&format!("{name}.bias"), outputs)).transpose()?,
        })
    }

    pub(super) fn apply(&self, input: &Tensor, kernels: &dyn Kernels) -> Result<Tensor> {
        kernels.linear(input, &self.weight, self.bias.as_ref())
    }
}

pub(super) struct LayerNorm {
    weight: Tensor,
    bias: Tensor,
    epsilon: f32,
}

impl LayerNorm {
    pub(super) fn load(weights: &Weights, name: &str, width: usize, epsilon: f32) -> Loaded<Self> {
        Ok(Self {
            weight: weights.vector(&format!("{name}.weight"), width)?,
            bias: weights.vector(&format!("{name}.bias"), width)?,
            epsilon,
        })
    }

    pub(super) fn apply(&self, input: &Tensor, kernels: &dyn Kernels) -> Result<Tensor> {
        kernels.layer_norm(input, &self.weight, &self.bias, self.epsilon)
    }
}

pub(super) struct RmsNorm {
    weight: Tensor,
    epsilon: f32,
}

impl RmsNorm {
    pub(super) fn load(weights: &Weights, name: &str, width: usize, epsilon: f32) -> Loaded<Self> {
        Ok(Self { weight: weights.vector(&format!("{name}.weight"), width)?, epsilon })
    }

    pub(super) fn apply(&self, input: &Tensor, kernels: &dyn Kernels) -> Result<Tensor> {
        kernels.rms_norm(input, &self.weight, self.epsilon)
    }
}
