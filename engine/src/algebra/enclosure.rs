//! Proven bounds on functions over a tile of the two free parameters.
//!
//! A function is enclosed by a bilinear one and a radius. Comparing two costs at the four corners then says something
//! about the whole tile, islands included, and the radius shrinks with the square of the tile's size.

use std::f64::consts::LOG2_E;

use super::corners::{Corners, greater, lesser, zip};
use super::{Algebra, Curve, Function, FunctionId, Quantity, WALL};

/// From and to along x, then along y.
pub(crate) type Tile = [[f64; 2]; 2];

#[inline(always)]
fn span([a, b, c, d]: Corners) -> [f64; 2] {
    [lesser(lesser(a, b), lesser(c, d)), greater(greater(a, b), greater(c, d))]
}

#[inline(always)]
fn product_span(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    span([a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]])
}

/// Within the tile, a function lies in `range`, and within `radius` of the interpolation of `corners`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Enclosure {
    pub corners: Corners,
    /// Infinite if nothing is known, as for a wall that crosses the tile.
    pub radius: f64,
    pub range: [f64; 2],
}

impl Enclosure {
    const UNKNOWN: Self = Self { corners: [0.0; 4], radius: f64::INFINITY, range: [f64::NEG_INFINITY, f64::INFINITY] };

    fn between([low, high]: [f64; 2]) -> Self {
        Self { corners: [low + (high - low) / 2.0; 4], radius: (high - low) / 2.0, range: [low, high] }
    }

    /// `corners` plus a remainder in the given range.
    #[inline(always)]
    fn around(corners: Corners, [low, high]: [f64; 2], range: [f64; 2]) -> Self {
        let (corners, radius) = (corners.map(|corner| corner + (low + high) / 2.0), (high - low) / 2.0);
        if (corners.iter().sum::<f64>() + radius).abs() < 1e180 {
            Self { corners, radius, range }
        } else {
            Self::UNKNOWN
        }
    }

    pub fn is_known(&self) -> bool {
        self.radius.is_finite()
    }

    #[inline(always)]
    pub fn scaled(self, by: f64) -> Self {
        let [a, b] = self.range.map(|bound| bound * by);
        Self {
            corners: self.corners.map(|corner| corner * by),
            radius: self.radius * by.abs(),
            range: [lesser(a, b), greater(a, b)],
        }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let radius = self.radius + other.radius;
        let corners = zip(self.corners, other.corners, |a, b| a + b);
        let ([low, high], bounds) = (span(corners), [self.range[0] + other.range[0], self.range[1] + other.range[1]]);
        Self::around(corners, [-radius, radius], [greater(bounds[0], low - radius), lesser(bounds[1], high + radius)])
    }

