//! Measuring, wrapping and escaping text.
//!
//! Liberation Sans has the widths of Arial and Helvetica, so text that fits here fits in any browser.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use ttf_parser::Face;
use unicode_width::UnicodeWidthChar;

use super::Colour;

/// The regular and the bold face.
pub static FONTS: [&[u8]; 2] =
    [include_bytes!("../../fonts/LiberationSans-Regular.ttf"), include_bytes!("../../fonts/LiberationSans-Bold.ttf")];
/// Opens a run of characters that the embedded font lacks.
pub const OTHER_FONT: &str = r#"<tspan font-family="sans-serif">"#;

/// Words that stay on the line of their number.
const UNITS: [&str; 5] = ["µs", "ms", "s", "min", "h"];

struct Metrics {
    face: Face<'static>,
    ascii: [f64; 128],
}

static METRICS: LazyLock<[Metrics; 2]> = LazyLock::new(|| {
    FONTS.map(|font| {
        let face = Face::parse(font, 0).expect("the embedded font is valid");
        let ascii = std::array::from_fn(|code| advance(&face, char::from(code as u8).max(' ')).unwrap_or(0.3));
        Metrics { face, ascii }
    })
});

fn advance(face: &Face, character: char) -> Option<f64> {
    Some(f64::from(face.glyph_hor_advance(face.glyph_index(character)?)?) / f64::from(face.units_per_em()))
}

/// Which point of a line its position gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// How text looks.
#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub colour: Colour,
    pub anchor: Anchor,
    /// Clockwise, in degrees.
    pub turn: f64,
    /// An outline that keeps it readable on any background.
    pub halo: Option<Colour>,
}

impl Font {
    pub fn new(size: f64, colour: Colour) -> Self {
        Self { size, bold: false, colour, anchor: Anchor::Start, turn: 0.0, halo: None }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn line_height(self) -> f64 {
        (self.size * 1.36).round()
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    fn advance(self, character: char) -> f64 {
        let metrics = &METRICS[usize::from(self.bold)];
        let known = metrics.ascii.get(character as usize).copied().or_else(|| advance(&metrics.face, character));
        // The reader's font is unknown, so these err on the wide side.
        let guess = || match character.width() {
            Some(0) => 0.0,
            Some(2) if ('\u{2e80}'..'\u{ffff}').contains(&character) => 1.0,
            Some(2) => 1.3,
            _ => 0.85,
        };
        self.size * known.unwrap_or_else(guess)
    }

    /// The length in bytes of the longest start of `text` that fits.
    fn fitting(self, text: &str, mut width: f64) -> usize {
        let overflows = |&(_, character): &(usize, char)| {
            width -= self.advance(character);
            width < -0.01
        };
        text.char_indices().find(overflows).map_or(text.len(), |(position, _)| position)
    }

    /// `text`, cut short with an ellipsis if it is too wide.
    pub fn shorten(self, text: &str, width: f64) -> String {
        if self.fitting(text, width) == text.len() {
            return text.to_owned();
        }
        format!("{}…", text[..self.fitting(text, width - self.size)].trim_end())
    }

    /// `text` in at most `most` lines, the last cut short if need be.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let (mut lines, mut rest) = (Vec::new(), text.trim());
        while !rest.is_empty() {
            let fits = self.fitting(rest, width);
            if fits == rest.len() || fits == 0 || lines.len() + 1 >= most {
                lines.push(self.shorten(rest, width));
                break;
            }
            let is_good = |&end: &usize| end > fits / 3;
            let is_unit = |after: &str| UNITS.iter().any(|unit| after.split([' ', ',', '.', ')']).next() == Some(unit));
            let spaces = rest[..rest.ceil_char_boundary(fits + 1)].rmatch_indices(' ').map(|(space, _)| space + 1);
            let at_space = spaces.take_while(is_good).find(|&end| !is_unit(&rest[end..]));
            let at_mark = || rest[..fits].rfind(['_', '-', '/', ',']).map(|mark| mark + 1).filter(is_good);
            let end = at_space.or_else(at_mark).unwrap_or(fits);
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines
    }
}

/// Text that stays text in XML and HTML, in content and in attributes.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut written = 0;
        for (position, character) in self.0.char_indices() {
            let replacement = match character {
                '&' => "&amp;",
                '<' => "&lt;",
                '>' => "&gt;",
                '"' => "&quot;",
                '\n' => continue,
                // XML cannot hold most of these at all, and the rest would reverse the text around a name.
                '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => " ",
                '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => "",
                _ => continue,
            };
            out.write_str(&self.0[written..position])?;
            out.write_str(replacement)?;
            written = position + character.len_utf8();
        }
        out.write_str(&self.0[written..])
    }
}

/// The content of a `<text>` element, with each run that needs another font in a span of its own.
pub struct Spans<'a>(pub &'a str);

impl fmt::Display for Spans<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_missing = |character: char| character > '\u{ff}' && METRICS[0].face.glyph_index(character).is_none();
        let marked = in_reading_order(self.0);
        let mut rest = &*marked;
        while let Some(start) = rest.find(is_missing) {
            let (before, run) = rest.split_at(start);
            let (run, after) = run.split_at(run.find(|character| !is_missing(character)).unwrap_or(run.len()));
            write!(out, "{}{OTHER_FONT}{}</tspan>", Escaped(before), Escaped(run))?;
            rest = after;
        }
        Escaped(rest).fmt(out)
    }
}

/// Ends each name in a right-to-left script with a left-to-right mark. Without it, a number that follows the name
/// would be shown before it.
fn in_reading_order(text: &str) -> Cow<'_, str> {
    let is_reversed = |character: char| matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    if !text.contains(is_reversed) {
        return text.into();
    }
    let mark = |piece: &str, after: &str| {
        piece.ends_with(is_reversed) && !after.trim_start_matches([' ', '_', '-']).starts_with(is_reversed)
    };
    let (mut marked, mut done) = (String::new(), 0);
    for piece in text.split_inclusive(is_reversed) {
        done += piece.len();
        marked += piece;
        marked.extend(mark(piece, &text[done..]).then_some('\u{200e}'));
    }
    marked.into()
}
