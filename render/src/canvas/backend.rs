//! Lets plotters draw on the canvas.
//!
//! Its own SVG back end rounds to whole pixels and guesses the width of text, and its output cannot share a
//! document with paths that have holes.

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontTransform,
};

use super::{Anchor, Canvas, Colour, Font, Point, Stroke};

/// Plotters' whole units in a pixel.
const UNITS: f64 = 10.0;

/// A length in plotters' units.
pub fn units(pixels: f64) -> i32 {
    (pixels * UNITS).round() as i32
}

fn point((x, y): BackendCoord) -> Point {
    (f64::from(x) / UNITS, f64::from(y) / UNITS)
}

fn colour(colour: BackendColor) -> Colour {
    Colour::from_channels(colour.rgb.into())
}

impl From<Colour> for plotters::style::RGBColor {
    fn from(colour: Colour) -> Self {
        let [red, green, blue] = colour.channels();
        Self(red, green, blue)
    }
}

pub struct Pen<'a>(pub &'a mut Canvas);

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl DrawingBackend for Pen<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        // The canvas grows downwards without limit.
        (1 << 28, 1 << 28)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_circle(at, 1, &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        if style.color().alpha > 0.0 {
            let points: Vec<Point> = path.into_iter().map(point).collect();
            self.0.line(&points, Stroke::new(colour(style.color()), f64::from(style.stroke_width()) / UNITS));
        }
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, _fill: bool) -> Drawn {
        self.0.circle(point(centre), f64::from(radius) / UNITS, colour(style.color()), None);
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let ((x, y), size) = (point(at), style.size() / UNITS);
        let anchor = match style.anchor().h_pos {
            HPos::Left => Anchor::Start,
            HPos::Center => Anchor::Middle,
            HPos::Right => Anchor::End,
        };
        let to_middle = match style.anchor().v_pos {
            VPos::Top => size / 2.0,
            VPos::Center => 0.0,
            VPos::Bottom => -size / 2.0,
        };
        let font = Font::new(size, colour(style.color())).anchored(anchor);
        match style.transform() {
            FontTransform::Rotate270 => self.0.text((x + to_middle, y), text, Font { turn: -90.0, ..font }),
            _ => self.0.text((x, y + to_middle), text, font),
        }
        Ok(())
    }
}
