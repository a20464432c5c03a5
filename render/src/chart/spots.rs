//! Where in a region its label goes: as deep inside as possible.

use breakeven_engine::sweep::{Cells, NO_REGION};

use crate::canvas::{Point, Rect};

/// Samples along each axis. They are about as far apart as a small letter is high.
const SIDE: usize = 64;

pub struct Spots {
    area: Rect,
    /// From the top left, as on the page.
    regions: Vec<u16>,
    /// The distance to another region, in fifths of a sample.
    depths: Vec<u16>,
}

impl Spots {
    /// Keeps clear of the `marks`.
    pub fn new(cells: &Cells<u16>, area: Rect, marks: &[Point]) -> Self {
        let cell = |sample: usize, count: usize| ((2 * sample + 1) * (count - 1) + SIDE) / (2 * SIDE);
        let columns: [usize; SIDE] = std::array::from_fn(|sample| cell(sample, cells.width));
        let rows = (0..SIDE).rev().map(|sample| cell(sample, super::map::height(cells)));
        let regions = rows.flat_map(|j| columns.map(|i| cells.at(i, j))).collect();
        let mut spots = Self { area, regions, depths: vec![5; SIDE * SIDE] };
        for &mark in marks {
            let (i, j) = spots.sample(mark);
            spots.regions[j * SIDE + i] = NO_REGION;
        }
        spots.measure_depths();
        spots
    }

    /// A chamfer distance transform: one pass down, and one back up.
    fn measure_depths(&mut self) {
        let inner = || (1..SIDE - 1).flat_map(|j| (1..SIDE - 1).map(move |i| j * SIDE + i));
        let steps = [(1, 5), (SIDE, 5), (SIDE - 1, 7), (SIDE + 1, 7)];
        let through = |spots: &Self, at: usize, other: usize, length: u16| {
            length + if spots.regions[other] == spots.regions[at] { spots.depths[other] } else { 0 }
        };
        inner().for_each(|at| {
            let depths = steps.map(|(step, length)| through(self, at, at - step, length));
            self.depths[at] = depths.into_iter().fold(u16::MAX, u16::min);
        });
        inner().rev().for_each(|at| {
            let depths = steps.map(|(step, length)| through(self, at, at + step, length));
            self.depths[at] = depths.into_iter().fold(self.depths[at], u16::min);
        });
    }

    fn sample(&self, (x, y): Point) -> (usize, usize) {
        let position = |share: f64| ((share * SIDE as f64) as usize).min(SIDE - 1);
        (position((x - self.area.left) / self.area.width), position((y - self.area.top) / self.area.height))
    }

    /// For each of the first `count` regions, the middle one of its deepest places, if it was sampled at all.
    pub fn deepest(&self, count: usize) -> Vec<Option<Point>> {
        let mut best: Vec<(u16, Vec<usize>)> = vec![(0, Vec::new()); count];
        for (at, (&region, &depth)) in self.regions.iter().zip(&self.depths).enumerate() {
            let Some((deepest, places)) = best.get_mut(usize::from(region)).filter(|best| depth >= best.0) else {
                continue;
            };
            if depth > *deepest {
                *deepest = depth;
                places.clear();
            }
            places.push(at);
        }
        let share = |position: usize| (position as f64 + 0.5) / SIDE as f64;
        let point = |&at: &usize| {
            (self.area.left + share(at % SIDE) * self.area.width, self.area.top + share(at / SIDE) * self.area.height)
        };
        let most_central = |places: &[usize]| {
            let mean = |along: fn(&usize) -> usize| places.iter().map(along).sum::<usize>() / places.len().max(1);
            let (i, j) = (mean(|at| at % SIDE), mean(|at| at / SIDE));
            places.iter().min_by_key(|&at| (at % SIDE).abs_diff(i) + (at / SIDE).abs_diff(j)).map(point)
        };
        best.iter().map(|(_, places)| most_central(places)).collect()
    }

    /// Whether the box lies wholly in the region.
    pub fn holds(&self, region: usize, room: Rect) -> bool {
        let (first, last) = (self.sample((room.left, room.top)), self.sample((room.right(), room.bottom())));
        let row = |j: usize| &self.regions[j * SIDE + first.0..=j * SIDE + last.0];
        let is_on_plot = room.left >= self.area.left && room.right() <= self.area.right();
        is_on_plot && (first.1..=last.1).flat_map(row).all(|&other| usize::from(other) == region)
    }
}
