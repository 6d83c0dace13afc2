//! Element-wise and row-wise arithmetic for the CPU kernels.
//!
//! The loops have no branches or calls, so that the compiler turns them into SIMD instructions.
//! That is why `exp` and `erf` are approximated here, to within 1e-6, and not called from a
//! library.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

/// Compiles the block for each instruction set, and runs the best that this processor has.
macro_rules! vectorised {
    ($body:block) => {
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || $body,
        )
    };
}

pub(super) fn softmax(row: &mut [f32], scale: f32) {
    vectorised!({
        let max = reduce(row, f32::NEG_INFINITY, |value| value, larger);
        for value in row.iter_mut() {
            // Weights below e^-60 are too small to change a sum. The floor keeps them from becoming
            // subnormal numbers, which are slow to multiply.
            *value = exp(larger((*value - max) * scale, -60.0));
        }
        let share = sum(row, |value| value).recip();
        for value in row {
            *value *= share;
        }
    });
}

pub(super) fn layer_norm(rows: &mut [f32], weight: &[f32], bias: &[f32], epsilon: f32) {
    vectorised!({
        let width = weight.len() as f32;
        for row in rows.chunks_exact_mut(weight.len()) {
            let mean = sum(row, |value| value) / width;
            let variance = sum(row, |value| (value - mean) * (value - mean)) / width;
            let scale = (variance + epsilon).sqrt().recip();
            for ((value, weight), bias) in row.iter_mut().zip(weight).zip(bias) {
                *value = (*value - mean) * scale * weight + bias;
            }
        }
    });
}

pub(super) fn rms_norm(rows: &mut [f32], weight: &[f32], epsilon: f32) {
    vectorised!({
        for row in rows.chunks_exact_mut(weight.len()) {
            let mean_square = sum(row, |value| value * value) / weight.len() as f32;
            let scale = (mean_square + epsilon).sqrt().recip();
            for (value, weight) in row.iter_mut().zip(weight) {
                *value = *value * scale * weight;
            }
        }
    });
}

pub(super) fn gelu(values: &mut [f32]) {
    vectorised!({
        for value in values {
            *value *= 0.5 + 0.5 * erf(*value * FRAC_1_SQRT_2);
        }
    });
}

pub(super) fn swiglu(gate: &mut [f32], up: &[f32]) {
    vectorised!({
        for (gate, up) in gate.iter_mut().zip(up) {
            *gate = *gate / (1.0 + exp(-*gate)) * up;
        }
    });
}

/// The larger of two values. Unlike `f32::max`, it compiles to one instruction, and it keeps a NaN
/// in `value`.
#[inline(always)]
fn larger(value: f32, bound: f32) -> f32 {
    if value < bound { bound } else { value }
}

#[inline(always)]
fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    reduce(values, 0.0, term, |total, term| total + term)
}

/// Maps `values` through `term` and folds them with `combine`. It always uses 16 accumulators, so
/// that rounding is the same with every instruction set.
#[inline(always)]
fn reduce(
    values: &[f32],
    identity: f32,
    term: impl Fn(f32) -> f32,
    combine: impl Fn(f32, f32) -> f32,
) -> f32 {
    const LANES: usize = 16;
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [identity; LANES];
    for chunk in chunks {
        for (lane, &value) in lanes.iter_mut().zip(chunk) {
            *lane = combine(*lane, term(value));
        }
    }
    // Hide the accumulators from the optimiser. Otherwise it arranges the loop above to suit the
    // scalar fold below, which makes the loop slower.
    let lanes = std::hint::black_box(lanes);
    lanes.into_iter().chain(rest.iter().map(|&value| term(value))).fold(identity, combine)
}

/// `e^x` as `2^n * e^r`, with `r` small enough for a short Taylor series. Saturates at `e^±87`.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this constant rounds a float to an integer, and leaves that integer in the float's low
    // bits.
    const ROUND: f32 = (3 << 22) as f32;
    // ln 2 is split in two for accuracy: the first part has so few bits that its product with `n`
    // is exact.
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - LN_2_HIGH as f64) as f32;
    let x = x.clamp(-87.0, 87.0);
    let rounded = x * LOG2_E + ROUND;
    let n = rounded - ROUND;
    let r = x - n * LN_2_HIGH - n * LN_2_LOW;
    let tail = 1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0)));
    let series = 1.0 + r * (1.0 + r * (0.5 + r * tail));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// The error function, by formula 7.1.26 of Abramowitz and Stegun.
#[inline(always)]
fn erf(x: f32) -> f32 {
    let t = (1.0 + 0.327_591_1 * x.abs()).recip();
    let tail = 1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4);
    let series = t * (0.254_829_6 + t * (-0.284_496_72 + t * tail));
    // The floor of -60 avoids slow subnormal numbers. The result is already exactly 1 there.
    (1.0 - series * exp(larger(-x * x, -60.0))).copysign(x)
}

#[cfg(test)]
mod tests {
    use candle_core::cpu::erf::erf_f64;

    use super::*;

    #[test]
    fn the_approximations_are_as_good_as_single_precision() {
        for x in (-8700..=8700).map(|step| step as f32 / 100.0) {
            assert!((f64::from(exp(x)) / f64::from(x).exp() - 1.0).abs() < 1e-6, "exp({x})");
            assert!((f64::from(erf(x)) - erf_f64(x.into())).abs() < 1e-6, "erf({x})");
        }
    }

    #[test]
    fn softmax_survives_scores_that_would_overflow() {
        let mut row = [1e30, -1e30, 1e30];
        softmax(&mut row, 1.0);
        assert_eq!([row[0], row[2]], [0.5, 0.5]);
        assert!(row[1] < 1e-20);
    }
}
