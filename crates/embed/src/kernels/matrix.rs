//! A safe wrapper around the gemm crate, for single-threaded matrix products over slices.

/// A matrix that borrows its values from a slice. Every element lies within that slice, which the
/// unsafe code in [`add_product`] relies on.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a> {
    values: &'a [f32],
    rows: usize,
    columns: usize,
    row_stride: usize,
    column_stride: usize,
}

impl<'a> Matrix<'a> {
    /// A matrix whose rows start `row_stride` values apart. Panics if it does not fit in `values`.
    pub(super) fn new(values: &'a [f32], rows: usize, columns: usize, row_stride: usize) -> Self {
        assert!(fits(values, rows, columns, row_stride), "a matrix must lie within its slice");
        Self { values, rows, columns, row_stride, column_stride: 1 }
    }

    pub(super) fn transposed(self) -> Self {
        Self {
            values: self.values,
            rows: self.columns,
            columns: self.rows,
            row_stride: self.column_stride,
            column_stride: self.row_stride,
        }
    }
}

/// Whether the rows lie within `values` without overlapping.
fn fits(values: &[f32], rows: usize, columns: usize, row_stride: usize) -> bool {
    let end = rows.saturating_sub(1).saturating_mul(row_stride).saturating_add(columns);
    columns <= row_stride && end <= values.len()
}

/// `output += left * right`, where the rows of `output` start `row_stride` values apart.
#[allow(unsafe_code, reason = "gemm takes only pointers, and candle's wrapper always uses threads")]
pub(super) fn add_product(output: &mut [f32], row_stride: usize, left: Matrix, right: Matrix) {
    assert!(left.columns == right.rows && fits(output, left.rows, right.columns, row_stride));
    // SAFETY: `Matrix::new` and the assertion above keep all three matrices within their slices.
    // `output` is borrowed exclusively, and its rows do not overlap.
    unsafe {
        gemm::gemm(
            left.rows,
            right.columns,
            left.columns,
            output.as_mut_ptr(),
            1,
            row_stride as isize,
            true,
            left.values.as_ptr(),
            left.column_stride as isize,
            left.row_stride as isize,
            right.values.as_ptr(),
            right.column_stride as isize,
            right.row_stride as isize,
            1.0,
            1.0,
            false,
            false,
            false,
            gemm::Parallelism::None,
        );
    }
}
