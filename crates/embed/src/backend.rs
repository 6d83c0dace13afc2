//! Chooses the device (CPU, CUDA or Metal), with the kernels and the batch size that suit it.

use candle_core::Device;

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

pub(crate) struct Backend {
    pub(crate) device: Device,
    pub(crate) kernels: &'static dyn Kernels,
    /// The most tokens in a batch. A batch always holds at least one window, however long.
    pub(crate) batch_tokens: usize,
}

impl Backend {
    pub(crate) fn open() -> Result<Self, Error> {
        let device = match BACKEND {
            "cuda" => Device::new_cuda(0),
            "metal" => Device::new_metal(0),
            _ => return Ok(Self::cpu()),
        };
        device.map(Self::portable).map_err(|error| Error::Device { cause: candle_message(error) })
    }

    /// On the CPU, each window is a batch of its own. The order of additions in a matrix product
    /// depends on the matrix's shape, so batching would make a vector's last bits depend on the
    /// other windows.
    pub(crate) fn cpu() -> Self {
        Self { device: Device::Cpu, kernels: &Cpu, batch_tokens: 0 }
    }

    pub(crate) fn portable(device: Device) -> Self {
        Self { device, kernels: &Portable, batch_tokens: 8192 }
    }
}
