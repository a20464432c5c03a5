//! Lines of equal cost over the regions, by marching squares.

use breakeven_engine::process::Scale;
use breakeven_engine::sweep::{Cells, Grid};

use super::regions::{self, Overlay, Regions};
use super::words::Subject;
use crate::canvas::{Anchor, Canvas, Font, Point, Rect, Stroke, Stroked, Taken, Through};
use crate::chart::{Entry, Mark, Plot, Ruler, map, reading};

const SIDE: usize = 140;
const LINES: usize = 12;

/// The pieces of the line at which the values pass `level`.
fn pieces(values: &Cells<f64>, level: f64, plot: &Plot) -> Vec<[Point; 2]> {
    let mut pieces = Vec::new();
    for (i, j) in (0..SIDE - 1).flat_map(|j| (0..SIDE - 1).map(move |i| (i, j))) {
        let corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)];
        let heights = corners.map(|(i, j)| values.at(i, j) - level);
        if heights.iter().any(|height| height.is_nan()) {
            continue;
        }
        let crossing = |side: usize| {
            let (next, last) = ((side + 1) % 4, (SIDE - 1) as f64);
            let part = heights[side] / (heights[side] - heights[next]);
            let along = |from: usize, to: usize| (from as f64 + (to as f64 - from as f64) * part) / last;
            plot.at_shares(along(corners[side].0, corners[next].0), along(corners[side].1, corners[next].1))
        };
        let mut crossed = (0..4).filter(|&side| (heights[side] > 0.0) != (heights[(side + 1) % 4] > 0.0)).map(crossing);
        while let (Some(from), Some(to)) = (crossed.next(), crossed.next()) {
            pieces.push([from, to]);
        }
    }
    pieces
}

pub fn draw(canvas: &mut Canvas, subject: &Subject, grid: &Grid, costs: &Cells<f64>) {
    canvas.heading(&subject.title(&format!("lines of equal {}", subject.cost())), &subject.slice(grid));
    let ruler = Ruler::holding("", subject.quantity(), costs.values.iter().copied());
    let levels = ruler.labelled(ruler.round_values(LINES));
    let (regions, beyond, stroke) =
        (Regions::new(canvas, grid), Overlay::beyond_data(grid), Stroke::new(canvas.ink.text, 1.2));
    let mut entries = regions.legend(canvas);
    entries.push(Entry::new(Mark::Line(stroke), format!("equal {} of the best plan", subject.cost())));
    entries.extend(beyond.iter().map(Overlay::entry));
    let plot = regions::plot(canvas, grid, &entries);
    regions.paint(canvas, &plot, 0.45);
    beyond.iter().for_each(|overlay| overlay.draw(canvas, &plot));

    let even = |cost: f64| if ruler.scale == Scale::Log { cost.clamp(f64::MIN_POSITIVE, f64::MAX).ln() } else { cost };
    let values = map::tabulate(SIDE, |x, y| even(map::between(costs, x, y)));
    let lines: Vec<Vec<[Point; 2]>> = levels.iter().map(|level| pieces(&values, even(level.0), &plot)).collect();
    write!(canvas, r#"<path fill="none" stroke-linecap="round"{} d=""#, Stroked(Some(stroke)));
    lines.iter().flatten().for_each(|piece| write!(canvas, "{}", Through(piece)));
    writeln!(canvas, r#""/>"#);
    plot.axes(canvas, false);

    let font = Font { halo: Some(canvas.ink.page), ..canvas.font(12.0).bold().anchored(Anchor::Middle) };
    let mut taken = Taken::default();
    let mut marks: Vec<Point> = lines.iter().flatten().map(|piece| piece[0]).collect();
    for ((_, label), line) in levels.iter().zip(&lines) {
        // From the middle of the line outwards, until a place is free.
        let mut places: Vec<usize> = (0..line.len()).collect();
        places.sort_by_key(|&place| place.abs_diff(line.len() / 2));
        let room = |place: usize| Rect::around(line[place][0], font.width(label) + 8.0, 18.0).within(plot.area);
        if let Some(room) = places.into_iter().map(room).find(|&room| taken.claim(room)) {
            canvas.text(room.centre(), label, font);
            marks.extend([room.left, room.right()].map(|x| (x, room.centre().1)));
        }
    }
    regions.label(canvas, &plot, &marks, &mut taken);
    reading::record(canvas, &plot, grid, regions::costs(grid));
}
