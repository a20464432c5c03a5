//! The measurements behind one entry, and its curves: one for the kind, and one for each operator that has its own.

use indexmap::IndexMap;

use super::curve::{Curve, Point, Terms};
use crate::log::Name;
use crate::summary::{median, quantile};

/// How many measurements the kind's curve counts as in an operator's own fit, and at how many points it is quoted.
const KIND_WEIGHT: f64 = 1.0;
const KIND_POINTS: usize = 8;
/// Operators of one kind are taken to differ by at least this much, in ln(time).
const LEAST_VARIETY: f64 = 0.1;
const USUAL_NOISE: f64 = 0.15;

/// A process and an operator's id in it.
pub(super) type Owner = [Name; 2];

/// The least and the most that was measured, by the name that a model file has for it.
pub(super) type Ranges = IndexMap<String, [f64; 2]>;

/// Where a fitted series goes in the model.
#[derive(Clone, Debug)]
pub(super) enum Target {
    /// Under this key of the system's operators.
    Entry(String),
    /// As the whole-run cost of this process.
    Whole(String),
}

pub(super) struct Sample {
    pub point: Point,
    pub owner: Option<Owner>,
    /// The instance that it was part of.
    pub instance: u64,
}

/// How much was measured, counting the rows that were not sampled too.
#[derive(Clone, Debug, Default)]
pub(super) struct Coverage {
    pub runs: u64,
    pub measured: Ranges,
}

pub(super) struct Series {
    pub system: Name,
    pub target: Target,
    pub terms: Box<dyn Terms>,
    pub samples: Vec<Sample>,
    pub coverage: Coverage,
    pub own_coverage: IndexMap<Owner, Coverage>,
}

pub(super) struct Curves {
    pub of_kind: Curve,
    pub own: IndexMap<Owner, Curve>,
}

impl Curves {
    pub fn time_ms(&self, sample: &Sample) -> f64 {
        sample.owner.and_then(|owner| self.own.get(&owner)).unwrap_or(&self.of_kind).time_ms(&sample.point.at)
    }
}

impl Series {
    /// Fits the given samples, which cross-validation chooses.
    pub fn fit(&self, samples: &[&Sample]) -> Curves {
        let mut groups: IndexMap<Option<Owner>, Vec<Point>> = IndexMap::new();
        samples.iter().for_each(|sample| groups.entry(sample.owner).or_default().push(sample.point.clone()));
        let fit = |points: &[Point]| Curve::fit(self.terms.candidates(points), points);
        let all: Vec<Point> = groups.values().flatten().cloned().collect();
        if groups.len() < 2 {
            return Curves { of_kind: fit(&all), own: IndexMap::new() };
        }

        // The kind's curve is that of a typical operator: each one's level is taken out, so that a slow operator
        // which happened to run on large inputs does not pass for a bend. Straight terms find the first levels.
        let mut of_kind = Curve::fit(self.terms.candidates(&all).into_iter().take(2).collect(), &all);
        let mut levels = Vec::new();
        for _ in 0..2 {
            levels = shrunk_levels(&of_kind, &groups);
            let level = |(points, level): (&Vec<Point>, &f64)| {
                points
                    .iter()
                    .map(|point| Point { time_ms: point.time_ms / level.exp(), ..point.clone() })
                    .collect::<Vec<_>>()
            };
            of_kind = fit(&groups.values().zip(&levels).flat_map(level).collect::<Vec<_>>());
        }

        let quoted = spread_out(all, &of_kind);
        let own = groups.into_iter().zip(levels).filter_map(|((owner, mut points), level)| {
            let owner = owner?;
            let candidates = of_kind.as_candidates().chain(self.terms.candidates(&points)).collect();
            let weight = KIND_WEIGHT / quoted.len() as f64;
            points.extend(quoted.iter().map(|it| Point {
                time_ms: it.time_ms * level.exp(),
                weight,
                at: it.at.clone(),
            }));
            Some((owner, Curve::fit(candidates, &points)))
        });
        let own = own.collect();
        Curves { of_kind, own }
    }
}

/// ln(measured / predicted), where both are above zero. It is bounded so that its exponential stays finite.
pub(super) fn residual(measured_ms: f64, predicted_ms: f64) -> Option<f64> {
    Some((measured_ms / predicted_ms).ln())
        .filter(|residual| residual.is_finite())
        .map(|residual| residual.clamp(-30.0, 30.0))
}

/// How far each operator lies above the typical one, in ln(time): less than it seems where it has few runs.
fn shrunk_levels(curve: &Curve, groups: &IndexMap<Option<Owner>, Vec<Point>>) -> Vec<f64> {
    let level =
        |points: &Vec<Point>| median(points.iter().filter_map(|it| residual(it.time_ms, curve.time_ms(&it.at))));
    let levels: Vec<f64> = groups.values().map(|points| level(points).unwrap_or(0.0)).collect();
    let typical = median(levels.iter().copied()).unwrap_or(0.0);
    let variety = quantile(levels.iter().map(|level| (level - typical).abs()), 0.68).unwrap_or(0.0).max(LEAST_VARIETY);
    let shrink = |(level, points): (f64, &Vec<Point>)| {
        // An operator far from all the others is its own evidence that operators differ.
        let signal = points.len() as f64 * variety.max((level - typical).abs()).powi(2);
        (level - typical) * signal / (signal + USUAL_NOISE.powi(2))
    };
    levels.into_iter().zip(groups.values()).map(shrink).collect()
}

/// The curve's own times at a few of the points, from the quickest to the slowest.
fn spread_out(mut points: Vec<Point>, curve: &Curve) -> Vec<Point> {
    points.iter_mut().for_each(|point| point.time_ms = curve.time_ms(&point.at));
    points.sort_by(|a, b| a.time_ms.total_cmp(&b.time_ms));
    (0..KIND_POINTS).map(|step| points[step * (points.len() - 1) / (KIND_POINTS - 1)].clone()).collect()
}
