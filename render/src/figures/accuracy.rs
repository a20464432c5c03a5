//! Predicted against measured times.

use std::collections::HashSet;

use breakeven_engine::process::Scale;
use indexmap::IndexMap;

use super::words::percent;
use crate::canvas::{Canvas, DISTINCT, Quantity, Stroke, counted};
use crate::chart::{Entry, Mark, Plot, Ruler, legend};
use crate::request::Prediction;

/// Dots that would lie within this many pixels of one that is drawn are left out, so that any log gives a small file.
const APART: f64 = 3.0;

fn median_error<'a>(points: impl Iterator<Item = &'a &'a Prediction<'a>>) -> String {
    let mut errors: Vec<f64> = points.map(|point| (point.predicted_ms / point.measured_ms - 1.0).abs()).collect();
    let middle = errors.len() / 2;
    if errors.is_empty() { "–".to_owned() } else { percent(*errors.select_nth_unstable_by(middle, f64::total_cmp).1) }
}

pub fn draw(canvas: &mut Canvas, all: &[Prediction]) {
    let is_drawable = |point: &&Prediction| {
        [point.measured_ms, point.predicted_ms].iter().all(|time| time.is_normal() && *time > 0.0)
    };
    let points: Vec<&Prediction> = all.iter().filter(is_drawable).collect();
    let mut note =
        format!("{}, with a median error of {}.", counted(points.len(), "execution"), median_error(points.iter()));
    if points.len() < all.len() {
        note += &format!(" Left out, with a time of 0 or none: {}.", all.len() - points.len());
    }
    canvas.heading("Predicted against measured", &note);

    let mut by_system: IndexMap<&str, Vec<&Prediction>> = IndexMap::new();
    points.iter().for_each(|point| by_system.entry(point.system).or_default().push(point));
    by_system.sort_keys();
    let colours = canvas.palette.by_key(by_system.keys().copied());
    let (exact, band) = (Stroke::new(canvas.ink.text, 1.0), Stroke::new(canvas.ink.muted, 0.8).dashed(true));
    let mut entries = vec![Entry::new(Mark::Heading, "System").value("Median error")];
    for (system, points) in by_system.iter().take(DISTINCT) {
        entries.push(Entry::new(Mark::Circle(colours[system]), *system).value(median_error(points.iter())));
    }
    if by_system.len() > DISTINCT {
        entries.push(Entry::new(Mark::Circle(colours[DISTINCT]), format!("{} more", by_system.len() - DISTINCT)));
    }
    entries.extend([
        Entry::new(Mark::Line(exact), "exactly right"),
        Entry::new(Mark::Line(band), "wrong by a factor of 2"),
    ]);

    let room = legend::beside(canvas, &entries);
    let times = || points.iter().flat_map(|point| [point.measured_ms, point.predicted_ms]);
    let from = times().reduce(f64::min).unwrap_or(1.0) / 2.0;
    let to = (times().reduce(f64::max).unwrap_or(1.0) * 2.0).min(f64::MAX);
    let ruler = |title: &str| Ruler::new(title, Quantity::Time, Scale::Log, [from, to]);
    let plot = Plot::new(canvas, room, ruler("measured"), ruler("predicted"));
    plot.axes(canvas, true);

    // In the log's order, so that no system covers all the others.
    let mut filled = HashSet::new();
    let apart = points.iter().filter(|point| {
        let (x, y) = plot.point(point.measured_ms, point.predicted_ms);
        filled.insert(((x / APART) as u16, (y / APART) as u16))
    });
    let dots: Vec<_> = apart.map(|point| ((point.measured_ms, point.predicted_ms), colours[point.system])).collect();
    write!(canvas, r#"<g fill-opacity=".75">"#);
    plot.dots(canvas, &dots, 2.4);
    writeln!(canvas, "</g>");
    canvas.line(&[plot.point(from, from), plot.point(to, to)], exact);
    canvas.line(&[plot.point(from, 2.0 * from), plot.point(to / 2.0, to)], band);
    canvas.line(&[plot.point(2.0 * from, from), plot.point(to, to / 2.0)], band);
}
