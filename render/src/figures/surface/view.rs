//! The box that a surface stands in: its projection, walls and axes.

use std::f64::consts::FRAC_PI_2;

use plotters::coord::CoordTranslate;
use plotters::coord::ranged3d::Cartesian3d;
use plotters::coord::types::RangedCoordf64;

use crate::canvas::{Anchor, Canvas, Font, Point, Rect, Stroke, Taken};
use crate::chart::Ruler;

/// The box's height, beside its width of 1.
pub const TALL: f64 = 0.72;
/// Plotters projects to whole units, so it is given many.
const UNITS: i32 = 1 << 20;
/// The floor's corners, in turn.
pub const CORNERS: [(f64, f64); 4] = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];

pub struct View {
    projection: Cartesian3d<RangedCoordf64, RangedCoordf64, RangedCoordf64>,
    scale: f64,
    shift: Point,
}

impl View {
    /// The box seen from the two angles in degrees, as large as fits in `room`.
    pub fn new(azimuth: f64, elevation: f64, room: Rect) -> Self {
        let projection =
            Cartesian3d::with_projection(0.0..1.0, 0.0..1.0, 0.0..1.0, (0..UNITS, 0..UNITS), |mut angles| {
                (angles.yaw, angles.pitch) = (-azimuth.to_radians(), elevation.to_radians());
                angles.into_matrix()
            });
        let view = Self { projection, scale: 1.0, shift: (0.0, 0.0) };
        let corners = || CORNERS.iter().flat_map(|&(x, y)| [view.point(x, y, 0.0), view.point(x, y, 1.0)]);
        let extent = |along: fn(Point) -> f64| {
            (corners().map(along).fold(f64::INFINITY, f64::min), corners().map(along).fold(f64::NEG_INFINITY, f64::max))
        };
        let ((left, right), (top, bottom)) = (extent(|point| point.0), extent(|point| point.1));
        let (scale, centre) = ((room.width / (right - left)).min(room.height / (bottom - top)), room.centre());
        Self {
            scale,
            shift: (centre.0 - left.midpoint(right) * scale, centre.1 - top.midpoint(bottom) * scale),
            ..view
        }
    }

    /// Where a point lies on the page. All three are shares of their axes.
    pub fn point(&self, x: f64, y: f64, height: f64) -> Point {
        let (across, down) = self.projection.translate(&(x, height * TALL, 1.0 - y));
        (f64::from(across) * self.scale + self.shift.0, f64::from(down) * self.scale + self.shift.1)
    }

    /// Grows towards the viewer. It takes no notice of height: of two patches of one surface, only the one whose
    /// place on the floor is nearer can hide the other.
    pub fn nearness(&self, x: f64, y: f64) -> f64 {
        self.point(x, y, 0.0).1
    }

    /// The position in [`CORNERS`] of the one in front.
    pub fn front(&self) -> usize {
        let nearness = |corner: usize| self.nearness(CORNERS[corner].0, CORNERS[corner].1);
        (0..4).max_by(|&one, &other| nearness(one).total_cmp(&nearness(other))).unwrap_or(0)
    }

    /// Draws the floor and the two far walls, with a line at each tick.
    pub fn walls(&self, canvas: &mut Canvas, [x, y, height]: &[Ruler; 3]) {
        let (rule, (far_x, far_y)) = (Stroke::new(canvas.ink.rule, 1.0), CORNERS[(self.front() + 2) % 4]);
        let faces = [
            CORNERS.map(|(x, y)| self.point(x, y, 0.0)),
            CORNERS.map(|(y, height)| self.point(far_x, y, height)),
            CORNERS.map(|(x, height)| self.point(x, far_y, height)),
        ];
        faces.iter().for_each(|face| canvas.polygon(face, canvas.ink.panel, Some(rule)));
        let shares = |ruler: &Ruler| ruler.ticks.iter().map(|tick| ruler.share(tick.0)).collect::<Vec<_>>();
        for x in shares(x) {
            canvas.line(&[self.point(x, 1.0 - far_y, 0.0), self.point(x, far_y, 0.0), self.point(x, far_y, 1.0)], rule);
        }
        for y in shares(y) {
            canvas.line(&[self.point(1.0 - far_x, y, 0.0), self.point(far_x, y, 0.0), self.point(far_x, y, 1.0)], rule);
        }
        for up in shares(height) {
            let corners = [(1.0 - far_x, far_y), (far_x, far_y), (far_x, 1.0 - far_y)];
            canvas.line(&corners.map(|(x, y)| self.point(x, y, up)), rule);
        }
    }

