//! Non-negative coefficients under a robust loss on ln(measured / predicted), with only the terms that earn a place.
//!
//! The logarithm makes 10% count the same at one millisecond and at one hour, and too fast the same as too slow.

mod nnls;

use nalgebra::{DMatrix, DVector};

use self::nnls::Quadratic;
use crate::summary::median;

/// The noise assumed until the runs show their own.
const USUAL_NOISE: f64 = 0.1;
const LEAST_NOISE: f64 = 0.001;
/// Cauchy's loss at this many standard deviations keeps 95% efficiency under normal noise.
const CAUCHY_WIDTH: f64 = 2.4;
const DEVIATIONS_PER_MEDIAN: f64 = 1.4826;
const MOST_STEPS: usize = 25;

/// Times to explain, with each candidate term's values as a column.
#[derive(Clone)]
pub(super) struct Problem {
    pub values: DMatrix<f64>,
    /// All above zero.
    pub times: DVector<f64>,
    /// 1 for a measurement, less for a point that only stands for prior knowledge.
    pub weights: DVector<f64>,
}

#[derive(Clone, Copy)]
enum Loss {
    /// Convex in the residual, so it is safe from a poor start.
    Huber(f64),
    /// All but ignores a far outlier.
    Cauchy(f64),
}

impl Loss {
    fn of(self, residual: f64) -> f64 {
        match self {
            Self::Huber(width) if residual.abs() > width => width * (2.0 * residual.abs() - width),
            Self::Huber(_) => residual * residual,
            Self::Cauchy(width) => width * width * (residual / width).powi(2).ln_1p(),
        }
    }

    fn weight(self, residual: f64) -> f64 {
        match self {
            Self::Huber(width) => (width / residual.abs()).min(1.0),
            Self::Cauchy(width) => 1.0 / (1.0 + (residual / width).powi(2)),
        }
    }
}

impl Problem {
    /// A coefficient for each column. A column is used only if it gains its price, in units of the Bayesian
    /// information criterion; one of price 0 is always on offer.
    pub fn solve(&self, prices: &[f64]) -> DVector<f64> {
        let all: Vec<usize> = (0..prices.len()).collect();
        let relative = self.quadratic(&self.times, |_| (1.0, 1.0)).minimize(&all).0;
        let rich = self.refine(relative, Loss::Huber(USUAL_NOISE), 1e-2);
        let noise = self.noise(&rich);
        let loss = Loss::Cauchy(CAUCHY_WIDTH * noise);
        let rich = self.refine(rich, loss, 1e-2);

        let unit = noise * noise * self.weights.sum().ln().max(2.0);
        let prices: Vec<f64> = prices.iter().map(|price| price * unit).collect();
        let near = self.linearized(&rich, loss);
        let free = all.iter().copied().filter(|&column| prices[column] == 0.0).collect();
        let used = all.iter().copied().filter(|&column| prices[column] == 0.0 || rich[column] > 0.0).collect();
        let (grown, pruned) = (choose(&near, &prices, free), choose(&near, &prices, used));
        let chosen = if pruned.1 < grown.1 { pruned.0 } else { grown.0 };

        let lean = Self { values: self.values.select_columns(&chosen), ..self.clone() };
        let coefficients = lean.refine(near.minimize(&chosen).0.select_rows(&chosen), loss, 1e-4);
        DVector::from_fn(prices.len(), |column, _| {
            chosen.iter().position(|&it| it == column).map_or(0.0, |at| coefficients[at])
        })
    }

    fn predictions(&self, coefficients: &DVector<f64>) -> DVector<f64> {
        (&self.values * coefficients).zip_map(&self.times, |predicted, time| predicted.max(1e-9 * time))
    }

    fn residuals(&self, predictions: &DVector<f64>) -> DVector<f64> {
        self.times.zip_map(predictions, |time, predicted| (time / predicted).ln())
    }

    /// Least squares on prediction / `scales`, where `row` gives each row's weight and target.
    fn quadratic(&self, scales: &DVector<f64>, row: impl Fn(usize) -> (f64, f64)) -> Quadratic {
        let roots = DVector::from_fn(scales.len(), |at, _| (self.weights[at] * row(at).0).sqrt());
        let (mut design, factors) = (self.values.clone(), roots.component_div(scales));
        design.column_iter_mut().for_each(|mut column| column.component_mul_assign(&factors));
        Quadratic::new(design, &DVector::from_fn(scales.len(), |at, _| roots[at] * row(at).1))
    }

    /// The loss near the coefficients, as Gauss and Newton approximate it.
    fn linearized(&self, coefficients: &DVector<f64>, loss: Loss) -> Quadratic {
        let predictions = self.predictions(coefficients);
        let residuals = self.residuals(&predictions);
        self.quadratic(&predictions, |at| (loss.weight(residuals[at]), 1.0 + residuals[at]))
    }

    /// Steps downhill until a step gains less than `tolerance` of the loss.
    fn refine(&self, mut coefficients: DVector<f64>, loss: Loss, tolerance: f64) -> DVector<f64> {
        let total = |at: &DVector<f64>| self.residuals(&self.predictions(at)).map(|it| loss.of(it)).dot(&self.weights);
        let all: Vec<usize> = (0..coefficients.len()).collect();
        let mut current = total(&coefficients);
        for _ in 0..MOST_STEPS {
            let goal = self.linearized(&coefficients, loss).minimize(&all).0;
            let trials = [1.0, 0.5, 0.2, 0.05].into_iter().map(|step| coefficients.lerp(&goal, step));
            let Some((lower, next)) = trials.map(|trial| (total(&trial), trial)).find(|trial| trial.0 < current) else {
                break;
            };
            let is_settled = current - lower < tolerance * current;
            (current, coefficients) = (lower, next);
            if is_settled {
                break;
            }
        }
        coefficients
    }

    /// The standard deviation of the measurements about the fit.
    fn noise(&self, coefficients: &DVector<f64>) -> f64 {
        let residuals = self.residuals(&self.predictions(coefficients));
        let measured: Vec<f64> =
            residuals.iter().zip(&self.weights).filter(|it| *it.1 == 1.0).map(|it| it.0.abs()).collect();
        let runs = measured.len() as f64;
        let spare = (runs - coefficients.iter().filter(|&&coefficient| coefficient > 0.0).count() as f64).max(0.0);
        let squares = runs * (DEVIATIONS_PER_MEDIAN * median(measured).unwrap_or(0.0)).powi(2);
        // The assumption counts as two runs at first, and fades as real ones come in.
        let assumed = 2.0 / (1.0 + (spare / 4.0).powi(4));
        ((squares + assumed * USUAL_NOISE.powi(2)) / (spare + assumed)).sqrt().max(LEAST_NOISE)
    }
}

/// Adds or removes one column at a time while that lowers loss plus prices, and returns the columns with that sum.
fn choose(loss: &Quadratic, prices: &[f64], start: Vec<usize>) -> (Vec<usize>, f64) {
    let scored = |columns: Vec<usize>| {
        let score = loss.minimize(&columns).1 + columns.iter().map(|&column| prices[column]).sum::<f64>();
        (columns, score)
    };
    let mut best = scored(start);
    loop {
        let toggled = |column: usize| {
            let others = best.0.iter().copied().filter(|&other| other != column);
            scored(others.chain((!best.0.contains(&column)).then_some(column)).collect())
        };
        match (0..prices.len()).filter(|&column| prices[column] > 0.0).map(toggled).min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some(next) if next.1 < best.1 => best = next,
            _ => return best,
        }
    }
}
