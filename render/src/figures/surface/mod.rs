//! The best cost as a surface, coloured by the winning region.

mod view;

use breakeven_engine::sweep::{Cells, Grid, NO_REGION};

use self::view::{CORNERS, TALL, View};
use super::regions::Regions;
use super::words::{Subject, percent};
use crate::canvas::{Canvas, Colour, Point, Rect, Through};
use crate::chart::{Outlines, Ruler, legend, map};

/// Flat patches along each axis.
const PATCHES: usize = 36;
/// Cells along each side of a patch, so that borders are finer than the mesh.
const FINE: usize = 7;
const DEFAULT_ELEVATION: f64 = 28.0;
/// The views to choose from, each with another corner in front.
const AZIMUTHS: [f64; 4] = [38.0, -38.0, 142.0, -142.0];

/// Where to look from, in degrees.
#[derive(Clone, Copy, Default)]
pub struct Angles {
    pub azimuth: Option<f64>,
    pub elevation: Option<f64>,
}

struct Surface<'a> {
    regions: Regions<'a>,
    costs: &'a Cells<f64>,
    ruler: &'a Ruler,
    view: View,
}

/// The share of an axis that lies `part` of the way through a patch.
fn along(patch: usize, part: f64) -> f64 {
    (patch as f64 + part) / PATCHES as f64
}

