//! Hatching and dots. They are clipped lines and not SVG patterns, which many programs print as blurred pixels.

use crate::canvas::{Canvas, Colour, Px, Rect, Stroke, Through, hash};

#[derive(Clone, Copy)]
pub enum Texture {
    Hatch,
    Dots,
}

impl Texture {
    /// Fills the part of `area` that lies in `shape`, an SVG element.
    pub fn fill(self, canvas: &mut Canvas, area: Rect, shape: &str) {
        // Named by content, so that several pictures can share a page.
        let id = hash(shape.as_bytes());
        write!(canvas, r#"<clipPath id="c{id:x}">{shape}</clipPath>"#);
        write!(canvas, r#"<g clip-path="url(#c{id:x})" fill="none" pointer-events="none">"#);
        // A light and a dark stroke, so that one of them shows on any colour.
        for (colour, shift) in [(Colour::WHITE, 1.2), (Colour::DARK, 0.0)] {
            write!(canvas, r#"<path stroke="{colour}" "#);
            match self {
                Self::Hatch => {
                    write!(canvas, r#"stroke-opacity=".5" stroke-width=".8" d=""#);
                    for line in 0..((area.width + area.height) / 8.0).ceil() as usize {
                        let start = (area.left - area.height + shift + 8.0 * line as f64, area.bottom());
                        write!(canvas, "{}l{height} -{height}", Through(&[start]), height = Px(area.height));
                    }
                }
                Self::Dots => {
                    let width = Px(1.7 + shift);
                    write!(canvas, r#"stroke-opacity=".7" stroke-width="{width}" stroke-linecap="round" "#);
                    write!(canvas, r#"stroke-dasharray=".1 6.9" d=""#);
                    for line in 0..(area.height / 6.0).ceil() as usize {
                        let start = (area.left + 2.0 + 3.5 * (line % 2) as f64, area.top + 2.5 + 6.0 * line as f64);
                        write!(canvas, "{}h{}", Through(&[start]), Px(area.width));
                    }
                }
            }
            write!(canvas, r#""/>"#);
        }
        writeln!(canvas, "</g>");
    }

    pub fn swatch(self, canvas: &mut Canvas, area: Rect) {
        canvas.rect(area, 0.0, Some(canvas.ink.panel), Some(Stroke::new(canvas.ink.muted, 0.6)));
        let corner = Through(&[(area.left, area.top)]).to_string();
        let (width, height) = (Px(area.width), Px(area.height));
        self.fill(canvas, area, &format!(r#"<path d="{corner}h{width}v{height}h-{width}z"/>"#));
    }
}
