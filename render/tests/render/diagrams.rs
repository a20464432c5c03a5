//! Every kind of diagram, from the real search.

use breakeven_engine::{Cancel, Code, Model, Problem};
use breakeven_render::diagram;

use crate::support::{Case, ODD_NAMES, assert_says, legible, request};

const KINDS: [&str; 9] =
    ["plan", "cost", "regret", "margin", "cardinality", "curves", "contours", "graph", "difference"];

fn draw(name: &str, case: &Case, fields: &str) -> String {
    legible(name, &request(fields), |request| case.diagram(request))
}

#[test]
fn every_kind_of_the_small_example_is_legible() {
    let case = Case::orders();
    for kind in KINDS {
        draw(&format!("orders-{kind}"), &case, &format!("kind: {kind}"));
        draw(&format!("orders-{kind}-narrow"), &case, &format!("{{kind: {kind}, width: 360, theme: dark}}"));
    }
}

#[test]
fn every_kind_of_the_large_example_is_legible() {
    let case = Case::star_join();
    for kind in KINDS {
        let svg = draw(&format!("star-{kind}"), &case, &format!("kind: {kind}"));
        assert!(svg.len() < 500_000, "{kind} has {} bytes", svg.len());
    }
}

#[test]
fn every_kind_keeps_odd_names_as_text() {
    for turn in [0, 2] {
        let mut names = ODD_NAMES;
        names.rotate_left(turn);
        let mut case = Case::two_systems(names);
        case.question.scale.insert(names[1].to_owned(), 0.5);
        for kind in KINDS.iter().chain(&["compare", "pareto"]) {
            let svg = draw(&format!("odd{turn}-{kind}"), &case, &format!("{{kind: {kind}, toss_ups: true}}"));
            assert!(!svg.contains("<script"), "{kind}");
        }
    }
}

#[test]
fn the_figures_are_those_worked_out_by_hand() {
    let case = Case::plain();
    let cases: [(&str, &[&str]); 7] = [
        (
            "toss_ups: true",
            &["2 regions", "no plan can run", "beyond the measured data", "toss-up", "rows = 1k, share = 0.5"],
        ),
        ("kind: curves", &["11k", "Fastest somewhere", "beyond the measured data"]),
        ("kind: graph", &["On small: 11 ms", "500 rows"]),
        ("kind: difference", &["11 ms 101 ms", "They differ in 2 operators"]),
        ("{kind: difference, other_at: {rows: 100000}}", &["The fastest at rows = 100k", "11 ms 101 ms"]),
        ("kind: regret", &["on small is kept", "none: it is the best", "300% to 1000%"]),
        ("kind: pareto", &["2 plans on the front"]),
    ];
    for (position, (fields, phrases)) in cases.into_iter().enumerate() {
        assert_says(&draw(&format!("plain-{position}"), &case, fields), phrases);
    }
}

#[test]
fn two_models_are_compared() {
    let case = Case::orders();
    let mut file = case.model.file().clone();
    file.systems.shift_remove("polars");
    let other = Model::new(file).unwrap();
    let other = Problem::new(&case.process, &other, &case.question).unwrap();
    let with = |other: &Problem| {
        legible("compare", &request("{kind: compare, labels: [before, after]}"), |request| {
            diagram(&case.problem(), &case.sweep, request, Some(other))
        })
    };
    assert_says(&with(&case.problem()), &["differs in 0% of", "100% within 1%"]);
    assert_says(&with(&other), &["before against after", "→ 0%", "% more"]);
    assert!(case.diagram(&request("kind: compare")).unwrap_err().message.contains("other_model"));
}

#[test]
fn the_part_of_the_surface_that_is_nearest_is_drawn_last() {
    let mut case = Case::plain();
    case.sweep.x_range = Some([10.0, 1e6]);
    // A positive azimuth moves the viewer towards the low end of x, where the red region is.
    for (azimuth, is_blue) in [(70, false), (-70, true)] {
        let fields = format!("{{kind: cost, azimuth: {azimuth}, colours: {{small: '#ff0000', large: '#0000ff'}}}}");
        let svg = draw(&format!("surface{azimuth}"), &case, &fields);
        let (_, last_fill) = svg.rsplit_once("z\" fill=\"#").unwrap();
        assert_eq!(last_fill[4..6] > last_fill[..2], is_blue, "{azimuth}");
    }
}

#[test]
fn a_cancelled_diagram_is_refused() {
    let (case, cancel) = (Case::plain(), Cancel::default());
    cancel.cancel();
    let error = diagram(&case.problem().cancelled_by(&cancel), &case.sweep, &request("{}"), None).unwrap_err();
    assert_eq!(error.code, Code::Cancelled);
}

#[test]
fn long_times_have_ticks_in_minutes_and_hours() {
    let model = "systems: {only: {operators: {invoke: {out: 1}}}}";
    for (position, (range, ticks)) in [
        ("min: 100, max: 1e9, scale: log", "100 ms 1 s 10 s 1 min 10 min 1 h 10 h 100 h"),
        ("min: 600000, max: 2400000", "10 min 15 min 20 min"),
        ("min: 18000000, max: 54000000", "6 h 8 h 10 h"),
        ("min: 3600000000, max: 3600036000", "1000.002 h"),
        ("min: 1, max: 1e40, scale: log", " h"),
    ]
    .into_iter()
    .enumerate()
    {
        let process = format!("{{parameters: {{n: {{{range}}}}}, operators: [{{id: read, kind: invoke, rows: n}}]}}");
        assert_says(&draw(&format!("clock-{position}"), &Case::new(&process, model, "{}"), "kind: curves"), &[ticks]);
    }
}

#[test]
fn a_colon_does_not_split_a_systems_name_in_a_legend() {
    let case = Case::two_systems(["prod: eu", "prod: us", "rows", "share", "read", "keep"]).asking("level: plan");
    for kind in ["plan", "curves"] {
        assert_says(&draw(&format!("colon-{kind}"), &case, &format!("kind: {kind}")), &["prod: eu", "prod: us"]);
    }
}
