//! Positions, and the text of SVG paths.

use std::fmt;

/// In CSS pixels, with y growing downwards.
pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, width, height }
    }

    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn centre(self) -> Point {
        (self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right() && other.left < self.right() && self.top < other.bottom() && other.top < self.bottom()
    }

    /// The same box, pushed inside `outer`.
    pub fn within(self, outer: Self) -> Self {
        let left = self.left.min(outer.right() - self.width).max(outer.left);
        Self { left, top: self.top.min(outer.bottom() - self.height).max(outer.top), ..self }
    }
}

/// The room that labels have taken.
#[derive(Default)]
pub struct Taken(pub Vec<Rect>);

impl Taken {
    /// Takes the room if it is free.
    pub fn claim(&mut self, room: Rect) -> bool {
        let is_free = !self.0.iter().any(|taken| taken.overlaps(room));
        if is_free {
            self.0.push(room);
        }
        is_free
    }
}

/// A length, written to a tenth of a pixel: finer than print shows, and coarse enough to hide rounding noise.
pub struct Px(pub f64);

impl fmt::Display for Px {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i32;
        let (sign, whole, tenth) =
            (if tenths < 0 { "-" } else { "" }, tenths.unsigned_abs() / 10, tenths.unsigned_abs() % 10);
        if tenth == 0 { write!(out, "{sign}{whole}") } else { write!(out, "{sign}{whole}.{tenth}") }
    }
}

/// Path data through points.
pub struct Through<'a>(pub &'a [Point]);

impl fmt::Display for Through<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, &(x, y)) in self.0.iter().enumerate() {
            write!(out, "{}{} {}", if position == 0 { "M" } else { " " }, Px(x), Px(y))?;
        }
        Ok(())
    }
}
