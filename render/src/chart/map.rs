//! Cells on a plot, as one path for each class.

use breakeven_engine::sweep::Cells;

use super::outline::{Outlines, Vertex};
use super::texture::Texture;
use crate::canvas::{Canvas, Colour, Escaped, Px, Rect, Stroke};

/// Larger cells keep their stairs: they show the resolution that was asked for.
const LARGEST_SMOOTHED: f64 = 2.8;

/// The cells along y.
pub fn height<T>(cells: &Cells<T>) -> usize {
    cells.values.len() / cells.width
}

/// The cell nearest to a place given as shares of the axes.
pub fn nearest<T: Copy>(cells: &Cells<T>, x: f64, y: f64) -> T {
    let position = |share: f64, count: usize| ((share * (count - 1) as f64 + 0.5) as usize).min(count - 1);
    cells.at(position(x, cells.width), position(y, height(cells)))
}

/// The value between cells at a place given as shares of the axes. Beside a cell without one, the nearest's.
pub fn between(cells: &Cells<f64>, x: f64, y: f64) -> f64 {
    let split = |share: f64, count: usize| {
        let place = share * (count - 1) as f64;
        let first = (place as usize).min(count - 2);
        (first, place - first as f64)
    };
    let ((i, along), (j, up)) = (split(x, cells.width), split(y, height(cells)));
    let row = |j: usize| cells.at(i, j) * (1.0 - along) + cells.at(i + 1, j) * along;
    let value = row(j) * (1.0 - up) + row(j + 1) * up;
    if value.is_finite() { value } else { nearest(cells, x, y) }
}

/// A square grid of `side` × `side` values over shares of the axes, ends included.
pub fn tabulate<T>(side: usize, value: impl Fn(f64, f64) -> T) -> Cells<T> {
    let share = |position: usize| position as f64 / (side - 1) as f64;
    Cells { width: side, values: (0..side * side).map(|cell| value(share(cell % side), share(cell / side))).collect() }
}

/// What lies between two classes.
#[derive(Clone, Copy)]
pub enum Border {
    Line(Stroke),
    /// Nothing: each class's outline has its own colour, which closes the hairline between neighbours.
    Seamless,
}

/// Traced cells, placed on a plot. The first and last cells are centred on the frame, so half of each is shown.
pub struct Map {
    outlines: Outlines,
    classes: usize,
    area: Rect,
    /// The last half cell along each axis.
    last: Vertex,
    /// Path units in a half cell. They make units nearly square, so that outlines are equally thick all round.
    stretch: Vertex,
    smooth: bool,
}

impl Map {
    /// Values from `classes` up are one more class, such as the cells without a plan.
    pub fn new(cells: &Cells<u16>, classes: usize, area: Rect) -> Self {
        let last = (2 * (cells.width as i32 - 1).max(1), 2 * (height(cells) as i32 - 1).max(1));
        let half_cell = (area.width / f64::from(last.0), area.height / f64::from(last.1));
        let stretch = |own: f64, other: f64| ((own / other).round() as i32).max(1);
        Self {
            outlines: Outlines::trace(&cells.values, cells.width, classes),
            classes,
            area,
            last,
            stretch: (stretch(half_cell.0, half_cell.1), stretch(half_cell.1, half_cell.0)),
            smooth: 2.0 * half_cell.0.max(half_cell.1) <= LARGEST_SMOOTHED,
        }
    }

    /// Pixels in a path unit.
    fn unit(&self) -> (f64, f64) {
        let (across, up) = (self.last.0 * self.stretch.0, self.last.1 * self.stretch.1);
        (self.area.width / f64::from(across), self.area.height / f64::from(up))
    }

