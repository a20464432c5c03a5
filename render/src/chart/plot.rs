//! A rectangle with two axes, drawn by plotters.

use plotters::prelude::{
    Cartesian2d, ChartBuilder, ChartContext, Circle, Color, IntoDrawingArea, IntoFont, LineSeries, RGBColor,
};

use super::Ruler;
use crate::canvas::{Canvas, Colour, Pen, Point, Rect, Stroke, Stroked, Through, units};

const TICK: f64 = 4.0;
const LABEL_SIZE: f64 = 12.0;
const TITLE_SIZE: f64 = 13.0;
/// The room under the frame.
pub const FOOT: f64 = 44.0;

pub struct Plot {
    /// Inside the frame.
    pub area: Rect,
    pub x: Ruler,
    pub y: Ruler,
    /// The room left of the frame.
    side: f64,
}

type Chart<'a, 'b> = ChartContext<'a, Pen<'b>, Cartesian2d<&'a Ruler, &'a Ruler>>;

impl Plot {
    /// A plot that fills `room`, labels included.
    pub fn new(canvas: &Canvas, room: Rect, x: Ruler, y: Ruler) -> Self {
        let (font, height) = (canvas.font(LABEL_SIZE), room.height - FOOT);
        let y = y.with_ticks((height / 42.0) as usize, |gap, _, _| gap * height >= 20.0);
        let widest = |ruler: &Ruler| ruler.ticks.iter().map(|tick| font.width(&tick.1)).fold(0.0, f64::max);
        let side = (widest(&y).max(24.0) + 2.0 * TICK + 24.0).ceil();
        let fit = |width: f64| {
            move |gap: f64, one: &str, other: &str| gap * width >= (font.width(one) + font.width(other)) / 2.0 + 12.0
        };
        // The last label may be centred on the frame's corner.
        let most = ((room.width - side) / 48.0) as usize;
        let overhang = (widest(&x.clone().with_ticks(most, fit(room.width - side))) / 2.0).max(16.0).ceil();
        let width = (room.width - side - overhang).max(20.0);
        let x = x.with_ticks(most, fit(width));
        Self { area: Rect::new(room.left + side, room.top, width, height), x, y, side }
    }

    pub fn point(&self, x: f64, y: f64) -> Point {
        self.at_shares(self.x.share(x), self.y.share(y))
    }

    pub fn at_shares(&self, x: f64, y: f64) -> Point {
        (self.area.left + x * self.area.width, self.area.bottom() - y * self.area.height)
    }

    fn chart(&self, canvas: &mut Canvas, draw: impl FnOnce(&mut Chart)) {
        let corner = (units(self.area.left - self.side), units(self.area.top));
        let size = (units(self.area.width + self.side) + 1, units(self.area.height + FOOT) + 1);
        let room = Pen(canvas).into_drawing_area().shrink(corner, size);
        let mut builder = ChartBuilder::on(&room);
        builder.x_label_area_size(units(FOOT)).y_label_area_size(units(self.side));
        // The back end cannot fail, so neither can plotters.
        if let Ok(mut chart) = builder.build_cartesian_2d(&self.x, &self.y) {
            draw(&mut chart);
        }
    }

    /// Draws the frame, ticks and titles, and perhaps a line across at each tick.
    pub fn axes(&self, canvas: &mut Canvas, with_grid: bool) {
        let (ink, title_font) = (canvas.ink, canvas.font(TITLE_SIZE));
        let font = |size: f64, colour: Colour| ("", units(size)).into_font().color(&RGBColor::from(colour));
        let line = |colour: Colour| RGBColor::from(colour).stroke_width(units(1.0) as u32);
        let label = |ruler: &Ruler, value: f64| {
            ruler.ticks.iter().find(|tick| tick.0 == value).map_or_else(String::new, |tick| tick.1.clone())
        };
        let (x_label, y_label) = (|value: &f64| label(&self.x, *value), |value: &f64| label(&self.y, *value));
        self.chart(canvas, |chart| {
            let mut mesh = chart.configure_mesh();
            if !with_grid {
                mesh.disable_mesh();
            }
            let _ = mesh
                .bold_line_style(line(ink.rule))
                .axis_style(line(ink.muted))
                .set_all_tick_mark_size(units(TICK))
                .label_style(font(LABEL_SIZE, ink.muted))
                .axis_desc_style(font(TITLE_SIZE, ink.text))
                .x_label_formatter(&x_label)
                .y_label_formatter(&y_label)
                .x_desc(self.x.caption(title_font, self.area.width))
                .y_desc(self.y.caption(title_font, self.area.height))
                .draw();
        });
        canvas.rect(self.area, 0.0, None, Some(Stroke::new(ink.muted, 1.0)));
        self.small_ticks(canvas);
    }

    /// The ticks within a decade, which show at a glance that a scale is logarithmic.
    fn small_ticks(&self, canvas: &mut Canvas) {
        let shares = |ruler: &Ruler, length: f64| {
            let has_room = length / (ruler.to / ruler.from).log10().abs() >= 45.0;
            let values = if has_room { ruler.small_values() } else { Vec::new() };
            values.into_iter().map(|value| ruler.share(value)).collect::<Vec<_>>()
        };
        let (along, up) = (shares(&self.x, self.area.width), shares(&self.y, self.area.height));
        if along.is_empty() && up.is_empty() {
            return;
        }
        write!(canvas, r#"<path{} d=""#, Stroked(Some(Stroke::new(canvas.ink.muted, 0.6))));
        for share in along {
            write!(canvas, "{}v2.5", Through(&[self.at_shares(share, 0.0)]));
        }
        for share in up {
            write!(canvas, "{}h-2.5", Through(&[self.at_shares(0.0, share)]));
        }
        writeln!(canvas, r#""/>"#);
    }

    /// Draws a line through values.
    pub fn line(&self, canvas: &mut Canvas, values: Vec<(f64, f64)>, colour: Colour, width: f64) {
        let style = RGBColor::from(colour.for_line(canvas.ink)).stroke_width(units(width) as u32);
        self.chart(canvas, |chart| drop(chart.draw_series(LineSeries::new(values, style))));
    }

    /// Draws a dot at each value.
    pub fn dots(&self, canvas: &mut Canvas, values: &[((f64, f64), Colour)], radius: f64) {
        let dots =
            values.iter().map(|&(value, colour)| Circle::new(value, units(radius), RGBColor::from(colour).filled()));
        self.chart(canvas, |chart| drop(chart.draw_series(dots)));
    }
}