    /// The ends of the x, y and upright axes: the two floor edges in front, and the leftmost upright edge.
    pub fn edges(&self) -> [[Point; 2]; 3] {
        let (near_x, near_y) = CORNERS[self.front()];
        let across = |&(x, y): &(f64, f64)| self.point(x, y, 0.0).0;
        let left = CORNERS.into_iter().min_by(|one, other| across(one).total_cmp(&across(other))).unwrap_or_default();
        [
            [0.0, 1.0].map(|x| self.point(x, near_y, 0.0)),
            [0.0, 1.0].map(|y| self.point(near_x, y, 0.0)),
            [0.0, 1.0].map(|height| self.point(left.0, left.1, height)),
        ]
    }

    /// Draws the axes. Their text stays within `room`.
    pub fn axes(&self, canvas: &mut Canvas, rulers: &[Ruler; 3], room: Rect, taken: &mut Taken) {
        let centre = self.point(0.5, 0.5, 0.0);
        for (ruler, edge) in rulers.iter().zip(self.edges()).rev() {
            axis(canvas, ruler, edge, centre, room, taken);
        }
    }
}

/// Draws an axis with its labels on the side away from `centre`.
fn axis(canvas: &mut Canvas, ruler: &Ruler, [start, end]: [Point; 2], centre: Point, room: Rect, taken: &mut Taken) {
    let (stroke, font) = (Stroke::new(canvas.ink.muted, 1.0), canvas.muted(12.0).anchored(Anchor::Middle));
    let (run, length) = ((end.0 - start.0, end.1 - start.1), (end.0 - start.0).hypot(end.1 - start.1));
    let side = (run.1 * (start.0 - centre.0) - run.0 * (start.1 - centre.1)).signum();
    let outward = (side * run.1 / length, -side * run.0 / length);
    let at =
        |share: f64, out: f64| (start.0 + run.0 * share + outward.0 * out, start.1 + run.1 * share + outward.1 * out);
    canvas.line(&[start, end], stroke);
    let mut reach: f64 = 16.0;
    for (value, label) in &ruler.ticks {
        let (share, width) = (ruler.share(*value), font.width(label));
        canvas.line(&[at(share, 0.0), at(share, 4.0)], stroke);
        // To the side of its tick, so that the two labels at the front corner both have room.
        let (x, y) = at(share, 6.0);
        let aside = ((width / 2.0 + 1.0) * (3.0 * outward.0).clamp(-1.0, 1.0), 7.0 * outward.1);
        let place = Rect::around((x + aside.0, y + aside.1), width + 4.0, font.size + 2.0).within(room);
        if taken.claim(place) {
            canvas.text(place.centre(), label, font);
            let half_depth = (outward.0.abs() * width + outward.1.abs() * font.size) / 2.0;
            reach = reach.max(6.0 + aside.0 * outward.0 + aside.1 * outward.1 + half_depth);
        }
    }
    // Never upside down, and upwards where it is upright.
    let angle = (run.1 / run.0).atan();
    let turn = if angle.abs() > FRAC_PI_2 - 1e-3 { -90.0 } else { angle.to_degrees() };
    let font = Font { turn, ..canvas.font(13.0).anchored(Anchor::Middle) };
    let place = Rect::around(at(0.5, reach + 11.0), 16.0, 16.0).within(room);
    canvas.text(place.centre(), &ruler.caption(font, (length * 0.9).max(130.0)), font);
}
