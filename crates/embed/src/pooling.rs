//! Pooling: reducing many vectors to one, by their element-wise mean and maximum.

/// The running mean and maximum of some vectors.
#[derive(Clone, Default)]
pub(crate) struct Pool {
    count: usize,
    sum: Vec<f64>,
    max: Vec<f32>,
}

impl Pool {
    pub(crate) fn add(&mut self, vector: &[f32]) {
        self.count += 1;
        self.sum.resize(vector.len(), 0.0);
        self.max.resize(vector.len(), f32::NEG_INFINITY);
        for ((sum, max), &value) in self.sum.iter_mut().zip(&mut self.max).zip(vector) {
            *sum += f64::from(value);
            *max = max.max(value);
        }
    }

    /// The mean and the maximum, or `None` if no vector was added.
    pub(crate) fn mean_and_max(self) -> Option<(Vec<f32>, Vec<f32>)> {
        let mean = self.sum.iter().map(|sum| (sum / self.count as f64) as f32).collect();
        (self.count > 0).then_some((mean, self.max))
    }
}

/// Pools the vectors of a repository's files into one for the repository: their mean followed by
/// their element-wise maximum, L2-normalised. It has `2 * width` values, which are all zero if
/// there are no files.
///
/// Give the files in a fixed order, because rounding depends on it. A vector of another length is
/// cut, or padded with zeros, to `width`.
pub fn pool_repository<'a>(width: usize, files: impl IntoIterator<Item = &'a [f32]>) -> Vec<f32> {
    let mut pool = Pool::default();
    for file in files {
        if file.len() == width {
            pool.add(file);
        } else {
            let mut fitted = file.to_vec();
            fitted.resize(width, 0.0);
            pool.add(&fitted);
        }
    }
    let Some((mut state, max)) = pool.mean_and_max() else { return vec![0.0; 2 * width] };
    state.extend(max);
    let norm = state.iter().map(|&value| f64::from(value) * f64::from(value)).sum::<f64>().sqrt();
    if norm > 0.0 {
        state.iter_mut().for_each(|value| *value = (f64::from(*value) / norm) as f32);
    }
    state
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_is_its_mean_then_its_max_at_unit_length() {
        // The mean is (1, -4) and the maximum (2, -2), which together have length 5.
        let files: [&[f32]; 2] = [&[0.0, -2.0], &[2.0, -6.0]];
        assert_eq!(pool_repository(2, files), [0.2, -0.8, 0.4, -0.4]);
    }

    #[test]
    fn nothing_pools_to_zeros() {
        assert_eq!(pool_repository(2, []), [0.0; 4]);
        assert_eq!(pool_repository(2, [&[0.0, 0.0][..]]), [0.0; 4]);
    }

    #[test]
    fn vectors_of_another_length_are_fitted() {
        let ragged: [&[f32]; 2] = [&[1.0, 2.0, 3.0], &[4.0]];
        let fitted: [&[f32]; 2] = [&[1.0, 2.0], &[4.0, 0.0]];
        assert_eq!(pool_repository(2, ragged), pool_repository(2, fitted));
    }
}