pub fn draw(canvas: &mut Canvas, subject: &Subject, grid: &Grid, costs: &Cells<f64>, angles: Angles) {
    let mut note = format!("{}Height is the {}, and colour is what wins.", subject.slice(grid), subject.cost());
    if let Some(beyond) = grid.extrapolated.as_ref().map(super::regions::share).filter(|&share| share > 0.0) {
        note += &format!(" Beyond the measured data, in {} of the cells, the surface has no mesh.", percent(beyond));
    }
    canvas.heading(&subject.title(&format!("the {} of the best plan", subject.cost())), &note);
    let regions = Regions::new(canvas, grid);
    let room = legend::beside(canvas, &regions.legend(canvas));
    let inner = Rect::new(room.left + 78.0, room.top + 6.0, room.width - 78.0 - 44.0, room.height - 6.0 - 40.0);
    let height = Ruler::holding(subject.cost(), subject.quantity(), costs.values.iter().copied());

    // With the cheapest corner in front, the surface rises away from the viewer and hides the least of itself.
    let seen_from = |azimuth: f64| View::new(azimuth, angles.elevation.unwrap_or(DEFAULT_ELEVATION), inner);
    let in_front = |view: &View| {
        let (x, y) = CORNERS[view.front()];
        map::between(costs, 0.1 + 0.8 * x, 0.1 + 0.8 * y).min(f64::MAX)
    };
    let lowest = || AZIMUTHS.map(seen_from).into_iter().min_by(|one, other| in_front(one).total_cmp(&in_front(other)));
    let view = angles.azimuth.map(seen_from).or_else(lowest).unwrap_or_else(|| seen_from(AZIMUTHS[0]));

    let (font, mut edges) = (canvas.font(12.0), view.edges().into_iter());
    let rulers = [Ruler::of(&grid.x), Ruler::of(&grid.y), height].map(|ruler| {
        let [start, end] = edges.next().unwrap_or_default();
        ruler.with_ticks(8, |gap, one, other| {
            let wide = (font.width(one) + font.width(other)) / 2.0 + 10.0;
            gap * (end.0 - start.0).abs() >= wide || gap * (end.1 - start.1).abs() >= 22.0
        })
    });
    view.walls(canvas, &rulers);
    let mut patches: Vec<(f64, usize, usize)> = (0..PATCHES * PATCHES)
        .map(|patch| (patch % PATCHES, patch / PATCHES))
        .map(|(i, j)| (view.nearness(along(i, 0.5), along(j, 0.5)), i, j))
        .collect();
    patches.sort_by(|one, other| one.0.total_cmp(&other.0));
    let surface = Surface { regions, costs, ruler: &rulers[2], view };
    writeln!(canvas, r#"<g fill-rule="evenodd" stroke-width=".5">"#);
    patches.into_iter().for_each(|(_, i, j)| surface.patch(canvas, i, j));
    writeln!(canvas, "</g>");
    surface.view.axes(canvas, &rulers, room);
}

impl Surface<'_> {
    /// The heights of a patch's corners. One without a plan takes that of a cell of the patch that has one.
    fn heights(&self, i: usize, j: usize, cells: &[u16]) -> Option<[f64; 4]> {
        let cell = cells.iter().position(|&region| region != NO_REGION)?;
        let inside = map::nearest(self.costs, along(i, middle(cell % FINE)), along(j, middle(cell / FINE)));
        Some(CORNERS.map(|(x, y)| {
            let cost = map::between(self.costs, along(i, x), along(j, y));
            self.ruler.share(if cost.is_nan() { inside } else { cost })
        }))
    }

    fn patch(&self, canvas: &mut Canvas, i: usize, j: usize) {
        let grid = self.regions.grid;
        let region =
            |cell: usize| map::nearest(&grid.cells, along(i, middle(cell % FINE)), along(j, middle(cell / FINE)));
        let cells: [u16; FINE * FINE] = std::array::from_fn(region);
        let Some(heights) = self.heights(i, j, &cells) else { return };
        let corners =
            [0, 1, 2, 3].map(|at| self.view.point(along(i, CORNERS[at].0), along(j, CORNERS[at].1), heights[at]));
        let shade = shade(heights, corners);
        let colour = |region: u16| self.regions.colours[usize::from(region)].towards(Colour::DARK, shade);

        let mut present = cells.to_vec();
        present.sort_unstable();
        present.dedup();
        // The largest region lies under the others, which leaves no cracks between them.
        let is_whole = !present.contains(&NO_REGION);
        if is_whole {
            let fill = colour(present[0]);
            let is_beyond =
                grid.extrapolated.as_ref().is_some_and(|mask| map::nearest(mask, along(i, 0.5), along(j, 0.5)) == 1);
            let mesh = if is_beyond { fill } else { fill.towards(Colour::DARK, 0.22) };
            writeln!(canvas, r#"<path d="{}z" fill="{fill}" stroke="{mesh}"/>"#, Through(&corners));
        }
        if present.len() == 1 {
            return;
        }
        let local = cells.map(|region| present.partition_point(|&other| other < region) as u16);
        let mut outlines = Outlines::trace(&local, FINE, present.len());
        for (class, &region) in
            present.iter().enumerate().skip(usize::from(is_whole)).filter(|(_, region)| **region != NO_REGION)
        {
            write!(canvas, r#"<path fill="{}" stroke="{0}" d=""#, colour(region));
            outlines.rings(class, true, |ring| {
                let part = |half_cells: i32| f64::from(half_cells) / (2 * FINE) as f64;
                let points: Vec<Point> = ring.iter().map(|&(x, y)| within(corners, part(x), part(y))).collect();
                write!(canvas, "{}z", Through(&points));
            });
            writeln!(canvas, r#""/>"#);
        }
    }
}

/// How far through its patch the middle of a cell lies.
fn middle(cell: usize) -> f64 {
    (cell as f64 + 0.5) / FINE as f64
}

/// The point of a patch that lies `x` and `y` of the way through it.
fn within([first, second, third, fourth]: [Point; 4], x: f64, y: f64) -> Point {
    let mix =
        |one: Point, other: Point, part: f64| (one.0 + (other.0 - one.0) * part, one.1 + (other.1 - one.1) * part);
    mix(mix(first, second, x), mix(fourth, third, x), y)
}

/// How dark a patch is under a light from above. Its underside, which is drawn the other way round, is darker.
fn shade([first, second, third, fourth]: [f64; 4], corners: [Point; 4]) -> f64 {
    let slope = |rise: f64| rise / 2.0 * TALL * PATCHES as f64;
    let steepness = slope(second + third - first - fourth).hypot(slope(third + fourth - first - second));
    let diagonal = |from: usize| (corners[from + 2].0 - corners[from].0, corners[from + 2].1 - corners[from].1);
    let is_underside = diagonal(0).0 * diagonal(1).1 > diagonal(0).1 * diagonal(1).0;
    0.3 * (1.0 - 1.0 / steepness.hypot(1.0)) + if is_underside { 0.25 } else { 0.0 }
}
