//! Colours, and which region gets which.

use std::fmt;

use breakeven_engine::{Error, Result};
use indexmap::IndexMap;

use crate::request::Theme;

/// Okabe and Ito's seven colours, then seven more, each chosen to lie as far as possible from those before it
/// under normal vision and simulated protanopia, deuteranopia and tritanopia.
const PALETTE: [u32; 14] = [
    0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0x0072b2, 0xf0e442, 0xd55e00, //
    0x771144, 0x00eebb, 0x223399, 0x665500, 0xaa3377, 0xbbccff, 0x99bb88,
];
const PREFERRED: usize = 7;
/// How many things get a colour of their own. The rest share pale ones.
pub const DISTINCT: usize = PALETTE.len();

/// `0xrrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

impl Colour {
    pub const WHITE: Self = Self(0xffffff);
    pub const DARK: Self = Self(0x14171c);

    fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'))?;
        u32::from_str_radix(digits, 16).ok().map(Self)
    }

    pub fn from_channels([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    pub fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// The colour `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let (from, to) = (self.channels().map(f64::from), other.channels().map(f64::from));
        Self::from_channels(
            [0, 1, 2].map(|channel| (from[channel] + (to[channel] - from[channel]) * share + 0.5) as u8),
        )
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.channels().map(|channel| (f64::from(channel) / 255.0).powf(2.2));
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    /// The text colour that reads best on this one.
    pub fn contrast(self) -> Self {
        if self.luminance() > 0.19 { Self::DARK } else { Self::WHITE }
    }

    /// This colour, or one near it in which a thin line shows on the page.
    pub fn for_line(self, ink: Ink) -> Self {
        let [own, page] = [self, ink.page].map(|colour| colour.luminance() + 0.05);
        if own.max(page) / own.min(page) < 1.8 { self.towards(ink.text, 0.2) } else { self }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}

/// Colours for ordered values. Lightness changes steadily, so that they also read in grey.
#[derive(Clone, Copy)]
pub struct Ramp(&'static [u32]);

impl Ramp {
    pub const COOL: Self = Self(&[0xfbf8cf, 0xbfe5b4, 0x5cc0bf, 0x2688ba, 0x27499a, 0x131f55]);
    pub const WARM: Self = Self(&[0xf4f7f2, 0xfde3a0, 0xf8a95c, 0xe0603f, 0xa3244a, 0x4a1141]);
    pub const DIVERGING: Self = Self(&[0x134b87, 0x5ba3d0, 0xf3f3f1, 0xf0a04b, 0x96400a]);

    /// The colour of the `step`th of `steps`.
    pub fn step(self, step: usize, steps: usize) -> Colour {
        let place = step as f64 / (steps.max(2) - 1) as f64 * (self.0.len() - 1) as f64;
        let stop = (place as usize).min(self.0.len() - 2);
        Colour(self.0[stop]).towards(Colour(self.0[stop + 1]), place - stop as f64)
    }
}

/// The colours of a theme.
#[derive(Clone, Copy)]
pub struct Ink {
    pub page: Colour,
    pub text: Colour,
    pub muted: Colour,
    pub rule: Colour,
    pub panel: Colour,
    pub no_plan: Colour,
}

impl From<Theme> for Ink {
    fn from(theme: Theme) -> Self {
        let [page, text, muted, rule, panel, no_plan] = match theme {
            Theme::Light => [0xffffff, 0x14171c, 0x59616d, 0xdde1e6, 0xf3f5f8, 0xd9dce1],
            Theme::Dark => [0x16191d, 0xe9ecf0, 0xa3abb7, 0x343a43, 0x21262c, 0x3a3f47],
        }
        .map(Colour);
        Self { page, text, muted, rule, panel, no_plan }
    }
}

/// Gives colours to keys.
#[derive(Clone)]
pub struct Palette {
    fixed: IndexMap<String, Colour>,
    page: Colour,
}

impl Palette {
    pub fn new(fixed: &IndexMap<String, String>, ink: Ink) -> Result<Self> {
        let parse = |(key, text): (&String, &String)| match Colour::parse(text) {
            Some(colour) => Ok((key.clone(), colour)),
            None => Err(Error::invalid("write a colour as #rrggbb").at(format!("colours.{key}"))),
        };
        Ok(Self { fixed: fixed.iter().map(parse).collect::<Result<_>>()?, page: ink.page })
    }

    /// A colour for each key, the most important first. A key's hash picks its colour, so that it mostly keeps it
    /// from one picture to the next; where two collide, telling them apart matters more.
    pub fn assign<'a>(&self, keys: impl IntoIterator<Item = &'a str>) -> Vec<Colour> {
        let keys: Vec<&str> = keys.into_iter().collect();
        let mut taken: Vec<Colour> =
            keys.iter().take(DISTINCT).filter_map(|&key| self.fixed.get(key).copied()).collect();
        let colour = |(rank, &key): (usize, &&str)| {
            if let Some(&fixed) = self.fixed.get(key) {
                return fixed;
            }
            let hash = hash(key.as_bytes()) as usize;
            let slots = (0..PREFERRED).map(|probe| (hash % PREFERRED + probe) % PREFERRED).chain(PREFERRED..DISTINCT);
            match slots.map(|slot| Colour(PALETTE[slot])).find(|colour| rank < DISTINCT && !taken.contains(colour)) {
                Some(free) => {
                    taken.push(free);
                    free
                }
                None => Colour(PALETTE[hash % DISTINCT]).towards(self.page, (55 + (hash >> 8) % 25) as f64 / 100.0),
            }
        };
        keys.iter().enumerate().map(colour).collect()
    }

    /// As [`Self::assign`], by key.
    pub fn by_key<'a>(&self, keys: impl IntoIterator<Item = &'a str>) -> IndexMap<&'a str, Colour> {
        let keys: indexmap::IndexSet<&str> = keys.into_iter().collect();
        keys.iter().copied().zip(self.assign(keys.iter().copied())).collect()
    }

    /// Makes a key keep a colour in all that is drawn from now on, unless it has one already.
    pub fn keep(&mut self, key: &str, colour: Colour) {
        self.fixed.entry(key.to_owned()).or_insert(colour);
    }
}

/// 32-bit FNV-1a. Unlike the standard library's, it gives the same on every run and release.
pub fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
