//! Pads the windows of a batch to one length, so that a GPU attends to all of them at once.

use candle_core::{DType, Device, Result, Tensor};

use super::Mask;
use crate::batch::{Batch, window_spans};

/// Added to a score, this leaves its token no weight. It fits every 16-bit float.
const MASKED: f64 = -50_000.0;

pub(crate) struct Padding {
    /// For each padded position, the row of its token. Padding repeats the window's last token.
    pub(super) token_at: Tensor,
    /// For each token, its padded position.
    pub(super) position_of: Tensor,
    /// What to add to scores of the shape `[windows, heads, longest, longest]`, if anything.
    pub(super) bias: Option<Tensor>,
}

impl Padding {
    pub(super) fn new(
        batch: &Batch,
        mask: Mask,
        precision: DType,
        device: &Device,
    ) -> Result<Self> {
        let (windows, longest) = (batch.lengths.len(), batch.longest());
        let (mut token_at, mut position_of, mut is_token) = (Vec::new(), Vec::new(), Vec::new());
        for (window, (start, length)) in window_spans(&batch.lengths).enumerate() {
            token_at.extend((0..longest).map(|at| (start + at.min(length - 1)) as u32));
            position_of.extend((0..length).map(|at| (window * longest + at) as u32));
            is_token.extend((0..longest).map(|at| f32::from(at < length)));
        }
        let may_attend = match mask {
            // Padding comes after every token, so this hides it too.
            Mask::Causal => Some(Tensor::tril2(longest, DType::F32, device)?),
            Mask::None if position_of.len() == token_at.len() => None,
            Mask::None => Some(Tensor::from_vec(is_token, (windows, 1, 1, longest), device)?),
        };
        let bias = may_attend.map(|it| it.affine(-MASKED, MASKED)?.to_dtype(precision));
        Ok(Self {
            token_at: Tensor::new(token_at, device)?,
            position_of: Tensor::new(position_of, device)?,
            bias: bias.transpose()?,
        })
    }
}
