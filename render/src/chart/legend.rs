//! A legend, and the room that it leaves for its plot.

use super::texture::Texture;
use crate::canvas::{Anchor, Canvas, Colour, Font, Point, Rect, Stroke};

const WIDTH: f64 = 270.0;
const INDENT: f64 = 28.0;
const GAP: f64 = 6.0;

/// A symbol, in a legend or on a plot.
#[derive(Clone, Copy)]
pub enum Mark {
    /// No symbol: the entry heads those after it.
    Heading,
    Swatch(Colour),
    Numbered(Colour, usize),
    /// Stands for many pale colours.
    Mosaic([Colour; 3]),
    Line(Stroke),
    Circle(Colour),
    Diamond(Colour),
    Texture(Texture),
    /// The point of the question.
    Here,
}

impl Mark {
    pub fn draw(self, canvas: &mut Canvas, (x, y): Point) {
        let (ink, square) = (canvas.ink, Rect::around((x, y), 18.0, 16.0));
        let outline = Some(Stroke::new(Colour::DARK, 1.2));
        let diamond = |radius: f64| [(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)];
        match self {
            Self::Heading => {}
            Self::Swatch(colour) => canvas.rect(square, 3.0, Some(colour), Some(Stroke::new(ink.rule, 0.6))),
            Self::Numbered(colour, number) => {
                canvas.rect(square, 4.0, Some(colour), Some(Stroke::new(ink.page, 1.0)));
                let font = Font::new(11.0, colour.contrast()).bold().anchored(Anchor::Middle);
                canvas.text((x, y), &number.to_string(), font);
            }
            Self::Mosaic(colours) => {
                for (strip, colour) in colours.into_iter().enumerate() {
                    let strip = Rect { left: square.left + 6.0 * strip as f64, width: 6.0, ..square };
                    canvas.rect(strip, 0.0, Some(colour), None);
                }
            }
            Self::Line(stroke) => canvas.line(&[(x - 10.0, y), (x + 10.0, y)], stroke),
            Self::Circle(colour) => {
                canvas.circle((x, y), 6.5, Colour::WHITE, None);
                canvas.circle((x, y), 4.8, colour, outline);
            }
            Self::Diamond(colour) => {
                canvas.polygon(&diamond(7.6), Colour::WHITE, None);
                canvas.polygon(&diamond(5.3), colour, outline);
            }
            Self::Texture(texture) => texture.swatch(canvas, square),
            Self::Here => {
                for stroke in [Stroke::new(Colour::WHITE, 4.5), Stroke::new(Colour::DARK, 1.8)] {
                    let arm = 6.0 + stroke.width / 2.0;
                    canvas.line(&[(x - arm, y), (x + arm, y), (x, y), (x, y - arm), (x, y + arm)], stroke);
                }
            }
        }
    }
}

pub struct Entry {
    mark: Mark,
    text: String,
    /// In smaller print, under the text.
    detail: String,
    /// At the right.
    value: String,
}

impl Entry {
    pub fn new(mark: Mark, text: impl Into<String>) -> Self {
        Self { mark, text: text.into(), detail: String::new(), value: String::new() }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn value(self, value: impl Into<String>) -> Self {
        Self { value: value.into(), ..self }
    }

    /// Draws it with its top left at the point, and returns its bottom.
    fn draw(&self, canvas: &mut Canvas, (left, top): Point, width: f64, most_lines: usize) -> f64 {
        let is_heading = matches!(self.mark, Mark::Heading);
        let (font, small) =
            (if is_heading { canvas.muted(11.0).bold() } else { canvas.font(12.0) }, canvas.muted(11.0));
        let indent = if is_heading { 0.0 } else { INDENT };
        let lines = font.wrap(&self.text, width - indent - font.width(&self.value) - 8.0, most_lines);
        let details = small.wrap(&self.detail, width - indent, most_lines);
        let (middle, mut bottom) = (top + font.line_height() / 2.0, top);
        let mut draw = |canvas: &mut Canvas| {
            self.mark.draw(canvas, (left + 10.0, middle));
            canvas.text((left + width, middle), &self.value, font.anchored(Anchor::End));
            bottom = canvas.lines((left + indent, top), &lines, font).max(top + font.line_height());
            bottom = canvas.lines((left + indent, bottom), &details, small);
        };
        match lines.iter().chain(&details).any(|line| line.ends_with('…')) {
            true => canvas.with_tip(&format!("{}\n{}", self.text, self.detail), draw),
            false => draw(canvas),
        }
        bottom
    }
}

/// Draws entries in a column, and returns its bottom.
fn column(canvas: &mut Canvas, entries: &[Entry], (left, top): Point, width: f64) -> f64 {
    let most_lines = if entries.len() > 10 { 2 } else { 4 };
    entries.iter().enumerate().fold(top, |top, (position, entry)| {
        let space = if position > 0 && matches!(entry.mark, Mark::Heading) { 8.0 } else { 0.0 };
        entry.draw(canvas, (left, top + space), width, most_lines) + GAP
    })
}

/// Draws entries across the page, in as many columns as fit.
pub fn across(canvas: &mut Canvas, entries: &[Entry]) {
    let columns = ((canvas.room() / WIDTH) as usize).max(1);
    let (pitch, top) = ((canvas.room() + 28.0) / columns as f64, canvas.top);
    for (position, entries) in entries.chunks(entries.len().div_ceil(columns).max(1)).enumerate() {
        let bottom = column(canvas, entries, (canvas.margin + position as f64 * pitch, top), pitch - 28.0);
        canvas.top = canvas.top.max(bottom);
    }
}

/// Draws the legend, moves the canvas past it and its plot, and returns the plot's room.
pub fn beside(canvas: &mut Canvas, entries: &[Entry]) -> Rect {
    let (top, is_narrow) = (canvas.top, canvas.is_narrow());
    let legend_width = WIDTH.min(canvas.room() * 0.34).round();
    let width = if is_narrow { canvas.room() } else { canvas.room() - legend_width - 12.0 };
    let wanted = canvas.wanted_bottom.map(|bottom| (bottom - top).max(200.0));
    let mut height = wanted.unwrap_or((width * 0.8).clamp(280.0, 900.0)).round();
    if is_narrow {
        canvas.top += height + 14.0;
        across(canvas, entries);
    } else {
        let bottom = column(canvas, entries, (canvas.width - canvas.margin - legend_width, top), legend_width) - GAP;
        height = height.max((bottom - top).min(width * 1.15)).round();
        canvas.top = bottom.max(top + height);
    }
    Rect::new(canvas.margin, top, width, height)
}