    /// A product of two bilinear functions leaves their interpolation by u(1 − u) times their slopes along x, and
    /// likewise along y.
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        let (a, b) = (self.corners, other.corners);
        let along_x = product_span([a[1] - a[0], a[3] - a[2]], [b[1] - b[0], b[3] - b[2]]);
        let (left, right) = ((a[2] - a[0]) * (b[2] - b[0]), (a[3] - a[1]) * (b[3] - b[1]));
        let sag = greater(along_x[1], 0.0) + greater(greater(left, right), 0.0);
        let bulge = lesser(along_x[0], 0.0) + lesser(lesser(left, right), 0.0);
        let size = |corners: Corners| span(corners.map(f64::abs))[1];
        let carried = size(a) * other.radius + size(b) * self.radius + self.radius * other.radius;
        Self::around(
            zip(a, b, |a, b| a * b),
            [-sag / 4.0 - carried, -bulge / 4.0 + carried],
            product_span(self.range, other.range),
        )
    }

    fn max(self, other: Self) -> Self {
        let lead = self.plus(other.scaled(-1.0));
        let range = [greater(self.range[0], other.range[0]), greater(self.range[1], other.range[1])];
        match lead.range {
            _ if !lead.is_known() => Self::UNKNOWN,
            [low, _] if low >= 0.0 => self,
            [_, high] if high <= 0.0 => other,
            _ => Self { range, ..other.plus(lead.apply(Curve::Positive)) },
        }
    }

    /// A convex or concave curve lies between its chord and a parallel to it.
    #[inline(always)]
    fn apply(self, curve: Curve) -> Self {
        let [low, high] = self.range;
        let width = high - low;
        match curve {
            _ if !self.is_known() => return Self::UNKNOWN,
            Curve::Wall if high <= 0.0 => return Self::between([0.0; 2]),
            Curve::Wall if low > 0.0 => return Self::between([WALL; 2]),
            Curve::Wall => return Self::UNKNOWN,
            Curve::Reciprocal if low <= 0.0 && high >= 0.0 => return Self::UNKNOWN,
            Curve::Positive if low >= 0.0 => return self,
            _ => {}
        }
        let (first, last) = (curve.value(low), curve.value(high));
        let range = [lesser(first, last), greater(first, last)];
        // Below 0 the other curves are flat, which makes a kink.
        if width <= 0.0 || (low < 0.0 && matches!(curve, Curve::Sqrt | Curve::Log | Curve::NLogN)) {
            return Self::around([first; 4], [0.0, range[1] - range[0]], range);
        }
        let slope = (last - first) / width;
        let most_bent = match curve {
            Curve::Sqrt => 0.25 / (low * first),
            Curve::Log => LOG2_E / ((1.0 + low) * (1.0 + low)),
            Curve::NLogN => LOG2_E * (2.0 + low) / ((1.0 + low) * (1.0 + low)),
            Curve::Reciprocal => 2.0 / lesser(low.abs(), high.abs()).powi(3),
            Curve::Exp => last,
            Curve::Positive | Curve::Wall => f64::INFINITY,
        };
        let gap = match curve {
            Curve::Positive => -low * slope,
            _ if low > 0.0 && width < 0.4 * low => most_bent * width * width / 8.0,
            // Nowhere is it further from its chord than twice as far as in the middle.
            _ => lesser(
                2.0 * (curve.value(low + width / 2.0) - (first + last) / 2.0).abs(),
                most_bent * width * width / 8.0,
            ),
        };
        let is_concave = matches!(curve, Curve::Sqrt | Curve::Log) || (curve == Curve::Reciprocal && high < 0.0);
        let carried = slope.abs() * self.radius + if gap > 0.0 { 4.0 * f64::EPSILON * range[1].abs() } else { 0.0 };
        let remainder = if is_concave { [-carried, gap + carried] } else { [-gap - carried, carried] };
        Self::around(self.corners.map(|corner| first + slope * (corner - low)), remainder, range)
    }
}

impl Algebra {
    /// Encloses the `wanted` functions, which are sorted and include their own arguments, at their ids in `all`.
    #[inline(always)]
    pub fn enclose(&self, wanted: &[FunctionId], [x, y]: Tile, all: &mut [Enclosure]) {
        for &id in wanted {
            let of = |quantity: Quantity| all[quantity.function as usize].scaled(quantity.factor);
            all[id as usize] = match self.function(id) {
                Function::One => Enclosure::between([1.0; 2]),
                Function::Free(0) => Enclosure { corners: [x[0], x[1], x[0], x[1]], radius: 0.0, range: x },
                Function::Free(_) => Enclosure { corners: [y[0], y[0], y[1], y[1]], radius: 0.0, range: y },
                Function::Product(a, b) => all[a as usize].times(all[b as usize]),
                Function::Sum(a, b) => of(a).plus(of(b)),
                Function::Max(a, b) => of(a).max(of(b)),
                Function::Min(a, b) => of(a.scaled(-1.0)).max(of(b.scaled(-1.0))).scaled(-1.0),
                Function::Apply(curve, a) => of(a).apply(curve),
            };
        }
    }

    /// Encloses every function.
    pub fn enclose_all(&self, tile: Tile) -> Vec<Enclosure> {
        let mut all = vec![Enclosure::default(); self.len()];
        self.enclose(&Vec::from_iter(0..self.len() as FunctionId), tile, &mut all);
        all
    }

    /// The functions that `terms` are made of, sorted. `among` is sorted and has them all; `marks` is left cleared.
    #[inline(always)]
    pub fn needed(&self, terms: &[Quantity], among: &[FunctionId], marks: &mut [bool]) -> Vec<FunctionId> {
        terms.iter().for_each(|term| marks[term.function as usize] = true);
        let mut needed = Vec::with_capacity(among.len());
        for &id in among.iter().rev() {
            if marks[id as usize] {
                self.function(id).arguments().into_iter().for_each(|argument| marks[argument as usize] = true);
                marks[id as usize] = false;
                needed.push(id);
            }
        }
        needed.reverse();
        needed
    }

    /// The same, from nothing.
    pub fn all_needed(&self, terms: &[Quantity]) -> Vec<FunctionId> {
        self.needed(terms, &Vec::from_iter(0..self.len() as FunctionId), &mut vec![false; self.len()])
    }
}
