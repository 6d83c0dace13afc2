//! Kernels: the operations in which a transformer spends its time.
//!
//! [`Kernels`] lists them, and has two implementations. [`Cpu`] is our own, and is kept because it
//! is faster on a CPU than candle's operations. [`Portable`] uses candle's, and runs on a GPU.

mod attention;
mod cpu;
mod math;
mod matrix;
mod padding;
mod portable;

use candle_core::{Result, Tensor};

pub(crate) use self::cpu::Cpu;
pub(crate) use self::padding::Padding;
pub(crate) use self::portable::Portable;
use crate::batch::Batch;

/// How one token's vector is divided into attention heads.
#[derive(Clone, Copy)]
pub(crate) struct Heads {
    /// The number of query heads.
    pub(crate) queries: usize,
    /// The number of key and value heads. It divides `queries`, because neighbouring query heads
    /// share one (grouped-query attention).
    pub(crate) keys: usize,
    /// The number of values in each head.
    pub(crate) width: usize,
}

impl Heads {
    fn scale(self) -> f32 {
        (self.width as f32).sqrt().recip()
    }
}

/// Which tokens of its window a token may attend to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mask {
    /// All of them.
    None,
    /// Itself and those before it.
    Causal,
}

/// The operations of a transformer. Inputs and results are contiguous `f32` matrices with one row
/// for each token.
pub(crate) trait Kernels: Send + Sync {
    fn add(&self, left: &Tensor, right: &Tensor) -> Result<Tensor>;

    /// `weight` is `[inputs, outputs]`, in the back end's precision.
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

    /// Scaled dot-product attention. `inputs` are the queries, keys and values of the
    /// batch's tokens. A token attends only within its own window.
    fn attention(
        &self,
        inputs: [&Tensor; 3],
        heads: Heads,
        batch: &Batch,
        mask: Mask,
    ) -> Result<Tensor>;
}
