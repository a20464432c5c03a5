//! Measured runs on a plan diagram. At each point the mark has the colour of what was really fastest there.

use indexmap::IndexMap;

use super::regions::Regions;
use super::words::{self, Subject};
use crate::canvas::{Canvas, Colour, DISTINCT, Point, counted};
use crate::chart::{Entry, Mark, Plot, Ruler};
use crate::request::MeasuredRun;

/// Points closer than an axis's length over this share one mark.
const PLACES: f64 = 40.0;

/// The runs that have the same value of every parameter.
struct Site<'a> {
    at: &'a IndexMap<String, f64>,
    place: (f64, f64),
    /// How far its other parameters are from the diagram's, as a sum of relative differences.
    distance: f64,
    /// Median times, fastest first.
    times: Vec<(&'a str, f64)>,
}

pub struct Runs<'a> {
    sites: Vec<Site<'a>>,
    /// By each system that was fastest somewhere.
    colours: IndexMap<&'a str, Colour>,
    left_out: usize,
}

impl<'a> Site<'a> {
    fn new(runs: &[&'a MeasuredRun], place: (f64, f64), subject: &Subject, axes: [&str; 2]) -> Self {
        let mut by_system: IndexMap<&str, Vec<f64>> = IndexMap::new();
        runs.iter().for_each(|run| by_system.entry(&run.system).or_default().push(run.time_ms));
        let median = |(system, mut times): (&'a str, Vec<f64>)| {
            times.sort_by(f64::total_cmp);
            (system, times[times.len() / 2].midpoint(times[(times.len() - 1) / 2]))
        };
        let mut times: Vec<(&str, f64)> = by_system.into_iter().map(median).collect();
        times.sort_by(|one, other| one.1.total_cmp(&other.1).then(one.0.cmp(other.0)));
        let at = &runs[0].at;
        let difference = |(name, value): (&String, &f64)| {
            let own = subject.at.get(name).filter(|&own| own != value && !axes.contains(&name.as_str()))?;
            Some((own - value).abs() / own.abs().max(value.abs()))
        };
        Self { at, place, distance: at.iter().filter_map(difference).sum(), times }
    }

    fn winner(&self) -> Option<&'a str> {
        (self.times.len() > 1).then(|| self.times[0].0)
    }

    fn is_elsewhere(&self) -> bool {
        self.distance > 0.01
    }
}

/// The largest region with the fewest systems beyond the run's own. A run "on polars" still reads its table from
/// wherever the process ties it.
fn region_of(system: &str, regions: &Regions) -> Option<usize> {
    let listed = regions.grid.regions.iter().take(DISTINCT).enumerate();
    let has_all = |systems: &[String]| system.split(" + ").all(|name| systems.iter().any(|own| own == name));
    let fitting = listed.filter(|(_, region)| has_all(&region.plan.systems));
    fitting.min_by_key(|(_, region)| region.plan.systems.len()).map(|(position, _)| position)
}

impl<'a> Runs<'a> {
    pub fn new(canvas: &Canvas, runs: &'a [MeasuredRun], subject: &Subject, regions: &Regions<'a>) -> Self {
        let grid = regions.grid;
        let (axes, x, y) = ([grid.x.parameter.as_str(), &grid.y.parameter], Ruler::of(&grid.x), Ruler::of(&grid.y));
        let place = |run: &MeasuredRun| {
            Some((*run.at.get(axes[0])?, *run.at.get(axes[1])?)).filter(|place| x.holds(place.0) && y.holds(place.1))
        };
        let mut by_point: IndexMap<Vec<(&str, u64)>, Vec<&MeasuredRun>> = IndexMap::new();
        for run in runs.iter().filter(|run| place(run).is_some()) {
            let mut point: Vec<_> = run.at.iter().map(|(name, value)| (name.as_str(), value.to_bits())).collect();
            point.sort_unstable();
            by_point.entry(point).or_default().push(run);
        }
        let left_out = runs.len() - by_point.values().map(Vec::len).sum::<usize>();
        let site = |runs: &Vec<&'a MeasuredRun>| Some(Site::new(runs, place(runs[0])?, subject, axes));
        let mut sites: Vec<Site> = by_point.values().filter_map(site).collect();
        // Of the points that would cover each other, the one most like the diagram is shown.
        sites.sort_by(|one, other| one.distance.total_cmp(&other.distance));
        let mut filled = std::collections::HashSet::new();
        let slot = |share: f64| (share * PLACES).round() as u8;
        sites.retain(|site| filled.insert((slot(x.share(site.place.0)), slot(y.share(site.place.1)))));

        let mut winners: Vec<&str> = sites.iter().filter_map(Site::winner).collect();
        winners.sort_unstable();
        winners.dedup();
        let keys = grid.regions.iter().take(DISTINCT).map(|region| region.key.as_str());
        let spare = canvas.palette.by_key(keys.chain(winners.iter().copied()));
        let mut colours: IndexMap<&str, Colour> = IndexMap::new();
        for winner in winners {
            let own = region_of(winner, regions).map(|region| regions.colours[region]);
            let free = own.filter(|own| !colours.values().any(|taken| taken == own));
            colours.insert(winner, free.unwrap_or(spare[winner]));
        }
        Self { sites, colours, left_out }
    }

    pub fn legend(&self) -> Vec<Entry> {
        let fastest =
            |(system, &colour): (&&str, &Colour)| Entry::new(Mark::Circle(colour), format!("fastest: {system}"));
        let mut entries: Vec<Entry> = self.colours.iter().take(DISTINCT).map(fastest).collect();
        if self.sites.iter().any(|site| site.winner().is_none()) {
            entries.push(Entry::new(Mark::Circle(Colour::WHITE), "only one system was run"));
        }
        if self.sites.iter().any(Site::is_elsewhere) {
            entries.push(Entry::new(
                Mark::Diamond(Colour::WHITE),
                "a diamond: run at other values of the fixed parameters",
            ));
        }
        if self.left_out > 0 || !entries.is_empty() {
            let left_out = (self.left_out > 0).then(|| format!("{} not on these axes", counted(self.left_out, "run")));
            entries.insert(0, Entry::new(Mark::Heading, "Measured runs").detail(left_out.unwrap_or_default()));
        }
        entries
    }

    /// Draws the marks, and returns where they are.
    pub fn draw(&self, canvas: &mut Canvas, plot: &Plot) -> Vec<Point> {
        let draw = |site: &Site| {
            let colour = site.winner().map_or(Colour::WHITE, |winner| self.colours[winner]);
            let mark = if site.is_elsewhere() { Mark::Diamond(colour) } else { Mark::Circle(colour) };
            let times = site.times.iter().map(|(system, time)| format!("\n{system}: {}", words::time(*time)));
            let point = plot.point(site.place.0, site.place.1);
            canvas.with_tip(&(words::values(site.at) + &times.collect::<String>()), |canvas| mark.draw(canvas, point));
            point
        };
        self.sites.iter().rev().map(draw).collect()
    }
}
