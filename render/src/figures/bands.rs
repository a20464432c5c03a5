//! A value at every cell, in bands of colour: regret, margin and cardinality.

use breakeven_engine::sweep::{Cells, Grid, Margins, NO_REGION};
use breakeven_engine::{Level, Plan};

use super::regions::{self, Overlay};
use super::words::{self, Subject, percent};
use crate::canvas::{Anchor, Canvas, Colour, DISTINCT, Font, Quantity, Ramp, Rect, Stroke, Taken};
use crate::chart::{Border, Entry, Field, Map, Mark, Plot, Ruler, Spots, map, reading};

/// Costs this close are the same but for rounding.
const SAME: f64 = 1e-9;
/// Margins come from a coarse grid, and are interpolated to this many cells a side.
const MARGIN_SIDE: usize = 300;

/// Cells sorted into ranges of their value.
pub struct Bands {
    cells: Cells<u16>,
    colours: Vec<Colour>,
    labels: Vec<String>,
}

impl Bands {
    /// A band ends at each of the rising `limits`, and one more lies above them. `labels` names them all.
    pub fn new(values: &Cells<f64>, limits: &[f64], labels: Vec<String>, ramp: Ramp) -> Self {
        let band = |&value: &f64| match value.is_nan() {
            true => NO_REGION,
            false => limits.iter().filter(|&&limit| value > limit).count() as u16,
        };
        let colours = (0..=limits.len()).map(|band| ramp.step(band, limits.len() + 1)).collect();
        Self { cells: Cells { width: values.width, values: values.values.iter().map(band).collect() }, colours, labels }
    }

    /// The bands that have cells, highest first, then the cells without a value.
    pub fn legend(&self, canvas: &Canvas, heading: &str, no_value: &str) -> Vec<Entry> {
        let mut counts = vec![0_usize; self.colours.len() + 1];
        self.cells.values.iter().for_each(|&band| counts[usize::from(band).min(self.colours.len())] += 1);
        let entry = |band: usize| {
            let colour = self.colours.get(band).copied().unwrap_or(canvas.ink.no_plan);
            let share = counts[band] as f64 / self.cells.values.len() as f64;
            Entry::new(Mark::Swatch(colour), self.labels.get(band).map_or(no_value, String::as_str))
                .value(percent(share))
        };
        let bands = (0..self.colours.len()).rev().chain([self.colours.len()]).filter(|&band| counts[band] > 0);
        [Entry::new(Mark::Heading, heading).value("Share")].into_iter().chain(bands.map(entry)).collect()
    }

    pub fn paint(&self, canvas: &mut Canvas, plot: &Plot) {
        let tips: Vec<&str> = self.labels.iter().map(String::as_str).collect();
        Map::new(&self.cells, self.colours.len(), plot.area).fill(canvas, &self.colours, &tips, Border::Seamless);
    }
}

/// `up to 1`, `1 to 2` and `over 2` for the limits 1 and 2.
fn ranges(limits: &[String]) -> Vec<String> {
    let between = limits.windows(2).map(|pair| format!("{} to {}", pair[0], pair[1]));
    let (first, last) = (limits.first().map(|first| format!("up to {first}")), limits.last());
    first.into_iter().chain(between).chain(last.map(|last| format!("over {last}"))).collect()
}

/// Each cell's cost as a share above the other grid's: 0.1 is 10% more.
pub fn excess(costs: &Cells<f64>, base: &Cells<f64>) -> Cells<f64> {
    let excess = |(&cost, &base): (&f64, &f64)| if cost == base { 0.0 } else { cost / base - 1.0 };
    Cells { width: costs.width, values: costs.values.iter().zip(&base.values).map(excess).collect() }
}

