//! Runs the network on windows: one at a time on each of the CPU's threads, or in batches on a GPU.

use std::sync::PoisonError;

use candle_core::{Error, Result, Tensor};
use rayon::prelude::*;

use crate::backend::Backend;
use crate::batch::{Batch, Input, first_batch, window_spans};
use crate::network::Network;

/// A window's index and its vector.
type Output = (usize, Vec<f32>);

/// Embeds windows that are sorted from the longest. The vectors come in the order of the indices.
pub(crate) fn embed(
    network: &dyn Network,
    backend: &Backend,
    windows: &[Input],
) -> Result<Vec<Output>> {
    let run = |windows: &[Input]| mean_hidden_states(network, backend, windows);
    let mut vectors = match &backend.batch_tokens {
        Some(budget) => {
            in_batches(windows, &mut budget.lock().unwrap_or_else(PoisonError::into_inner), run)?
        }
        // `par_bridge` hands out windows one at a time, longest first. `par_iter` would split the
        // list in halves, and give one thread all the long ones.
        None => windows.chunks(1).par_bridge().map(run).collect::<Result<Vec<_>>>()?.concat(),
    };
    vectors.sort_unstable_by_key(|&(index, _)| index);
    Ok(vectors)
}

/// When the device's memory runs out, this halves the budget for good and tries again.
fn in_batches(
    mut windows: &[Input],
    budget: &mut usize,
    run: impl Fn(&[Input]) -> Result<Vec<Output>>,
) -> Result<Vec<Output>> {
    let mut vectors = Vec::with_capacity(windows.len());
    while let batch @ [(_, longest), ..] = first_batch(windows, *budget) {
        match run(batch) {
            Ok(more) => {
                vectors.extend(more);
                windows = &windows[batch.len()..];
            }
            Err(error) if batch.len() > 1 && is_out_of_memory(&error) => {
                *budget = batch.len() * longest.len() / 2;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(vectors)
}

/// candle passes on the errors of the CUDA driver and of cuBLAS without a type that can be matched.
fn is_out_of_memory(error: &Error) -> bool {
    let message = error.to_string().to_lowercase().replace('_', " ");
    message.contains("out of memory") || message.contains("alloc failed")
}

fn mean_hidden_states(
    network: &dyn Network,
    backend: &Backend,
    windows: &[Input],
) -> Result<Vec<Output>> {
    let batch = Batch::of(windows);
    let states = network.hidden_states(&batch, &*backend.kernels)?;
    let means = window_spans(&batch.lengths)
        .map(|(start, length)| states.narrow(0, start, length)?.mean(0))
        .collect::<Result<Vec<_>>>()?;
    Ok(windows.iter().map(|&(index, _)| index).zip(Tensor::stack(&means, 0)?.to_vec2()?).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs ten windows of 100 tokens on a device that fails with this message above `room` tokens.
    fn run_on_device(room: usize, message: &str) -> (Result<Vec<usize>>, usize) {
        let (windows, mut budget) = (Vec::from_iter((0..10).map(|it| (it, vec![0; 100]))), 16_384);
        let vectors = in_batches(&windows, &mut budget, |batch| match batch.len() * 100 <= room {
            true => Ok(batch.iter().map(|window| (window.0, Vec::new())).collect()),
            false => Err(Error::Cuda(message.into())),
        });
        (vectors.map(|all| all.into_iter().map(|vector| vector.0).collect()), budget)
    }

    #[test]
    fn a_batch_is_halved_until_it_fits_and_no_window_is_lost() {
        for message in
            ["DriverError(CUDA_ERROR_OUT_OF_MEMORY)", "CublasError(CUBLAS_STATUS_ALLOC_FAILED)"]
        {
            let (indices, budget) = run_on_device(300, message);
            assert_eq!((indices.unwrap(), budget), (Vec::from_iter(0..10), 250));
        }
    }

    #[test]
    fn other_errors_and_a_window_that_never_fits_end_the_run() {
        assert!(matches!(run_on_device(300, "CUDA_ERROR_ILLEGAL_ADDRESS"), (Err(_), 16_384)));
        assert!(run_on_device(99, "CUDA_ERROR_OUT_OF_MEMORY").0.is_err());
    }
}
