//! The device that this build computes on, and how to keep it busy.

use candle_core::Device;

use crate::error::{Error, candle_message};
use crate::kernels::{Cpu, Kernels, Portable};

/// Where this build computes: `"cpu"`, or `"cuda"` or `"metal"` with that Cargo feature.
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
    /// Windows join a batch while it stays within this many tokens. The first always fits.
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

    /// One window to a batch: the order in which a matrix product adds depends on its shape, so a
    /// window's last bits would otherwise depend on its neighbours.
    pub(crate) fn cpu() -> Self {
        Self { device: Device::Cpu, kernels: &Cpu, batch_tokens: 0 }
    }

    pub(crate) fn portable(device: Device) -> Self {
        Self { device, kernels: &Portable, batch_tokens: 8192 }
    }
}
