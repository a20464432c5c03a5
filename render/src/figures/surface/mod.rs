//! The best cost as a surface, coloured by the winning region.

mod patch;
mod view;

use breakeven_engine::sweep::{Cells, Grid};

use self::patch::{PATCHES, Patch};
use self::view::{CORNERS, View};
use super::regions::{Overlay, Regions};
use super::words::Subject;
use crate::canvas::{Canvas, DISTINCT, Rect, Taken};
use crate::chart::{Mark, Ruler, Spots, legend, map};
use crate::request::DiagramRequest;

const DEFAULT_ELEVATION: f64 = 28.0;
const TICKS: usize = 8;
/// The views to choose from, each with another corner in front.
const AZIMUTHS: [f64; 4] = [38.0, -38.0, 142.0, -142.0];

/// Of the request, it takes the angles to look from.
pub fn draw(canvas: &mut Canvas, subject: &Subject, grid: &Grid, costs: &Cells<f64>, request: &DiagramRequest) {
    let note = format!("{}Height is the {}, and colour is what wins.", subject.slice(grid), subject.cost());
    canvas.heading(&subject.title(&format!("the {} of the best plan", subject.cost())), &note);
    let regions = Regions::new(canvas, grid);
    let mut entries = regions.legend(canvas);
    entries.extend(Overlay::beyond_data(grid).iter().map(Overlay::entry));
    let room = legend::beside(canvas, &entries);
    let (height, font) =
        (Ruler::holding(subject.cost(), subject.quantity(), costs.values.iter().copied()), canvas.font(12.0));
    let labels = height.labelled(height.round_values(TICKS));
    let left = labels.iter().map(|tick| font.width(&tick.1)).fold(46.0, f64::max) + 32.0;
    let inner = Rect::new(room.left + left, room.top + 6.0, room.width - left - 44.0, room.height - 6.0 - 40.0);

    // With the cheapest corner in front, the surface rises away from the viewer and hides the least of itself.
    let seen_from = |azimuth: f64| View::new(azimuth, request.elevation.unwrap_or(DEFAULT_ELEVATION), inner);
    let in_front = |view: &View| {
        let (x, y) = CORNERS[view.front()];
        map::between(costs, 0.1 + 0.8 * x, 0.1 + 0.8 * y).min(f64::MAX)
    };
    let lowest = || AZIMUTHS.map(seen_from).into_iter().min_by(|one, other| in_front(one).total_cmp(&in_front(other)));
    let view = request.azimuth.map(seen_from).or_else(lowest).unwrap_or_else(|| seen_from(AZIMUTHS[0]));

    let mut edges = view.edges().into_iter();
    let rulers = [Ruler::of(&grid.x), Ruler::of(&grid.y), height].map(|ruler| {
        let [start, end] = edges.next().unwrap_or_default();
        ruler.with_ticks(TICKS, |gap, one, other| {
            let wide = (font.width(one) + font.width(other)) / 2.0 + 10.0;
            gap * (end.0 - start.0).abs() >= wide || gap * (end.1 - start.1).abs() >= 22.0
        })
    });
    view.walls(canvas, &rulers);
    let patch = |position: usize| Patch::new(position, &grid.cells, costs, &rulers[2], &view);
    let mut patches: Vec<Patch> = (0..PATCHES * PATCHES).filter_map(patch).collect();
    patches.sort_by_cached_key(|patch| (view.nearness(patch.middle.0, patch.middle.1) * 1e3) as i64);
    writeln!(canvas, r#"<g fill-rule="evenodd" stroke-width=".5">"#);
    patches.iter().for_each(|patch| patch.draw(canvas, &regions));
    writeln!(canvas, "</g>");
    let mut taken = Taken::default();
    view.axes(canvas, &rulers, room, &mut taken);
    number(canvas, &regions, &patches, &mut taken);
}

/// Numbers each region whose middle is in sight. The patches are sorted from far to near.
fn number(canvas: &mut Canvas, regions: &Regions, patches: &[Patch], taken: &mut Taken) {
    let spots = Spots::new(&regions.grid.cells, Rect::new(0.0, 0.0, 1.0, 1.0), &[]);
    for (region, spot) in spots.deepest(DISTINCT).into_iter().enumerate() {
        let Some((x, down)) = spot else { continue };
        let through =
            |patch: &Patch| [x - patch.middle.0, 1.0 - down - patch.middle.1].map(|off| 0.5 + off * PATCHES as f64);
        let Some(own) = patches.iter().position(|patch| through(patch).iter().all(|part| (0.0..=1.0).contains(part)))
        else {
            continue;
        };
        let [x, y] = through(&patches[own]);
        let point = patches[own].point(x, y);
        if !patches[own + 1..].iter().any(|nearer| nearer.covers(point)) && taken.claim(Rect::around(point, 20.0, 18.0))
        {
            let mark = Mark::Numbered(regions.colours[region], region + 1);
            canvas.with_tip(&regions.grid.regions[region].label, |canvas| mark.draw(canvas, point));
        }
    }
}
