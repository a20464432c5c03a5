//! Pictures of made-up data, which need no search.

use breakeven_engine::process::Scale;
use breakeven_engine::sweep::{Axis, Cells, Grid, NO_REGION, Region};
use breakeven_engine::{Level, Objective, Plan};
use breakeven_render::{DiagramRequest, Format, MeasuredRun, Prediction, accuracy, plan_diagram};
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree;

use crate::support::{ODD_NAMES, assert_says, legible, request, text};

fn axis(parameter: &str, scale: Scale, [from, to]: [f64; 2], count: usize) -> Axis {
    let values = (0..count).map(|at| scale.between(from, to, at as f64 / (count - 1) as f64)).collect();
    Axis { parameter: parameter.to_owned(), scale, unit: None, values }
}

fn grid(width: usize, cells: Vec<u16>, labels: &[String]) -> Grid {
    let share = |id: u16| cells.iter().filter(|&&cell| cell == id).count() as f64 / cells.len() as f64;
    let region = |(id, label): (u16, &String)| Region {
        id,
        key: label.clone(),
        label: label.clone(),
        share: share(id),
        at: [0.0; 2],
        plan: Plan { systems: vec![label.clone()], ..Plan::default() },
    };
    Grid {
        x: axis("rows", Scale::Log, [10.0, 1e6], width),
        y: axis("share", Scale::Linear, [0.0, 1.0], cells.len() / width),
        level: Level::System,
        objective: Objective::Time,
        regions: (0..).zip(labels).map(region).collect(),
        no_plan_share: share(NO_REGION),
        cells: Cells { width, values: cells },
        time_ms: None,
        money: None,
        extrapolated: None,
    }
}

fn numbered(count: usize) -> Vec<String> {
    (0..count).map(|region| format!("system{region}")).collect()
}

/// Round regions, the first the largest, and a corner without a plan.
fn bubbles(side: usize, labels: &[String]) -> Grid {
    let mut dice = fastrand::Rng::with_seed(labels.len() as u64);
    let centres: Vec<(f64, f64)> = labels.iter().map(|_| (dice.f64(), dice.f64())).collect();
    let cell = |cell: usize| {
        let (x, y) = ((cell % side) as f64 / side as f64, (cell / side) as f64 / side as f64);
        let distance =
            |region: usize| (x - centres[region].0).hypot(y - centres[region].1) * (2.0 + region as f64).sqrt();
        let nearest = (0..labels.len()).min_by(|&one, &other| distance(one).total_cmp(&distance(other))).unwrap();
        if x + y > 1.8 { NO_REGION } else { nearest as u16 }
    };
    grid(side, (0..side * side).map(cell).collect(), labels)
}

/// The rings of the path with that title, in pixels, and the frame as left, bottom, width and height.
fn rings(svg: &str, title: &str) -> (Vec<Vec<(f64, f64)>>, [f64; 4]) {
    let document = roxmltree::Document::parse(svg).unwrap();
    let numbers = |text: &str| -> Vec<f64> {
        text.replace('-', " -").split_whitespace().map(|number| number.parse().unwrap()).collect()
    };
    let frame = document
        .descendants()
        .find(|node| node.has_tag_name("rect") && node.attribute("fill") == Some("none"))
        .unwrap();
    let [left, top, width, height] =
        ["x", "y", "width", "height"].map(|name| frame.attribute(name).unwrap().parse::<f64>().unwrap());
    let has_title = |node: &roxmltree::Node| {
        node.has_tag_name("path") && node.first_child().and_then(|child| child.text()) == Some(title)
    };
    let rings = document.descendants().filter(has_title).flat_map(|path| {
        let matrix = numbers(
            path.parent()
                .unwrap()
                .attribute("transform")
                .unwrap()
                .trim_matches(|letter: char| letter.is_alphabetic() || "()".contains(letter)),
        );
        path.attribute("d").unwrap().split_terminator('z').map(move |ring| {
            let mut at = (matrix[4], matrix[5]);
            let travel = |by: &[f64]| {
                at = (at.0 + by[0] * matrix[0], at.1 + by[1] * matrix[3]);
                at
            };
            numbers(&ring.replace(['M', 'l'], " ")).chunks(2).map(travel).collect()
        })
    });
    (rings.collect(), [left, top + height, width, height])
}

