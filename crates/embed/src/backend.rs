//! Chooses the device (CPU, CUDA or Metal), with the kernels, precision and batch size that suit it.

use std::sync::Mutex;

use candle_core::{DType, Device, Tensor};

use crate::error::{Error, candle_message};
use crate::kernels::{Cpu, Kernels, Portable};

/// The device that this build of the crate uses: `"cpu"`, or `"cuda"` or `"metal"` with the Cargo
/// feature of that name.
pub const BACKEND: &str = if cfg!(feature = "cuda") {
    "cuda"
} else if cfg!(feature = "metal") {
    "metal"
} else {
    "cpu"
};

/// The compute capability of Ampere, the first NVIDIA architecture that multiplies in bf16.
const AMPERE: i32 = 8;
/// A GPU starts with batches of this many tokens, padding included.
const FIRST_BATCH_TOKENS: usize = 16_384;

pub(crate) struct Backend {
    pub(crate) device: Device,
    pub(crate) kernels: Box<dyn Kernels>,
    /// The type of matrix products and of attention. The hidden states between them are `f32`.
    pub(crate) precision: DType,
    /// The most tokens in a batch, which always holds at least one window, however long. Whoever
    /// holds this lock has the device and its memory.
    ///
    /// On the CPU it is `None`, and each window is a batch of its own. The order of additions in a
    /// matrix product depends on the matrix's shape, so batching would make a vector's last bits
    /// depend on the other windows.
    pub(crate) batch_tokens: Option<Mutex<usize>>,
}

impl Backend {
    pub(crate) fn open() -> Result<Self, Error> {
        let device = match BACKEND {
            "cuda" => Device::new_cuda(0),
            "metal" => Device::new_metal(0),
            _ => return Ok(Self::cpu()),
        };
        let device = device.map_err(|error| Error::Device { cause: candle_message(error) })?;
        let precision = precision(compute_capability(&device), || has_bf16_kernels(&device));
        Ok(Self::portable(device, precision))
    }

    pub(crate) fn cpu() -> Self {
        let (device, precision) = (Device::Cpu, DType::F32);
        Self { device, kernels: Box::new(Cpu), precision, batch_tokens: None }
    }

    pub(crate) fn portable(device: Device, precision: DType) -> Self {
        let batch_tokens = Some(Mutex::new(FIRST_BATCH_TOKENS));
        Self { device, kernels: Box::new(Portable { precision }), precision, batch_tokens }
    }
}

fn precision(compute_capability: Option<i32>, has_kernels: impl FnOnce() -> bool) -> DType {
    let is_fast = compute_capability.is_some_and(|major| major >= AMPERE);
    if is_fast && has_kernels() { DType::BF16 } else { DType::F32 }
}

/// The major version of an NVIDIA device's compute capability.
fn compute_capability(device: &Device) -> Option<i32> {
    match device {
        #[cfg(feature = "cuda")]
        Device::Cuda(cuda) => Some(cuda.cuda_stream().context().compute_capability().ok()?.0),
        _ => None,
    }
}

/// A program that was compiled for an older GPU runs on a newer one too, but lacks these.
fn has_bf16_kernels(device: &Device) -> bool {
    let one = Tensor::new(&[[1.0_f32]], device).and_then(|one| one.to_dtype(DType::BF16));
    one.and_then(|one| candle_nn::ops::softmax_last_dim(&one.matmul(&one)?)).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bf16_needs_ampere_and_its_kernels() {
        let chosen = [None, Some(7), Some(8), Some(12)].map(|major| precision(major, || true));
        assert_eq!(chosen, [DType::F32, DType::F32, DType::BF16, DType::BF16]);
        assert_eq!(precision(Some(9), || false), DType::F32);
    }
}
