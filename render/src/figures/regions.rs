//! The plan diagram: which choice wins where.

use breakeven_engine::Level;
use breakeven_engine::sweep::{Cells, Grid, Margins};

use super::runs::Runs;
use super::words::{self, Subject, percent};
use crate::canvas::{Anchor, Canvas, Colour, DISTINCT, Font, Point, Quantity, Rect, Stroke, Taken, counted};
use crate::chart::{Border, Entry, Field, Map, Mark, Plot, Ruler, Spots, Texture, legend, reading};
use crate::request::MeasuredRun;

/// Under a fitted model, a cell is a toss-up from this chance that the runner-up is the better one.
const TOSS_UP_CHANCE: f64 = 0.25;
/// Under any other model, it is one up to this margin.
const TOSS_UP_MARGIN: f64 = 0.05;

/// A grid's regions with their colours and numbers.
pub struct Regions<'a> {
    pub grid: &'a Grid,
    pub colours: Vec<Colour>,
    /// Each region's number in the legend, if it is there.
    pub numbers: Vec<Option<usize>>,
}

impl<'a> Regions<'a> {
    pub fn new(canvas: &Canvas, grid: &'a Grid) -> Self {
        let colours = canvas.palette.assign(grid.regions.iter().map(|region| region.key.as_str()));
        Self {
            grid,
            colours,
            numbers: (1..=grid.regions.len()).map(|number| (number <= DISTINCT).then_some(number)).collect(),
        }
    }

    pub fn legend(&self, canvas: &Canvas) -> Vec<Entry> {
        let Grid { regions, level, no_plan_share, .. } = self.grid;
        let heading = Entry::new(Mark::Heading, words::capitalized(words::choices(*level))).value("Share");
        let mut entries = vec![heading];
        for (position, region) in regions.iter().take(DISTINCT).enumerate() {
            let (name, detail) = words::split_label(&region.label, *level, &region.plan.systems);
            let mark = Mark::Numbered(self.colours[position], position + 1);
            entries.push(Entry::new(mark, name).detail(detail).value(percent(region.share)));
        }
        if let Some(rest) = regions.get(DISTINCT..).filter(|rest| !rest.is_empty()) {
            let mark = Mark::Mosaic([0, 1, 2].map(|strip| self.colours[DISTINCT + strip % rest.len()]));
            let entry = Entry::new(mark, counted(rest.len(), "smaller region"));
            let detail = format!("in pale colours, at most {} each", percent(rest[0].share));
            entries.push(entry.detail(detail).value(percent(rest.iter().map(|region| region.share).sum())));
        }
        if *no_plan_share > 0.0 {
            entries
                .push(Entry::new(Mark::Swatch(canvas.ink.no_plan), "no plan can run").value(percent(*no_plan_share)));
        }
        entries
    }

    /// Fills the regions, faded towards the page by `fade`.
    pub fn paint(&self, canvas: &mut Canvas, plot: &Plot, fade: f64) {
        let regions = &self.grid.regions;
        let tips: Vec<&str> = regions.iter().map(|region| region.label.as_str()).chain(["no plan can run"]).collect();
        let colours: Vec<Colour> = self.colours.iter().map(|colour| colour.towards(canvas.ink.page, fade)).collect();
        let border = Stroke::new(canvas.ink.page, if regions.len() > DISTINCT { 0.5 } else { 1.0 });
        Map::new(&self.grid.cells, regions.len(), plot.area).fill(canvas, &colours, &tips, Border::Line(border));
    }

    /// Numbers the regions, and names those that have room, so that nobody depends on colour alone.
    pub fn label(&self, canvas: &mut Canvas, plot: &Plot, marks: &[Point], taken: &mut Taken) {
        let spots = Spots::new(&self.grid.cells, plot.area, marks);
        let count = self.numbers.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        for (region, spot) in spots.deepest(count).into_iter().enumerate() {
            let (Some(spot), Some(number)) = (spot, self.numbers[region]) else { continue };
            let (colour, name) = (self.colours[region], &self.grid.regions[region].label);
            let font = Font::new(12.0, colour.contrast()).bold().anchored(Anchor::Middle);
            let named = format!("{number} · {name}");
            let room = Rect::around(spot, font.width(&named) + 14.0, 20.0);
            if self.grid.level != Level::Plan && spots.holds(region, room) && taken.claim(room) {
                canvas.rect(room, 4.0, Some(colour), None);
                canvas.text(spot, &named, font);
                continue;
            }
            let room = Rect::around(spot, 20.0, 18.0).within(plot.area);
            if taken.claim(room) {
                canvas.with_tip(name, |canvas| Mark::Numbered(colour, number).draw(canvas, room.centre()));
            }
        }
    }
}

