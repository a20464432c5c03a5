//! From a finished canvas to a file.

mod fonts;
mod png;

use breakeven_engine::Result;

use crate::canvas::{Canvas, Escaped};
use crate::request::{Format, Picture};

/// Finishes the picture. `inputs` is JSON that the file keeps as metadata.
pub fn finish(canvas: Canvas, inputs: Option<&str>) -> Result<Picture> {
    let bytes = match canvas.format {
        Format::Svg => svg(&canvas, inputs).into_bytes(),
        Format::Png => png::render(&svg(&canvas, None), inputs)?,
        Format::Html => html(&canvas, inputs).into_bytes(),
    };
    Ok(Picture { format: canvas.format, bytes })
}

fn svg(canvas: &Canvas, inputs: Option<&str>) -> String {
    let (width, height) = (canvas.width.ceil(), (canvas.top + canvas.margin).ceil());
    let (title, page) = (Escaped(canvas.title.as_deref().unwrap_or_default()), canvas.ink.page);
    let metadata = inputs.map(|inputs| format!("<metadata>{}</metadata>\n", Escaped(inputs))).unwrap_or_default();
    let head = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Liberation Sans, Arial, Helvetica, sans-serif" text-rendering="geometricPrecision" stroke-linejoin="round">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="{page}"/>
"#
    );
    [&head, &canvas.body, &metadata, "</svg>\n"].concat()
}

fn html(canvas: &Canvas, inputs: Option<&str>) -> String {
    // With no `<` in it, the data cannot end its element.
    let readings = serde_json::Value::from(canvas.readings.as_slice()).to_string().replace('<', r"\u003c");
    format!(
        include_str!("page.html"),
        title = Escaped(canvas.title.as_deref().unwrap_or_default()),
        page = canvas.ink.page,
        text = canvas.ink.text,
        svg = svg(canvas, inputs),
        readings = readings,
        script = include_str!("hover.js"),
    )
}
