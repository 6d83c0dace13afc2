//! Chooses the device (CPU, CUDA or Metal), with the kernels, precision and batch size that suit it.

use std::sync::Mutex;

use candle_core::{DType, Device};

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
const AMPERE: u32 = 80;
/// Attention holds at most this many scores at once. candle's CUDA softmax counts them in 31 bits.
const MAX_SCORES: usize = 1 << 29;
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
        Ok(Self::portable(
            device,
            Portable { precision: dtype_for(kernels_assembly()), max_scores: MAX_SCORES },
        ))
    }

    pub(crate) fn cpu() -> Self {
        let (device, precision) = (Device::Cpu, DType::F32);
        Self { device, kernels: Box::new(Cpu), precision, batch_tokens: None }
    }

    pub(crate) fn portable(device: Device, kernels: Portable) -> Self {
        let (precision, batch_tokens) = (kernels.precision, Some(Mutex::new(FIRST_BATCH_TOKENS)));
        Self { device, kernels: Box::new(kernels), precision, batch_tokens }
    }
}

/// The type in which this build multiplies matrices: `"bf16"` if it was compiled for NVIDIA's Ampere
/// or later, and otherwise `"f32"`. It is the same on every machine, so it can name cached vectors.
pub fn precision() -> &'static str {
    dtype_for(kernels_assembly()).as_str()
}

fn kernels_assembly() -> &'static str {
    #[cfg(feature = "cuda")]
    return candle_core::cuda::kernels::REDUCE.ptx();
    #[cfg(not(feature = "cuda"))]
    ""
}

/// CUDA assembly names the oldest GPU that it runs on.
fn dtype_for(assembly: &str) -> DType {
    let target = assembly.lines().find_map(|line| line.strip_prefix(".target sm_"));
    let capability = target.and_then(|it| it.split(|it: char| !it.is_ascii_digit()).next());
    match capability.and_then(|it| it.parse().ok()) {
        Some(AMPERE..) => DType::BF16,
        _ => DType::F32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bf16_needs_kernels_that_were_compiled_for_ampere() {
        let of = |target| dtype_for(&format!(".version 8.8\n.target {target}\n.address_size 64"));
        let found = ["sm_75", "sm_80", "sm_90a", "sm_120, debug"].map(of);
        assert_eq!(found, [DType::F32, DType::BF16, DType::BF16, DType::BF16]);
        assert_eq!(dtype_for(""), DType::F32);
    }
}
