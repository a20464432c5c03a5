//! Two models in one diagram: the regions under each, and how the best cost changes.

use breakeven_engine::sweep::{Cells, Grid, Region};
use indexmap::IndexMap;

use super::bands::{self, Bands};
use super::regions::{self, Overlay, Regions};
use super::words::{self, Subject, percent};
use crate::canvas::{Canvas, DISTINCT, Quantity, Ramp, Rect, Taken, counted};
use crate::chart::{Entry, FOOT, Field, Mark, Plot, Ruler, Texture, legend, reading};

/// The sweep under one of the two models.
pub struct Side<'a> {
    pub name: &'a str,
    pub grid: &'a Grid,
    pub costs: &'a Cells<f64>,
}

/// 1 where the two grids have different answers.
fn changed(first: &Grid, second: &Grid) -> Cells<u16> {
    let positions: IndexMap<&str, u16> = second.regions.iter().map(|region| (region.key.as_str(), region.id)).collect();
    let same: Vec<Option<u16>> =
        first.regions.iter().map(|region| positions.get(region.key.as_str()).copied()).collect();
    let differs =
        |(&one, &other): (&u16, &u16)| same.get(usize::from(one)).map_or(one != other, |&same| same != Some(other));
    let values = first.cells.values.iter().zip(&second.cells.values).map(|cells| u16::from(differs(cells))).collect();
    Cells { width: first.cells.width, values }
}

/// By key, a region and its share under each model, largest first.
fn united<'a>(sides: &[Side<'a>; 2]) -> IndexMap<&'a str, (&'a Region, [f64; 2])> {
    let mut united = IndexMap::new();
    for (position, side) in sides.iter().enumerate() {
        for region in &side.grid.regions {
            united.entry(region.key.as_str()).or_insert((region, [0.0; 2])).1[position] = region.share;
        }
    }
    united.sort_by(|_, one, _, other| (other.1[0] + other.1[1]).total_cmp(&(one.1[0] + one.1[1])));
    united
}

pub fn draw(canvas: &mut Canvas, subject: &Subject, sides: [Side; 2]) {
    let (grid, names) = (sides[0].grid, [0, 1].map(|side| words::clipped(sides[side].name)));
    let changed = changed(grid, sides[1].grid);
    let note = format!("The answer differs in {} of the cells.", percent(regions::share(&changed)));
    canvas.heading(&subject.title(&format!("{} against {}", names[0], names[1])), &(subject.slice(grid) + &note));
    canvas.wanted_bottom = None;

    let united = united(&sides);
    let colours = canvas.palette.by_key(united.keys().copied());
    let columns = if canvas.is_narrow() { 1 } else { 2 };
    let (width, top) = (canvas.room() / columns as f64, canvas.top);
    let height = (width * 0.8).max(240.0).round() + FOOT / 2.0;
    for (position, side) in sides.iter().enumerate() {
        let corner =
            (canvas.margin + (position % columns) as f64 * width, top + (position / columns) as f64 * (height + 36.0));
        let room = Rect::new(corner.0, corner.1 + 22.0, width, height);
        let plot = Plot::new(canvas, room, Ruler::of(&grid.x), Ruler::of(&grid.y));
        let font = canvas.font(13.0).bold();
        canvas.text((plot.area.left, corner.1 + 8.0), &font.shorten(side.name, plot.area.width), font);
        let keys = || side.grid.regions.iter().map(|region| region.key.as_str());
        let number = |key: &str| united.get_index_of(key).filter(|&rank| rank < DISTINCT).map(|rank| rank + 1);
        let regions = Regions {
            grid: side.grid,
            colours: keys().map(|key| colours[key]).collect(),
            numbers: keys().map(number).collect(),
        };
        regions.paint(canvas, &plot, 0.0);
        Overlay::beyond_data(side.grid).iter().for_each(|overlay| overlay.draw(canvas, &plot));
        plot.axes(canvas, false);
        regions.label(canvas, &plot, &[], &mut Taken::default());
        reading::record(canvas, &plot, side.grid, regions::costs(side.grid));
        canvas.top = room.bottom() + 16.0;
    }

    let shift = |[first, second]: [f64; 2]| format!("{} → {}", percent(first), percent(second));
    let entry = |(rank, (key, (region, shares))): (usize, (&&str, &(&Region, [f64; 2])))| {
        let (name, detail) = words::split_label(&region.label, grid.level, &region.plan.systems);
        Entry::new(Mark::Numbered(colours[key], rank + 1), name).detail(detail).value(shift(*shares))
    };
    let mut entries: Vec<Entry> = united.iter().take(DISTINCT).enumerate().map(entry).collect();
    if let Some(rest) = colours.get_range(DISTINCT..).filter(|rest| !rest.is_empty()) {
        let mark = Mark::Mosaic([0, 1, 2].map(|strip| rest[strip % rest.len()]));
        entries.push(Entry::new(mark, counted(rest.len(), "smaller region")));
    }
    let no_plan = [0, 1].map(|side| sides[side].grid.no_plan_share);
    if no_plan != [0.0; 2] {
        entries.push(Entry::new(Mark::Swatch(canvas.ink.no_plan), "no plan can run").value(shift(no_plan)));
    }
    if let Some(overlay) = sides.iter().find_map(|side| Overlay::beyond_data(side.grid)) {
        entries.push(Entry::new(Mark::Texture(overlay.texture), overlay.meaning));
    }
    legend::across(canvas, &entries);
    canvas.top += 18.0;
    change_of_cost(canvas, subject, &sides, &changed);
}

fn change_of_cost(canvas: &mut Canvas, subject: &Subject, sides: &[Side; 2], changed: &Cells<u16>) {
    let note = format!("How “{}” differs from “{}”.", words::clipped(sides[1].name), words::clipped(sides[0].name));
    canvas.heading(&format!("The change in the best {}", subject.cost()), &note);
    let limits = [-0.5, -0.25, -0.1, -0.01, 0.01, 0.1, 0.25, 1.0];
    let labels = [
        "over 50% less",
        "25% to 50% less",
        "10% to 25% less",
        "1% to 10% less",
        "within 1%",
        "1% to 10% more",
        "10% to 25% more",
        "25% to 100% more",
        "over 100% more",
    ];
    let cells = &bands::excess(sides[1].costs, sides[0].costs);
    let bands = Bands::new(cells, &limits, labels.map(str::to_owned).into(), Ramp::DIVERGING);
    let overlay = Overlay { mask: changed, texture: Texture::Dots, meaning: "the answer differs" };
    let mut entries = bands.legend(canvas, &words::capitalized(subject.cost()), "one of them has no plan");
    entries.push(overlay.entry());
    let plot = regions::plot(canvas, sides[1].grid, &entries);
    bands.paint(canvas, &plot);
    overlay.draw(canvas, &plot);
    plot.axes(canvas, false);
    reading::record(canvas, &plot, sides[1].grid, Some(Field { name: "change", quantity: Quantity::Percent, cells }));
}
