//! Learns to predict an attribute's next change from what the receiver already has.

pub(crate) const FEATURES: usize = 6;
pub(crate) type Features = [f64; FEATURES];

const SAMPLES_PER_SOLUTION: u32 = 32;
/// What is left of the sums after each solution.
const MEMORY: f64 = 0.97;
/// Keeps the weights small while there is little evidence.
const RIDGE: f64 = 1.003;

/// Weighted least squares that forgets slowly. Unlike gradient steps, it does not care about the features' units.
#[derive(Clone, Default)]
pub(crate) struct Regression {
    weights: Features,
    products: [Features; FEATURES],
    targets: Features,
    samples: u32,
}

impl Regression {
    #[inline(always)]
    pub(crate) fn predict(&self, features: &Features) -> f64 {
        let (others, last_weight) = self.predict_without_last(features);
        others + last_weight * features[FEATURES - 1]
    }

    /// The last feature is the latest to be known, so a hurried caller gets its weight and adds it itself.
    #[inline(always)]
    pub(crate) fn predict_without_last(&self, features: &Features) -> (f64, f64) {
        let term = |at: usize| self.weights[at] * features[at];
        (term(0) + term(1) + term(2) + term(3) + term(4), self.weights[FEATURES - 1])
    }

    #[inline(always)]
    pub(crate) fn learn(&mut self, features: &Features, change: f64, weight: f64) {
        for ((products, target), feature) in self.products.iter_mut().zip(&mut self.targets).zip(features) {
            let weighted = feature * weight;
            *target += weighted * change;
            for (product, other) in products.iter_mut().zip(features) {
                *product += weighted * other;
            }
        }
        self.samples += 1;
        if self.samples == SAMPLES_PER_SOLUTION {
            self.solve();
        }
    }

    /// Two Gauss-Seidel sweeps from the last solution are enough, as the sums move slowly.
    #[inline(never)]
    fn solve(&mut self) {
        self.samples = 0;
        for feature in (0..FEATURES).chain(0..FEATURES) {
            let own = self.products[feature][feature];
            self.weights[feature] = 0.0;
            if own > 1e-200 {
                self.weights[feature] = (self.targets[feature] - self.predict(&self.products[feature])) / (own * RIDGE);
            }
        }
        for sum in self.products.as_flattened_mut().iter_mut().chain(&mut self.targets) {
            // Sums that only fade would end as subnormal numbers, which are slow.
            *sum = if sum.abs() < 1e-250 { 0.0 } else { *sum * MEMORY };
        }
        if !self.weights.iter().chain(self.products.as_flattened()).all(|number| number.is_finite()) {
            *self = Self::default();
        }
    }
}