    fn transform(&self) -> String {
        let (x, y) = self.unit();
        format!(r#"transform="matrix({x:.8} 0 0 -{y:.8} {} {})""#, Px(self.area.left), Px(self.area.bottom()))
    }

    fn open_group(&self, canvas: &mut Canvas, border: Border) {
        let (x, y) = self.unit();
        let width = match border {
            Border::Line(stroke) => stroke.width,
            Border::Seamless => 1.0,
        };
        write!(canvas, r#"<g {} fill-rule="evenodd" stroke-width="{:.3}""#, self.transform(), width / (x * y).sqrt());
        match border {
            Border::Line(stroke) => writeln!(canvas, r#" stroke="{}">"#, stroke.colour),
            Border::Seamless => writeln!(canvas, ">"),
        }
    }

    /// Fills each class with its colour and the rest with that of no plan. `tips` are shown on hover.
    pub fn fill(mut self, canvas: &mut Canvas, colours: &[Colour], tips: &[&str], border: Border) {
        self.open_group(canvas, border);
        for class in 0..=self.classes {
            if self.outlines.is_empty(class) {
                continue;
            }
            let colour = colours.get(class).copied().unwrap_or(canvas.ink.no_plan);
            match border {
                Border::Line(_) => write!(canvas, r#"<path fill="{colour}" d=""#),
                Border::Seamless => write!(canvas, r#"<path fill="{colour}" stroke="{colour}" d=""#),
            }
            self.path(class, &mut canvas.body);
            match tips.get(class) {
                Some(tip) => writeln!(canvas, r#""><title>{}</title></path>"#, Escaped(tip)),
                None => writeln!(canvas, r#""/>"#),
            }
        }
        writeln!(canvas, "</g>");
    }

    /// Draws only the borders.
    pub fn stroke(mut self, canvas: &mut Canvas, stroke: Stroke) {
        self.open_group(canvas, Border::Line(stroke));
        write!(canvas, r#"<path fill="none" stroke-opacity=".55" d=""#);
        (0..self.classes).for_each(|class| self.path(class, &mut canvas.body));
        writeln!(canvas, r#""/></g>"#);
    }

    /// Covers the cells that are 1 with a texture.
    pub fn cover(canvas: &mut Canvas, cells: &Cells<u16>, area: Rect, texture: Texture) {
        let mut map = Self { smooth: cells.width.min(height(cells)) >= 50, ..Self::new(cells, 2, area) };
        if !map.outlines.is_empty(1) {
            let mut shape = format!(r#"<path {} clip-rule="evenodd" d=""#, map.transform());
            map.path(1, &mut shape);
            texture.fill(canvas, area, &(shape + r#""/>"#));
        }
    }

    fn path(&mut self, class: usize, out: &mut String) {
        let (last, stretch) = (self.last, self.stretch);
        let place = |&(x, y): &Vertex| ((x - 1).clamp(0, last.0) * stretch.0, (y - 1).clamp(0, last.1) * stretch.1);
        self.outlines.rings(class, self.smooth, |ring| {
            let mut at = place(&ring[0]);
            out.push('M');
            push_number(out, at.0);
            push_number(out, at.1);
            out.push('l');
            // Equal moves in a row, as on an even slope, are written as one.
            let (mut pending, mut repeats) = ((0, 0), 0);
            for next in ring[1..].iter().map(place) {
                let travel = (next.0 - at.0, next.1 - at.1);
                if travel != pending && repeats > 0 {
                    push_number(out, pending.0 * repeats);
                    push_number(out, pending.1 * repeats);
                    repeats = 0;
                }
                (at, pending, repeats) = (next, travel, repeats + 1);
            }
            push_number(out, pending.0 * repeats);
            push_number(out, pending.1 * repeats);
            out.push('z');
        });
    }
}

/// Several times as fast as `write!`, as nearly all moves have one digit.
fn push_number(out: &mut String, number: i32) {
    fn push_digits(out: &mut String, number: u32) {
        if number >= 10 {
            push_digits(out, number / 10);
        }
        out.push(char::from(b'0' + (number % 10) as u8));
    }
    out.push(if number < 0 { '-' } else { ' ' });
    match number.unsigned_abs() {
        digit @ 0..10 => out.push(char::from(b'0' + digit as u8)),
        larger => push_digits(out, larger),
    }
}