/// Checks by the even-odd rule that each chosen cell lies in its own region's path and in no other.
fn assert_covers(grid: &Grid, is_chosen: impl Fn(usize, usize) -> bool) {
    let svg = text(plan_diagram(grid, &DiagramRequest::default()));
    let (columns, rows) = (grid.x.values.len(), grid.y.values.len());
    let titles =
        grid.regions.iter().map(|region| (region.id, region.label.as_str())).chain([(NO_REGION, "no plan can run")]);
    for (id, title) in titles {
        let (rings, [left, bottom, width, height]) = rings(&svg, title);
        let share = |at: usize, count: usize| (at as f64 / (count - 1) as f64).clamp(1e-4, 1.0 - 1e-4);
        for j in 0..rows {
            let y = bottom - height * share(j, rows) + 1e-3;
            let edges = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
            let crossing = edges.filter(|(from, to)| (from.1 > y) != (to.1 > y));
            let crossings: Vec<f64> =
                crossing.map(|(from, to)| from.0 + (to.0 - from.0) * (y - from.1) / (to.1 - from.1)).collect();
            for i in (0..columns).filter(|&i| is_chosen(i, j)) {
                let is_inside = crossings.iter().filter(|&&x| x < left + width * share(i, columns)).count() % 2 == 1;
                assert_eq!(is_inside, grid.cells.at(i, j) == id, "cell {i}, {j} of {columns} × {rows} and {title}");
            }
        }
    }
}

#[test]
fn each_cell_of_any_grid_lies_in_its_own_region() {
    let mut dice = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (width, height, count, stickiness) = (dice.usize(2..70), dice.usize(2..20), dice.u16(1..6), dice.f64());
        let mut cells: Vec<u16> = Vec::new();
        for cell in 0..width * height {
            let neighbour =
                cell.checked_sub(if dice.bool() { 1 } else { width }).filter(|_| dice.f64() < stickiness.sqrt());
            let fresh = Some(dice.u16(0..=count)).filter(|&region| region < count).unwrap_or(NO_REGION);
            cells.push(neighbour.map_or(fresh, |neighbour| cells[neighbour]));
        }
        assert_covers(&grid(width, cells, &numbered(count.into())), |_, _| true);
    }
}

#[test]
fn smoothing_moves_no_cell_that_is_not_on_a_border() {
    let grid = bubbles(300, &numbered(20));
    let near = |at: usize| at.saturating_sub(1)..(at + 2).min(300);
    assert_covers(&grid, |i, j| near(i).all(|x| near(j).all(|y| grid.cells.at(x, y) == grid.cells.at(i, j))));
}

#[test]
fn any_number_of_regions_is_legible_at_any_width() {
    for count in [1, 10, 200] {
        let grid = bubbles(300, &numbered(count));
        for width in [320, 700, 960, 2400] {
            let svg = legible(&format!("regions-{count}-{width}"), &request(&format!("width: {width}")), |request| {
                plan_diagram(&grid, request)
            });
            assert_says(&svg, &["no plan can run", "rows, log scale", "system0"]);
            assert_eq!(svg.contains("186 smaller regions"), count == 200);
        }
    }
}

#[test]
fn listed_regions_never_share_a_colour_and_given_colours_hold() {
    let svg =
        text(plan_diagram(&bubbles(60, &numbered(14)), &request("colours: {system5: '#56b4e9', system9: '#123456'}")));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let paths = document.descendants().filter(|node| node.has_tag_name("path") && node.has_children());
    let mut fills: Vec<&str> = paths.map(|path| path.attribute("fill").unwrap()).collect();
    assert_eq!((fills[5], fills[9]), ("#56b4e9", "#123456"));
    fills.sort_unstable();
    fills.dedup();
    assert_eq!(fills.len(), 15);
}

#[test]
fn ticks_suit_any_range() {
    let cases: [(Scale, [f64; 2], &str); 9] = [
        (Scale::Log, [10.0, 1e6], "10 100 1k 10k 100k 1M"),
        (Scale::Log, [0.001, 1.0], "0.001 0.002 0.005 0.01"),
        (Scale::Log, [1200.0, 1900.0], "1.2k 1.3k"),
        (Scale::Log, [1e-300, 1e300], "1e"),
        (Scale::Linear, [0.0, 1.0], "0 0.1 0.2 0.3"),
        (Scale::Linear, [-5.0, 5.0], "-1 0 1"),
        (Scale::Linear, [1e6, 1e6 + 1.0], "1.0000002M"),
        (Scale::Linear, [0.0, 1e300], "e299"),
        (Scale::Linear, [7.0, 7.0], "7"),
    ];
    for (position, (scale, range, ticks)) in cases.into_iter().enumerate() {
        let grid = Grid { x: axis("x", scale, range, 9), y: axis("y", scale, range, 9), ..bubbles(9, &numbered(2)) };
        assert_says(
            &legible(&format!("ticks-{position}"), &request("{}"), |request| plan_diagram(&grid, request)),
            &[ticks],
        );
    }
}

