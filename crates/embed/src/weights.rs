//! Loads tensors from a model's safetensors file, or from its shards, and checks their shapes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use candle_core::safetensors::BufferedSafetensors;
use candle_core::{DType, Device, Tensor};
use serde::Deserialize;

use crate::backend::Backend;
use crate::error::{Error, candle_message, read};

/// A checkpoint that was saved with a task head, such as a language-model head, has one of these
/// prefixes on every tensor's name.
const PREFIXES: [&str; 4] = ["", "model.", "bert.", "roberta."];

pub(crate) struct Weights {
    /// The path of the single file or of the shards' index, for error messages.
    path: PathBuf,
    shards: Vec<BufferedSafetensors>,
    device: Device,
    precision: DType,
}

#[derive(Deserialize)]
struct Index {
    weight_map: BTreeMap<String, PathBuf>,
}

impl Weights {
    pub(crate) fn open(folder: &Path, backend: &Backend) -> Result<Self, Error> {
        let single = folder.join("model.safetensors");
        let index = folder.join("model.safetensors.index.json");
        let (shards, path) = if single.exists() || !index.exists() {
            (vec![open_shard(&single)?], single)
        } else {
            let shards =
                shard_names(&index)?.into_iter().map(|name| open_shard(&folder.join(name)));
            (shards.collect::<Result<_, _>>()?, index)
        };
        Ok(Self { path, shards, device: backend.device.clone(), precision: backend.precision })
    }

    /// Reads a tensor into main memory, at the precision in which it was saved.
    fn stored(&self, name: &str, shape: &[usize]) -> Result<Tensor, Error> {
        let malformed = |cause: String| Error::malformed(&self.path, cause);
        let (shard, spelling) =
            self.find(name).ok_or_else(|| malformed(format!("it has no tensor {name}")))?;
        let tensor =
            shard.load(&spelling, &Device::Cpu).map_err(|error| self.failed(name, error))?;
        let (found, dtype) = (tensor.dims(), tensor.dtype());
        if found != shape {
            Err(malformed(format!(
                "{spelling} has shape {found:?}, but config.json implies {shape:?}"
            )))
        } else if !matches!(dtype, DType::F16 | DType::BF16 | DType::F32 | DType::F64) {
            Err(malformed(format!(
                "{spelling} is quantised to {dtype:?}, not 16-bit floats or wider"
            )))
        } else {
            Ok(tensor)
        }
    }

    /// Loads an embedding table. In main memory it keeps its saved precision, to save room.
    pub(crate) fn table(&self, name: &str, shape: [usize; 2]) -> Result<Tensor, Error> {
        let stored = self.stored(name, &shape)?;
        let precision = if self.device.is_cpu() { stored.dtype() } else { self.precision };
        self.place(name, Ok(stored), precision)
    }

    pub(crate) fn vector(&self, name: &str, length: usize) -> Result<Tensor, Error> {
        self.place(name, Ok(self.stored(name, &[length])?), DType::F32)
    }

    /// Loads a linear layer's matrix in the back end's precision, transposed to `[inputs, outputs]`,
    /// which is faster to multiply by.
    pub(crate) fn matrix(
        &self,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Tensor, Error> {
        let stored = self.stored(name, &[outputs, inputs])?;
        self.place(name, stored.t().and_then(|it| it.contiguous()), self.precision)
    }

    /// Converts a tensor before it goes to the device, since an older GPU cannot read bf16 at all.
    fn place(
        &self,
        name: &str,
        tensor: candle_core::Result<Tensor>,
        precision: DType,
    ) -> Result<Tensor, Error> {
        let converted = tensor.and_then(|it| it.to_dtype(precision));
        let converted = converted.map_err(|error| self.failed(name, error))?;
        let full = |error| Error::Device { cause: candle_message(error) };
        converted.to_device(&self.device).map_err(full)
    }

    fn find(&self, name: &str) -> Option<(&BufferedSafetensors, String)> {
        // Checkpoints converted from TensorFlow call these two tensors `gamma` and `beta`.
        let old_name = name
            .replace("LayerNorm.weight", "LayerNorm.gamma")
            .replace("LayerNorm.bias", "LayerNorm.beta");
        let spellings = |prefix| [format!("{prefix}{name}"), format!("{prefix}{old_name}")];
        PREFIXES.into_iter().flat_map(spellings).find_map(|spelling| {
            Some((self.shards.iter().find(|shard| shard.get(&spelling).is_ok())?, spelling))
        })
    }

    fn failed(&self, name: &str, error: candle_core::Error) -> Error {
        Error::malformed(&self.path, format!("cannot load {name}: {}", candle_message(error)))
    }
}

fn open_shard(path: &Path) -> Result<BufferedSafetensors, Error> {
    BufferedSafetensors::new(read(path)?)
        .map_err(|error| Error::malformed(path, candle_message(error)))
}

fn shard_names(index: &Path) -> Result<BTreeSet<PathBuf>, Error> {
    let Index { weight_map } =
        serde_json::from_slice(&read(index)?).map_err(|error| Error::malformed(index, error))?;
    let names: BTreeSet<_> = weight_map.into_values().collect();
    match names.iter().find(|name| name.file_name() != Some(name.as_os_str())) {
        Some(name) => {
            Err(Error::malformed(index, format!("shard {name:?} is not a file beside it")))
        }
        None => Ok(names),
    }
}
