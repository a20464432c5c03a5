//! One flat piece of the surface, with the regions that cross it.

use breakeven_engine::sweep::{Cells, NO_REGION};

use super::view::{CORNERS, TALL, View};
use crate::canvas::{Canvas, Colour, Point, Through};
use crate::chart::{Outlines, Ruler, map};
use crate::figures::regions::Regions;

/// Patches along each axis.
pub const PATCHES: usize = 36;
/// Cells along each side of a patch, so that borders are finer than the mesh.
const FINE: usize = 8;

pub struct Patch {
    /// Its middle, as shares of the axes.
    pub middle: (f64, f64),
    /// On the page, in the order of [`CORNERS`].
    corners: [Point; 4],
    heights: [f64; 4],
    cells: [u16; FINE * FINE],
}

/// How far through its patch the middle of a cell lies.
fn cell_middle(cell: usize) -> (f64, f64) {
    (((cell % FINE) as f64 + 0.5) / FINE as f64, ((cell / FINE) as f64 + 0.5) / FINE as f64)
}

impl Patch {
    /// The patch at a position counted row by row, if any plan can run in it.
    pub fn new(position: usize, regions: &Cells<u16>, costs: &Cells<f64>, height: &Ruler, view: &View) -> Option<Self> {
        let (i, j) = ((position % PATCHES) as f64, (position / PATCHES) as f64);
        let shares = |(x, y): (f64, f64)| ((i + x) / PATCHES as f64, (j + y) / PATCHES as f64);
        let cells: [u16; FINE * FINE] = std::array::from_fn(|cell| {
            let (x, y) = shares(cell_middle(cell));
            map::nearest(regions, x, y)
        });
        let (mut corners, mut heights) = ([(0.0, 0.0); 4], [0.0; 4]);
        for (at, corner) in CORNERS.into_iter().enumerate() {
            let (x, y) = shares(corner);
            let mut cost = map::between(costs, x, y);
            if cost.is_nan() {
                // A corner without a plan is as high as the nearest cell with one.
                let distance = |(x, y): (f64, f64)| (x - corner.0).abs() + (y - corner.1).abs();
                let planned = (0..cells.len()).filter(|&cell| cells[cell] != NO_REGION).map(cell_middle);
                let (x, y) = shares(planned.min_by(|&one, &other| distance(one).total_cmp(&distance(other)))?);
                cost = map::nearest(costs, x, y);
            }
            heights[at] = height.share(cost);
            corners[at] = view.point(x, y, heights[at]);
        }
        Some(Self { middle: shares((0.5, 0.5)), corners, heights, cells })
    }

    /// Where the point `x` and `y` of the way through it lies on the page.
    pub fn point(&self, x: f64, y: f64) -> Point {
        let [first, second, third, fourth] = self.corners;
        let mix =
            |one: Point, other: Point, part: f64| (one.0 + (other.0 - one.0) * part, one.1 + (other.1 - one.1) * part);
        mix(mix(first, second, x), mix(fourth, third, x), y)
    }

    /// Whether it covers a point of the page.
    pub fn covers(&self, (x, y): Point) -> bool {
        let crosses = |&side: &usize| {
            let (from, to) = (self.corners[side], self.corners[(side + 1) % 4]);
            (from.1 > y) != (to.1 > y) && x < from.0 + (to.0 - from.0) * (y - from.1) / (to.1 - from.1)
        };
        (0..4).filter(crosses).count() % 2 == 1
    }

    /// How dark it is under a light from above. Its underside, whose corners go the other way round, is darker.
    fn shade(&self) -> f64 {
        let ([first, second, third, fourth], corners) = (self.heights, self.corners);
        let slope = |rise: f64| rise / 2.0 * TALL * PATCHES as f64;
        let steepness = slope(second + third - first - fourth).hypot(slope(third + fourth - first - second));
        let diagonal = |from: usize| (corners[from + 2].0 - corners[from].0, corners[from + 2].1 - corners[from].1);
        let is_underside = diagonal(0).0 * diagonal(1).1 > diagonal(0).1 * diagonal(1).0;
        0.3 * (1.0 - 1.0 / steepness.hypot(1.0)) + if is_underside { 0.25 } else { 0.0 }
    }

    pub fn draw(&self, canvas: &mut Canvas, regions: &Regions) {
        let shade = self.shade();
        let colour = |region: u16| regions.colours[usize::from(region)].towards(Colour::DARK, shade);
        let mut present = self.cells.to_vec();
        present.sort_unstable();
        present.dedup();
        // The largest region lies under the others, which leaves no cracks between them.
        let is_whole = !present.contains(&NO_REGION);
        if is_whole {
            let (fill, outline) = (colour(present[0]), Through(&self.corners));
            writeln!(canvas, r#"<path d="{outline}z" fill="{fill}" stroke="{}"/>"#, fill.towards(Colour::DARK, 0.2));
        }
        if present.len() > 1 {
            let classes = self.cells.map(|region| present.partition_point(|&other| other < region) as u16);
            let mut outlines = Outlines::trace(&classes, FINE, present.len());
            let others = present.iter().enumerate().skip(usize::from(is_whole));
            for (class, &region) in others.filter(|(_, region)| **region != NO_REGION) {
                write!(canvas, r#"<path fill="{}" stroke="{0}" d=""#, colour(region));
                outlines.rings(class, true, |ring| {
                    let part = |half_cells: i32| f64::from(half_cells) / (2 * FINE) as f64;
                    let points: Vec<Point> = ring.iter().map(|&(x, y)| self.point(part(x), part(y))).collect();
                    write!(canvas, "{}z", Through(&points));
                });
                writeln!(canvas, r#""/>"#);
            }
            if is_whole {
                let mesh = Through(&self.corners);
                writeln!(canvas, r#"<path d="{mesh}z" fill="none" stroke="{}" stroke-opacity=".15"/>"#, Colour::DARK);
            }
        }
        let is_beyond = |mask: &Cells<u16>| map::nearest(mask, self.middle.0, self.middle.1) == 1;
        if is_whole && regions.grid.extrapolated.as_ref().is_some_and(is_beyond) {
            let lines = [[(0.0, 0.0), (1.0, 1.0)], [(0.5, 0.0), (1.0, 0.5)], [(0.0, 0.5), (0.5, 1.0)]];
            write!(canvas, r#"<path stroke="{}" d=""#, colour(present[0]).contrast());
            lines.iter().for_each(|line| write!(canvas, "{}", Through(&line.map(|(x, y)| self.point(x, y)))));
            writeln!(canvas, r#""/>"#);
        }
    }
}