#[test]
fn names_stay_text() {
    let labels: Vec<String> = ODD_NAMES
        .iter()
        .chain(&["nul\0 and \u{202e}reversed", "混合 + mixed + مختلط"])
        .map(|&name| name.to_owned())
        .collect();
    let mut grid = bubbles(300, &labels);
    (grid.x.parameter, grid.y.parameter) = (ODD_NAMES[5].to_owned(), ODD_NAMES[2].to_owned());
    grid.extrapolated =
        Some(Cells { width: 100, values: (0..10_000).map(|cell| u16::from(cell % 100 + cell / 300 > 85)).collect() });
    for theme in ["light", "dark"] {
        let request = request(&format!("{{theme: {theme}, title: '</title><script>'}}"));
        let svg = legible(&format!("names-{theme}"), &request, |request| plan_diagram(&grid, request));
        assert_says(&svg, &[ODD_NAMES[0], ODD_NAMES[1], ODD_NAMES[2], ODD_NAMES[4], "beyond the measured data"]);
        assert!(!svg.contains("<script") && svg.contains("مختلط</tspan>\u{200e}"));
        let page = text(plan_diagram(&grid, &DiagramRequest { format: Format::Html, ..request }));
        assert_eq!((page.matches("<script").count(), page.matches("</script").count()), (2, 2));
    }
}

#[test]
fn a_png_shows_the_region_and_its_text() {
    let grid = grid(2, vec![0; 4], &numbered(1));
    let png = plan_diagram(&grid, &request("{format: png, colours: {system0: '#123456'}}")).unwrap().bytes;
    let pixels = Pixmap::decode_png(&png).unwrap();
    let colour = |x: u32, y: u32| pixels.pixel(x, y).map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).unwrap();
    assert_eq!((pixels.width(), colour(4, 4)), (1920, [255; 3]));
    assert!((300..900).all(|y| colour(300, y) == [0x12, 0x34, 0x56]));
    assert!((48..400).any(|x| colour(x, 72)[0] < 40), "the heading is missing");
}

#[test]
fn runs_show_what_was_really_fastest() {
    let run = |rows: f64, system: &str, time_ms: f64| MeasuredRun {
        at: [("rows".to_owned(), rows), ("share".to_owned(), 0.5)].into(),
        system: system.to_owned(),
        time_ms,
    };
    let runs = vec![
        run(100.0, "system0", 5.0),
        run(100.0, "system1", 1.0),
        run(100.0, "system1", 7.0),
        run(100.0, "system1", 8.0),
        run(1e4, "system0", 5.0),
        run(1e4, "unmodelled", 2.0),
        run(1e5, "system1", 1.0),
        run(1e9, "system1", 1.0),
    ];
    let grid = bubbles(300, &numbered(3));
    let svg = legible("runs", &DiagramRequest { runs, ..Default::default() }, |request| plan_diagram(&grid, request));
    assert_says(&svg, &["1 run not on these axes", "fastest: system0 fastest: unmodelled only one system was run"]);
    assert!(svg.contains("system0: 5 ms\nsystem1: 7 ms"));
}

#[test]
fn accuracy_counts_every_point_and_stays_small() {
    let mut dice = fastrand::Rng::with_seed(2);
    let point = |at: usize| {
        let measured_ms = 10_f64.powf(6.0 * dice.f64() - 2.0);
        let error = (dice.f64() + dice.f64() + dice.f64() - 1.5) * dice.f64();
        Prediction {
            system: ODD_NAMES[at % 6],
            measured_ms,
            predicted_ms: measured_ms * if at.is_multiple_of(6) { 1.25 } else { error.exp() },
        }
    };
    let mut points: Vec<Prediction> = (0..100_000).map(point).collect();
    points.push(Prediction { system: "idle", measured_ms: 0.0, predicted_ms: 1.0 });
    let svg = legible("accuracy", &request("{}"), |request| accuracy(&points, request));
    assert_says(&svg, &["100000 executions", "or none: 1.", "25% <script>"]);
    assert!(svg.len() < 400_000);
    assert_says(&legible("accuracy-empty", &request("{}"), |request| accuracy(&[], request)), &["0 executions"]);
}

#[test]
fn bad_requests_name_the_field() {
    let grid = bubbles(4, &numbered(1));
    for (text, path) in [
        ("width: 5", "width"),
        ("height: 99999", "height"),
        ("elevation: 90", "elevation"),
        ("colours: {a: 'red\" onload=\"x'}", "colours.a"),
        ("runs: [{at: {}, system: a, time_ms: -1}]", "runs[0].time_ms"),
    ] {
        assert_eq!(plan_diagram(&grid, &request(text)).unwrap_err().place.path.as_deref(), Some(path));
    }
}
