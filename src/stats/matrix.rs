//! The little linear algebra that ratings need.

use std::ops::{Index, IndexMut};

/// A symmetric square matrix.
#[derive(Debug, Clone)]
pub struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

/// A positive definite matrix as its lower Cholesky factor, ready to solve equations.
pub struct Factored(Matrix);

impl Matrix {
    pub fn zero(size: usize) -> Self {
        Self { size, cells: vec![0.0; size * size] }
    }

    /// Adds `weight` times the outer product of a sparse vector with itself.
    pub fn add_outer(&mut self, weight: f64, vector: &[(usize, f64)]) {
        for &(row, a) in vector {
            for &(column, b) in vector {
                self[(row, column)] += weight * a * b;
            }
        }
    }

    /// The quadratic form `vector`ᵀ · self · `vector`.
    pub fn quadratic(&self, vector: &[f64]) -> f64 {
        self.cells.chunks(self.size).zip(vector).map(|(row, x)| x * dot(row, vector)).sum()
    }

    /// `None` if the matrix is singular, or so nearly that a solution would be noise.
    pub fn factor(mut self) -> Option<Factored> {
        for row in 0..self.size {
            for column in 0..=row {
                let cell = self[(row, column)];
                let rest = cell - dot(self.row_start(row, column), self.row_start(column, column));
                self[(row, column)] = if column < row {
                    rest / self[(column, column)]
                } else if rest > 1e-10 * cell {
                    rest.sqrt()
                } else {
                    return None;
                };
            }
        }
        Some(Factored(self))
    }

    fn row_start(&self, row: usize, length: usize) -> &[f64] {
        &self.cells[row * self.size..][..length]
    }
}

impl Factored {
    /// The natural logarithm of the matrix's determinant.
    pub fn log_determinant(&self) -> f64 {
        (0..self.0.size).map(|index| 2.0 * self.0[(index, index)].ln()).sum()
    }

    /// The `x` for which matrix · `x` = `vector`.
    pub fn solve(&self, vector: &[f64]) -> Vec<f64> {
        let lower = &self.0;
        let mut x = vector.to_vec();
        for row in 0..x.len() {
            x[row] = (x[row] - dot(lower.row_start(row, row), &x)) / lower[(row, row)];
        }
        for row in (0..x.len()).rev() {
            x[row] /= lower[(row, row)];
            let solved = x[row];
            for (x, factor) in x.iter_mut().zip(lower.row_start(row, row)) {
                *x -= factor * solved;
            }
        }
        x
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.size + column]
    }
}

/// The scalar product, over the shorter of the two.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    // Separate sums let the compiler use vector instructions; fitting ratings is mostly this loop.
    const LANES: usize = 8;
    let length = a.len().min(b.len());
    let [(a, a_rest), (b, b_rest)] = [a, b].map(|vector| vector[..length].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}
