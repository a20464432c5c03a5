//! The page that everything is drawn on. It has a fixed width, and grows downwards as figures are added.

mod backend;
mod colour;
mod number;
mod shape;
mod text;

use std::fmt::{self, Write};

use breakeven_engine::Result;

pub use backend::{Pen, units};
pub use colour::{Colour, DISTINCT, Ink, Palette, Ramp, hash};
pub use number::{HOUR, MINUTE, Quantity, counted, digits, rounded};
pub use shape::{Point, Px, Rect, Taken, Through};
pub use text::{Anchor, Escaped, FONTS, Font, OTHER_FONT};

use crate::request::{DiagramRequest, Format};

const DEFAULT_WIDTH: u32 = 960;
/// Below this width, a legend goes under its plot.
const NARROW: f64 = 700.0;
const LONGEST_TIP: usize = 600;

/// How a line looks.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f64,
    pub dashed: bool,
}

impl Stroke {
    pub fn new(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashed: false }
    }

    pub fn dashed(self, dashed: bool) -> Self {
        Self { dashed, ..self }
    }
}

/// The attributes of an outline, if there is one.
pub struct Stroked(pub Option<Stroke>);

impl fmt::Display for Stroked {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Stroke { colour, width, dashed }) = self.0 else { return Ok(()) };
        let dashes = if dashed { r#" stroke-dasharray="5 4""# } else { "" };
        write!(out, r#" stroke="{colour}" stroke-width="{}"{dashes}"#, Px(width))
    }
}

pub struct Canvas {
    /// The SVG elements so far.
    pub body: String,
    pub width: f64,
    pub margin: f64,
    /// Where the next thing goes.
    pub top: f64,
    /// Where a plot should end, if the caller cares.
    pub wanted_bottom: Option<f64>,
    pub ink: Ink,
    pub palette: Palette,
    pub format: Format,
    /// The first heading, which names the file.
    pub title: Option<String>,
    pub title_size: f64,
    /// For the HTML page's script: the values under each plot.
    pub readings: Vec<serde_json::Value>,
    own_title: Option<String>,
}

impl Canvas {
    pub fn new(request: &DiagramRequest) -> Result<Self> {
        request.check()?;
        let (width, ink) = (f64::from(request.width.unwrap_or(DEFAULT_WIDTH)), Ink::from(request.theme));
        let margin = if width < NARROW { 12.0 } else { 24.0 };
        Ok(Self {
            body: String::with_capacity(1 << 15),
            width,
            margin,
            top: margin,
            wanted_bottom: request.height.map(|height| f64::from(height) - margin),
            ink,
            palette: Palette::new(&request.colours, ink)?,
            format: request.format,
            title: None,
            title_size: if width < NARROW { 15.0 } else { 18.0 },
            readings: Vec::new(),
            own_title: request.title.clone(),
        })
    }

    /// The width between the margins.
    pub fn room(&self) -> f64 {
        self.width - 2.0 * self.margin
    }

    /// Makes at least that much room. Only what is drawn afterwards uses it.
    pub fn widen(&mut self, room: f64) {
        self.width = self.width.max((room + 2.0 * self.margin).ceil());
    }

    pub fn is_narrow(&self) -> bool {
        self.width < NARROW
    }

    pub fn font(&self, size: f64) -> Font {
        Font::new(size, self.ink.text)
    }

    pub fn muted(&self, size: f64) -> Font {
        Font::new(size, self.ink.muted)
    }

    /// What `write!` calls. Writing to memory cannot fail.
    pub fn write_fmt(&mut self, markup: fmt::Arguments) {
        let _ = self.body.write_fmt(markup);
    }

    /// One line of text, whose capitals are centred on `y`.
    pub fn text(&mut self, (x, y): Point, text: &str, font: Font) {
        if text.is_empty() {
            return;
        }
        // An explicit baseline, because programs disagree on `dominant-baseline`.
        let (baseline, size) = (Px(y + 0.35 * font.size), Px(font.size));
        write!(self, r#"<text x="{}" y="{baseline}" font-size="{size}" fill="{}""#, Px(x), font.colour);
        if font.bold {
            self.body.push_str(r#" font-weight="bold""#);
        }
        self.body.push_str(match font.anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        });
        if font.turn != 0.0 {
            write!(self, r#" transform="rotate({} {} {})""#, Px(font.turn), Px(x), Px(y));
        }
        if let Some(halo) = font.halo {
            write!(self, r#"{} paint-order="stroke""#, Stroked(Some(Stroke::new(halo, 3.5))));
        }
        writeln!(self, ">{}</text>", text::Spans(text));
    }

    /// Lines of text from `top` down. Returns where they end.
    pub fn lines(&mut self, (x, mut top): Point, lines: &[String], font: Font) -> f64 {
        for line in lines {
            self.text((x, top + font.line_height() / 2.0), line, font);
            top += font.line_height();
        }
        top
    }

    /// Wrapped text across the page.
    pub fn paragraph(&mut self, text: &str, font: Font, most_lines: usize) {
        let lines = font.wrap(text, self.room(), most_lines);
        self.top = self.lines((self.margin, self.top), &lines, font);
    }

    /// A figure's heading, and a note on how to read it.
    pub fn heading(&mut self, title: &str, note: &str) {
        let title = self.own_title.take().unwrap_or_else(|| title.to_owned());
        let size = if self.title.is_some() { 15.0 } else { self.title_size };
        self.paragraph(&title, self.font(size).bold(), 3);
        self.title.get_or_insert(title);
        self.top += 2.0;
        self.paragraph(note, self.muted(12.0), 6);
        self.top += 14.0;
    }

    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        writeln!(self, r#"<path d="{}" fill="none"{}/>"#, Through(points), Stroked(Some(stroke)));
    }

    pub fn polygon(&mut self, points: &[Point], fill: Colour, stroke: Option<Stroke>) {
        writeln!(self, r#"<path d="{}z" fill="{fill}"{}/>"#, Through(points), Stroked(stroke));
    }

    pub fn rect(&mut self, rect: Rect, radius: f64, fill: Option<Colour>, stroke: Option<Stroke>) {
        let [x, y, width, height, radius] = [rect.left, rect.top, rect.width, rect.height, radius].map(Px);
        write!(self, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"{}"#, Stroked(stroke));
        match fill {
            Some(fill) => writeln!(self, r#" fill="{fill}"/>"#),
            None => writeln!(self, r#" fill="none"/>"#),
        }
    }

    pub fn circle(&mut self, (x, y): Point, radius: f64, fill: Colour, stroke: Option<Stroke>) {
        let [x, y, radius] = [x, y, radius].map(Px);
        writeln!(self, r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"{}/>"#, Stroked(stroke));
    }

    /// Draws something that shows `tip` on hover.
    pub fn with_tip(&mut self, tip: &str, draw: impl FnOnce(&mut Self)) {
        write!(self, "<g><title>{}</title>", Escaped(&tip[..tip.floor_char_boundary(LONGEST_TIP)]));
        draw(self);
        self.body.push_str("</g>\n");
    }
}