/// Draws the bands, and over them the borders and names of the grid's regions.
fn draw(canvas: &mut Canvas, subject: &Subject, grid: &Grid, bands: &Bands, mut entries: Vec<Entry>, field: Field) {
    let border = Stroke::new(Colour::DARK, if grid.regions.len() > DISTINCT { 0.3 } else { 0.8 });
    if grid.regions.len() > 1 {
        let meaning = format!("change of the {} {}", subject.best(), words::choices(grid.level));
        entries.push(Entry::new(Mark::Line(Stroke::new(canvas.ink.muted, 1.0)), meaning));
    }
    let (beyond, (point, point_entry)) = (Overlay::beyond_data(grid), regions::here(subject, grid).unzip());
    entries.extend(beyond.iter().map(Overlay::entry).chain(point_entry));
    let plot = regions::plot(canvas, grid, &entries);
    bands.paint(canvas, &plot);
    // A light line under the dark one shows on the darkest bands.
    for stroke in [Stroke::new(Colour::WHITE, 2.4 * border.width), border] {
        Map::new(&grid.cells, grid.regions.len(), plot.area).stroke(canvas, stroke);
    }
    beyond.iter().for_each(|overlay| overlay.draw(canvas, &plot));
    plot.axes(canvas, false);
    let point = point.map(|(x, y)| plot.point(x, y));
    point.into_iter().for_each(|point| Mark::Here.draw(canvas, point));
    if grid.level != Level::Plan {
        let (spots, mut taken) = (Spots::new(&grid.cells, plot.area, point.as_slice()), Taken::default());
        let font = Font { halo: Some(Colour::WHITE), ..Font::new(12.0, Colour::DARK).anchored(Anchor::Middle) };
        for (position, (region, spot)) in grid.regions.iter().zip(spots.deepest(DISTINCT)).enumerate() {
            let room = spot.map(|spot| Rect::around(spot, font.width(&region.label) + 6.0, 16.0));
            if let Some(room) = room.filter(|&room| spots.holds(position, room) && taken.claim(room)) {
                canvas.text(room.centre(), &region.label, font);
            }
        }
    }
    reading::record(canvas, &plot, grid, Some(field));
}

/// `regrets` are the plan's costs above those of the `grid`.
pub fn regret(canvas: &mut Canvas, subject: &Subject, grid: &Grid, plan: &Plan, regrets: &Cells<f64>) {
    let worst = regrets.values.iter().copied().filter(|regret| regret.is_finite()).reduce(f64::max);
    let worst = worst.map(|worst| match worst > SAME {
        true => format!(" At worst, its {} is {} above the best.", subject.cost(), percent(worst)),
        false => " It is the best wherever it can run.".to_owned(),
    });
    let kept = format!("Plan {} on {} is kept everywhere.", plan.id, words::systems(plan));
    canvas
        .heading(&subject.title("the regret of one plan"), &(subject.slice(grid) + &kept + &worst.unwrap_or_default()));
    let limits = [SAME, 0.05, 0.1, 0.25, 0.5, 1.0, 3.0, 10.0];
    let mut labels = ranges(&limits[1..].iter().map(|&limit| percent(limit)).collect::<Vec<_>>());
    labels.insert(0, "none: it is the best".to_owned());
    let bands = Bands::new(regrets, &limits, labels, Ramp::WARM);
    let entries = bands.legend(canvas, &format!("Its {} above the best", subject.cost()), "it cannot run");
    draw(canvas, subject, grid, &bands, entries, Field { name: "regret", quantity: Quantity::Percent, cells: regrets });
}

pub fn margin(canvas: &mut Canvas, subject: &Subject, grid: &Grid, margins: &Margins) {
    let note = format!("The runner-up is the next best choice of {}. ", words::choices(grid.level));
    let title = subject.title("the margin to the runner-up");
    canvas.heading(&title, &(subject.slice(grid) + &note + "Where it is pale, the choice hardly matters."));
    let limits = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 3.0];
    let cells = &map::tabulate(MARGIN_SIDE, |x, y| map::between(&margins.margin, x, y));
    let bands = Bands::new(cells, &limits, ranges(&limits.map(percent)), Ramp::COOL);
    let entries = bands.legend(canvas, &format!("Runner-up's extra {}", subject.cost()), "no runner-up");
    draw(canvas, subject, grid, &bands, entries, Field { name: "margin", quantity: Quantity::Percent, cells });
}

pub fn cardinality(canvas: &mut Canvas, subject: &Subject, grid: &Grid, operator: &str, rows: &Cells<f64>) {
    let title = subject.title(&format!("the rows that {} outputs", words::clipped(operator)));
    canvas.heading(&title, &(subject.slice(grid) + "Expected rows under each cell's best plan."));
    let finite = || rows.values.iter().copied().filter(|value| value.is_finite());
    let (least, most) = (finite().fold(f64::INFINITY, f64::min), finite().fold(0.0, f64::max));
    // Fractions of a row would use up the colours.
    let floor = if most > 100.0 { 1.0 } else { 0.0 };
    let ruler = Ruler::holding("", Quantity::Plain, finite().map(|value| value.max(floor)));
    let inner =
        ruler.round_values(9).into_iter().filter(|&limit| limit > least * (1.0 + SAME) && limit < most * (1.0 - SAME));
    let (limits, labels): (Vec<f64>, Vec<String>) = ruler.labelled(inner.collect()).into_iter().unzip();
    let labels = if limits.is_empty() { vec![words::plain(most)] } else { ranges(&labels) };
    let bands = Bands::new(rows, &limits, labels, Ramp::COOL);
    let entries = bands.legend(canvas, "Rows", "it does not run");
    draw(canvas, subject, grid, &bands, entries, Field { name: "rows", quantity: Quantity::Plain, cells: rows });
}
