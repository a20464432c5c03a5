//! The SVG as pixels.

use breakeven_engine::{Error, Result};
use rayon::prelude::*;
use resvg::tiny_skia::{PixmapMut, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::fonts::{Fonts, name_other_fonts};

/// A picture has two pixels for each CSS pixel up to this size, and then fewer, down to one.
const USUAL_PIXELS: f32 = 9e6;
/// Past this size it has fewer still.
const MOST_PIXELS: f32 = 40e6;
/// Rows drawn by one thread at a time. It is fixed, so that the pixels do not depend on the machine.
const BAND: usize = 640;

pub fn render(svg: &str, inputs: Option<&str>) -> Result<Vec<u8>> {
    let failed = |cause: &dyn std::fmt::Display| Error::invalid(format!("cannot make a PNG: {cause}")).at("format");
    let resolvers = Resolvers { font: &Fonts, ..Resolvers::default() };
    let tree =
        Tree::from_str(&name_other_fonts(svg), &Options::default(), &resolvers).map_err(|error| failed(&error))?;
    let size = tree.size();
    let scale_for = |pixels: f32| (pixels / (size.width() * size.height())).sqrt();
    let scale = scale_for(USUAL_PIXELS).clamp(1.0, 2.0).min(scale_for(MOST_PIXELS));
    let [width, height] = [size.width(), size.height()].map(|length| ((length * scale) as usize).max(1));
    let mut pixels = vec![0; width * height * 3];
    pixels.par_chunks_mut(BAND * width * 3).enumerate().for_each(|(band, opaque)| {
        let rows = opaque.len() / (width * 3);
        let mut drawn = vec![0; rows * width * 4];
        if let Some(mut pixmap) = PixmapMut::from_bytes(&mut drawn, width as u32, rows as u32) {
            let place = Transform::from_scale(scale, scale).post_translate(0.0, -((band * BAND) as f32));
            resvg::render(&tree, place, &mut pixmap);
        }
        for (to, from) in opaque.as_chunks_mut::<3>().0.iter_mut().zip(drawn.as_chunks::<4>().0) {
            *to = [from[0], from[1], from[2]];
        }
    });
    encode(&pixels, width as u32, height as u32, inputs).map_err(|error| failed(&error))
}

fn encode(pixels: &[u8], width: u32, height: u32, inputs: Option<&str>) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(5));
    // On flat colours and text, every filter makes the file larger.
    encoder.set_filter(png::Filter::NoFilter);
    if let Some(inputs) = inputs {
        encoder.add_itxt_chunk("Comment".to_owned(), inputs.to_owned())?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}
