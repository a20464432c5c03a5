//! A cost as a sum of coefficient × term, and how one is fitted to samples.

mod operator_terms;
mod whole_terms;

use breakeven_engine::model::Term;
use breakeven_engine::process::Expression;
use indexmap::IndexMap;
use nalgebra::{DMatrix, DVector};

pub(super) use self::operator_terms::OperatorTerms;
pub(super) use self::whole_terms::WholeTerms;
use super::solver::Problem;
use crate::summary::{range, rounded};

/// What a term must gain to be used. Terms that grow faster than the rows cost more: if chance picks one, it ruins
/// every prediction far beyond the data.
const FREE: f64 = 0.0;
const PLAIN: f64 = 1.0;
const STEEP: f64 = 4.0;
/// Values whose ratio varies by less than this cannot be told apart.
const ALIKE: f64 = 1.05;
/// The distinct points that it takes to weigh further sizes, and to see a curve.
const POINTS_FOR_SIZES: usize = 3;
const POINTS_FOR_CURVES: usize = 7;
const MOST_BENDS: usize = 7;

/// One time to explain.
#[derive(Clone, Debug)]
pub(super) struct Point {
    /// The engine's sizes of an operator, or the parameters of a whole run.
    pub at: Vec<f64>,
    pub time_ms: f64,
    pub weight: f64,
}

/// A term of an operator's entry, or a formula of a whole run's.
#[derive(Clone, Debug)]
pub(super) enum Part {
    Term(Term),
    Formula(String, Expression),
}

impl Part {
    fn value(&self, at: &[f64]) -> f64 {
        match self {
            Self::Term(term) if *term == Term::fixed() => 1.0,
            Self::Term(term) => at.try_into().map_or(0.0, |sizes| term.value(sizes)),
            Self::Formula(_, expression) => {
                Some(expression.value(at)).filter(|it| (0.0..1e100).contains(it)).unwrap_or(0.0)
            }
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Term(term) => term.to_string(),
            Self::Formula(text, _) => text.clone(),
        }
    }
}

/// Terms that share one coefficient, if the fit uses them.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    parts: Vec<Part>,
    price: f64,
}

impl Candidate {
    pub fn free(term: Term) -> Self {
        Self { parts: vec![Part::Term(term)], price: FREE }
    }

    fn value(&self, at: &[f64]) -> f64 {
        self.parts.iter().map(|part| part.value(at)).sum()
    }

    fn values(&self, points: &[Point]) -> Vec<f64> {
        points.iter().map(|point| self.value(&point.at)).collect()
    }
}

/// Proposes the terms for a set of points, the most plausible first.
pub(super) trait Terms: Send + Sync {
    fn candidates(&self, points: &[Point]) -> Vec<Candidate>;
}

/// A fitted cost.
#[derive(Clone, Debug, Default)]
pub(super) struct Curve(Vec<(Candidate, f64)>);

impl Curve {
    /// Of two candidates that the points cannot tell apart, the earlier one is used.
    pub fn fit(candidates: Vec<Candidate>, points: &[Point]) -> Self {
        // A clock that shows 0 has rounded down something shorter than its tick.
        let Some([tick, _]) = range(points.iter().map(|point| point.time_ms).filter(|&time| time > 0.0)) else {
            return Self::default();
        };
        let mut kept: Vec<(Candidate, Vec<f64>)> = Vec::new();
        for candidate in candidates {
            let values = candidate.values(points);
            if values.iter().any(|&value| value > 0.0) && !kept.iter().any(|(_, other)| proportional(&values, other)) {
                kept.push((candidate, values));
            }
        }
        if kept.is_empty() {
            return Self::default();
        }
        let column = |value: &dyn Fn(&Point) -> f64| DVector::from_iterator(points.len(), points.iter().map(value));
        let problem = Problem {
            values: DMatrix::from_fn(points.len(), kept.len(), |row, column| kept[column].1[row]),
            times: column(&|point| point.time_ms.max(tick.min(1.0) / 2.0).max(1e-12)),
            weights: column(&|point| point.weight),
        };
        let coefficients = problem.solve(&kept.iter().map(|(candidate, _)| candidate.price).collect::<Vec<_>>());
        let shares = |values: &[f64], coefficient: f64| {
            values.iter().zip(&problem.times).any(|(value, time)| coefficient * value > 1e-5 * time)
        };
        let used =
            kept.into_iter().zip(&coefficients).filter(|((_, values), it)| it.is_finite() && shares(values, **it));
        Self(used.map(|((candidate, _), &coefficient)| (candidate, coefficient)).collect())
    }

    pub fn time_ms(&self, at: &[f64]) -> f64 {
        self.0.iter().map(|(candidate, coefficient)| coefficient * candidate.value(at)).sum()
    }

    /// Its terms, on offer to a fit that starts from this one.
    pub fn as_candidates(&self) -> impl Iterator<Item = Candidate> {
        self.0.iter().map(|(candidate, _)| Candidate { price: FREE, ..candidate.clone() })
    }

    /// The coefficients by term, as a model file has them.
    pub fn coefficients(&self) -> IndexMap<String, f64> {
        let mut sums = IndexMap::from([("fixed".to_owned(), 0.0)]);
        for (candidate, coefficient) in &self.0 {
            candidate.parts.iter().for_each(|part| *sums.entry(part.name()).or_default() += coefficient);
        }
        let is_alone = sums.len() == 1;
        sums.into_iter().filter(|(_, sum)| *sum > 0.0 || is_alone).map(|(name, sum)| (name, rounded(sum, 5))).collect()
    }
}

fn proportional(one: &[f64], other: &[f64]) -> bool {
    let (mut least, mut most) = (f64::INFINITY, 0.0f64);
    one.iter().zip(other).filter(|(a, b)| **a > 0.0 || **b > 0.0).all(|(a, b)| {
        (least, most) = (least.min(a / b), most.max(a / b));
        most < ALIKE * least
    }) && most > 0.0
}

/// How many of the points differ, counted as far as it matters.
pub(super) fn distinct<'a>(points: impl IntoIterator<Item = &'a Point>) -> usize {
    let mut found: Vec<&Point> = Vec::new();
    for point in points {
        let is_same =
            |other: &&Point| point.at.iter().zip(&other.at).all(|(a, b)| (a - b).abs() <= (ALIKE - 1.0) * a.abs());
        if found.len() < POINTS_FOR_CURVES && !found.iter().any(is_same) {
            found.push(point);
        }
    }
    found.len()
}

/// The sizes above which the cost may turn steeper, as when a cache is full or a sort spills.
fn bends(mut sizes: Vec<f64>) -> Vec<f64> {
    sizes.sort_by(f64::total_cmp);
    let mut levels = sizes.clone();
    levels.dedup_by(|later, earlier| *later <= ALIKE * *earlier);
    if levels.len() < POINTS_FOR_CURVES {
        // With few sizes, straight lines join those that lie well apart.
        return levels
            .windows(2)
            .filter(|pair| pair[0] >= 1.0 && pair[1] >= 1.9 * pair[0])
            .map(|pair| rounded(pair[0], 3))
            .collect();
    }
    // A bend needs several runs well above it, or it would follow one outlier.
    let (lowest, highest) = (sizes[2], sizes[sizes.len() - 3] / 1.4);
    let grid = (1..30).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| rounded(digit * 10f64.powi(power), 1)));
    let inside: Vec<f64> = grid.filter(|size| (lowest..=highest).contains(size)).collect();
    inside[inside.len().saturating_sub(MOST_BENDS)..].to_vec()
}