/// Lays out a plot over a grid's axes, with its legend.
pub fn plot(canvas: &mut Canvas, grid: &Grid, entries: &[Entry]) -> Plot {
    let room = legend::beside(canvas, entries);
    Plot::new(canvas, room, Ruler::of(&grid.x), Ruler::of(&grid.y))
}

/// A grid's costs, for hovering.
pub fn costs(grid: &Grid) -> Option<Field<'_>> {
    let name = words::cost(grid.objective);
    grid.costs().map(|cells| Field { name, quantity: Quantity::of(grid.objective), cells })
}

/// The share of a mask's cells that are 1.
pub fn share(mask: &Cells<u16>) -> f64 {
    mask.values.iter().filter(|&&cell| cell == 1).count() as f64 / mask.values.len() as f64
}

/// A texture over some cells.
pub struct Overlay<'a> {
    pub mask: &'a Cells<u16>,
    pub texture: Texture,
    pub meaning: &'a str,
}

impl<'a> Overlay<'a> {
    pub fn beyond_data(grid: &'a Grid) -> Option<Self> {
        Self::hatching(grid.extrapolated.as_ref()?)
    }

    /// Marks the cells that are 1 as beyond the data, if there are any.
    pub fn hatching(mask: &'a Cells<u16>) -> Option<Self> {
        mask.values.contains(&1).then_some(Self { mask, texture: Texture::Hatch, meaning: "beyond the measured data" })
    }

    pub fn entry(&self) -> Entry {
        Entry::new(Mark::Texture(self.texture), self.meaning).value(percent(share(self.mask)))
    }

    pub fn draw(&self, canvas: &mut Canvas, plot: &Plot) {
        Map::cover(canvas, self.mask, plot.area, self.texture);
    }
}

fn toss_ups(margins: &Margins) -> (Cells<u16>, String) {
    let mask = |cells: &Cells<f64>, is_close: fn(f64) -> bool| Cells {
        width: cells.width,
        values: cells.values.iter().map(|&value| u16::from(is_close(value))).collect(),
    };
    match &margins.chance {
        Some(chance) => (
            mask(chance, |chance| chance >= TOSS_UP_CHANCE),
            format!("toss-up: the runner-up has a chance of {} or more", percent(TOSS_UP_CHANCE)),
        ),
        None => (
            mask(&margins.margin, |margin| margin <= TOSS_UP_MARGIN),
            format!("toss-up: the runner-up is within {}", percent(TOSS_UP_MARGIN)),
        ),
    }
}

/// Where the question's point lies, if it is on the grid.
pub fn here(subject: &Subject, grid: &Grid) -> Option<((f64, f64), Entry)> {
    let [x, y] = [&grid.x, &grid.y]
        .map(|axis| subject.at.get_key_value(&axis.parameter).filter(|(_, value)| Ruler::of(axis).holds(**value)));
    let (x, y) = (x?, y?);
    Some(((*x.1, *y.1), Entry::new(Mark::Here, words::values([x, y]))))
}

pub fn draw(canvas: &mut Canvas, subject: &Subject, grid: &Grid, margins: Option<&Margins>, runs: &[MeasuredRun]) {
    let title = subject.title(&format!("the {} {}", subject.best(), words::choices(grid.level)));
    let cells = format!("{} × {} cells", grid.x.values.len(), grid.y.values.len());
    canvas.heading(&title, &format!("{}{} in {cells}.", subject.slice(grid), counted(grid.regions.len(), "region")));

    let regions = Regions::new(canvas, grid);
    let toss_ups = margins.map(toss_ups);
    let dotted = toss_ups.as_ref().map(|(mask, meaning)| Overlay { mask, texture: Texture::Dots, meaning });
    let overlays: Vec<Overlay> = Overlay::beyond_data(grid).into_iter().chain(dotted).collect();
    let (point, point_entry) = here(subject, grid).unzip();
    let runs = Runs::new(canvas, runs, subject, &regions);
    let mut entries = regions.legend(canvas);
    entries.extend(overlays.iter().map(Overlay::entry).chain(point_entry).chain(runs.legend()));

    let plot = plot(canvas, grid, &entries);
    regions.paint(canvas, &plot, 0.0);
    overlays.iter().for_each(|overlay| overlay.draw(canvas, &plot));
    plot.axes(canvas, false);
    let mut marks = runs.draw(canvas, &plot);
    let point = point.map(|(x, y)| plot.point(x, y));
    marks.extend(point);
    if let Some(point) = point {
        Mark::Here.draw(canvas, point);
    }
    regions.label(canvas, &plot, &marks, &mut Taken::default());
    reading::record(canvas, &plot, grid, costs(grid));
}
