//! The fonts of a PNG: the embedded one, and the machine's only for characters that it lacks.

use std::sync::LazyLock;

use resvg::usvg::fontdb::{Database, FaceInfo, Style};
use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver};

use crate::canvas::{FONTS, OTHER_FONT};

/// The machine's upright faces, in an order that does not depend on the file system.
static INSTALLED: LazyLock<(Database, Vec<FaceInfo>)> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    let mut faces: Vec<FaceInfo> = database.faces().filter(|face| face.style == Style::Normal).cloned().collect();
    faces.sort_by_cached_key(|face| {
        let name = face.post_script_name.clone();
        (face.monospaced, !name.contains("Sans"), face.stretch.to_number().abs_diff(5), name)
    });
    (database, faces)
});

/// Names the font of each run that needs another after its first character, for [`Fonts`] to find. Left to itself,
/// resvg would set the whole line in that font, at other widths than were measured.
pub fn name_other_fonts(svg: &str) -> String {
    let mut parts = svg.split(OTHER_FONT);
    let mut named = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        named += &format!(r#"<tspan font-family="u{}">{part}"#, u32::from(part.chars().next().unwrap_or(' ')));
    }
    named
}

pub struct Fonts;

fn wanted_character(font: &Font) -> Option<char> {
    let FontFamily::Named(name) = font.families().first()? else { return None };
    char::from_u32(name.strip_prefix('u')?.parse().ok()?)
}

fn installed_with(character: char, font: &Font) -> Option<FontKey> {
    let (database, faces) = &*INSTALLED;
    let has_it = |data: &[u8], index: u32| ttf_parser::Face::parse(data, index).ok()?.glyph_index(character);
    let mut positions: Vec<usize> = (0..faces.len()).collect();
    positions.sort_by_key(|&position| faces[position].weight.0.abs_diff(font.weight()));
    let found = positions.into_iter().find(|&at| database.with_face_data(faces[at].id, has_it).flatten().is_some())?;
    Some(FontKey((FONTS.len() + found) as u64))
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let installed = wanted_character(font).and_then(|character| installed_with(character, font));
        installed.or(Some(FontKey(u64::from(font.weight() > 500))))
    }

    fn select_fallback(&self, character: char, font: &Font, _: &[FontKey]) -> Option<FontKey> {
        wanted_character(font).and_then(|_| installed_with(character, font))
    }

    fn load(&self, FontKey(key): FontKey) -> Option<FontData> {
        if let Some(&embedded) = FONTS.get(key as usize) {
            return Some(FontData::new(embedded, 0));
        }
        let (database, faces) = &*INSTALLED;
        let face = faces.get(key as usize - FONTS.len())?;
        database.with_face_data(face.id, |data, index| FontData::new(data.to_vec(), index))
    }
}
