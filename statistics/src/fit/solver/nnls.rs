//! Non-negative least squares on the normal equations, by Lawson and Hanson's active sets.

use nalgebra::{DMatrix, DVector};

/// Keeps the equations solvable when two terms are all but the same.
const RIDGE: f64 = 1e-11;

/// The loss |Ax − b|², up to a constant, with every column of A scaled to length 1.
pub(super) struct Quadratic {
    gram: DMatrix<f64>,
    moments: DVector<f64>,
    lengths: DVector<f64>,
}

impl Quadratic {
    pub fn new(mut design: DMatrix<f64>, targets: &DVector<f64>) -> Self {
        let normalize = |mut column: nalgebra::DVectorViewMut<f64>| {
            let length = column.norm().max(f64::MIN_POSITIVE);
            column /= length;
            length
        };
        let lengths = DVector::from_iterator(design.ncols(), design.column_iter_mut().map(normalize));
        let mut gram = design.transpose() * &design;
        gram.fill_diagonal(1.0 + RIDGE);
        Self { gram, moments: design.tr_mul(targets), lengths }
    }

    /// The best coefficients with only the `allowed` columns, and their loss.
    pub fn minimize(&self, allowed: &[usize]) -> (DVector<f64>, f64) {
        let mut solution = DVector::zeros(self.moments.len());
        let mut active: Vec<usize> = Vec::new();
        let tolerance = 1e-11 * self.moments.amax();
        for _ in 0..3 * allowed.len() {
            let pull = |column: usize| self.moments[column] - self.gram.column(column).dot(&solution);
            let idle = allowed.iter().filter(|column| !active.contains(column)).map(|&column| (column, pull(column)));
            let Some((entering, _)) = idle.filter(|it| it.1 > tolerance).max_by(|a, b| a.1.total_cmp(&b.1)) else {
                break;
            };
            active.push(entering);
            self.descend(&mut active, &mut solution);
            if !active.contains(&entering) {
                break;
            }
        }
        let loss = -self.moments.dot(&solution);
        (solution.component_div(&self.lengths), loss)
    }

    /// Moves towards the free optimum of the active columns, and releases each one that reaches zero on the way.
    fn descend(&self, active: &mut Vec<usize>, solution: &mut DVector<f64>) {
        while !active.is_empty() {
            let equations = DMatrix::from_fn(active.len(), active.len(), |a, b| self.gram[(active[a], active[b])]);
            let Some(factors) = equations.cholesky() else {
                active.pop().into_iter().for_each(|column| solution[column] = 0.0);
                continue;
            };
            let goal = factors.solve(&self.moments.select_rows(active.iter()));
            let reach = |at: usize| solution[active[at]] / (solution[active[at]] - goal[at]).max(f64::MIN_POSITIVE);
            let blocking =
                (0..active.len()).filter(|&at| goal[at] <= 0.0).min_by(|&a, &b| reach(a).total_cmp(&reach(b)));
            let step = blocking.map_or(1.0, reach);
            for (&column, goal) in active.iter().zip(&goal) {
                solution[column] = (solution[column] + step * (goal - solution[column])).max(0.0);
            }
            let Some(blocking) = blocking else { return };
            solution[active.remove(blocking)] = 0.0;
        }
    }
}
