//! The arithmetic of a transformer, once for the CPU and once for any device.

mod attention;
mod cpu;
mod math;
mod matrix;
mod portable;

use candle_core::{Result, Tensor};

pub(crate) use self::cpu::Cpu;
pub(crate) use self::portable::Portable;

/// How a row divides into attention heads.
#[derive(Clone, Copy)]
pub(crate) struct Heads {
    pub(crate) queries: usize,
    /// Divides `queries`: neighbouring query heads share one head of keys and values.
    pub(crate) keys: usize,
    pub(crate) width: usize,
}

impl Heads {
    fn scale(self) -> f32 {
        (self.width as f32).sqrt().recip()
    }
}

/// Which tokens of its window a token cannot see.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mask {
    None,
    Causal,
}

/// Rotary positions: for each token, one angle for each pair of values in a head.
pub(crate) struct Rotation {
    pub(crate) cos: Tensor,
    pub(crate) sin: Tensor,
}

/// Inputs and results are contiguous `f32` matrices with one row for each token.
pub(crate) trait Kernels: Send + Sync {
    fn add(&self, left: &Tensor, right: &Tensor) -> Result<Tensor>;

    /// `weight` is `[inputs, outputs]`.
    fn linear(&self, input: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Result<Tensor>;

    fn layer_norm(
        &self,
        input: &Tensor,
        weight: &Tensor,
        bias: &Tensor,
        epsilon: f32,
    ) -> Result<Tensor>;

    /// Normalises each run of values as long as `weight`: a whole row, or each head of it.
    fn rms_norm(&self, input: &Tensor, weight: &Tensor, epsilon: f32) -> Result<Tensor>;

    /// The exact GELU, not its tanh approximation.
    fn gelu(&self, input: &Tensor) -> Result<Tensor>;

    /// `silu(gate) * up`.
    fn swiglu(&self, gate: &Tensor, up: &Tensor) -> Result<Tensor>;

    /// Turns each head, pairing its first half with its second.
    fn rotate(&self, input: &Tensor, rotation: &Rotation) -> Result<Tensor>;

    /// Attention of queries to keys and values, within each of the windows that `lengths` marks out.
    fn attention(
        &self,
        inputs: [&Tensor; 3],
        heads: Heads,
        lengths: &[usize],
        mask: Mask,
    ) -> Result<Tensor>;
}
