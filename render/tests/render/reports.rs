//! Reports.

use breakeven_engine::{Model, Process, document};
use breakeven_render::{DiagramRequest, Format};
use resvg::usvg::roxmltree;
use serde_json::{Map, Value};

use crate::support::{Case, ODD_NAMES, assert_says, legible, request, sample, text};

fn draw(name: &str, case: &Case) -> String {
    legible(name, &request("{}"), |request| case.report(request))
}

#[test]
fn a_report_has_every_part() {
    let svg = draw("report-plain", &Case::plain().asking("growth: {rows: 0.1}"));
    assert_says(
        &svg,
        &[
            "Run it on small: about 11 ms.",
            "The runner-up is large: it takes 818% longer.",
            "If rows rises above 11k, the best is large.",
            "the answer changes in 25.2 months",
            "The fastest types of system",
            "The fastest systems",
            "The fastest plan",
            "The time of the best plan",
            "above 11k",
            "Where its time goes",
            "median error is 8%",
            "it is guessing",
            "POST /api/v1/reports",
        ],
    );
}

#[test]
fn large_and_oddly_named_reports_are_legible_and_under_a_megabyte() {
    let mut names = ODD_NAMES;
    names.rotate_left(2);
    let cases = [
        ("orders", Case::orders()),
        ("star", Case::star_join()),
        ("odd", Case::two_systems(names).asking("at: {n: 1e6}")),
    ];
    for (name, case) in cases {
        draw(&format!("report-{name}"), &case);
        let page = text(case.report(&request("format: html")));
        assert!(page.len() < 1_000_000, "{name} has {} bytes", page.len());
        assert_eq!(page.matches("<script").count(), 2);
    }
}

#[test]
fn the_measured_sample_has_a_report_under_a_megabyte_in_each_format() {
    let case = Case::new(&sample("measured/enrich-orders.yaml"), &sample("measured/model.yaml"), "{}");
    assert_says(&draw("report-measured", &case), &["Nine runs in ten", "held out"]);
    for format in ["svg", "html", "png"] {
        let bytes = case.report(&request(&format!("format: {format}"))).unwrap().bytes.len();
        assert!(bytes < 1_000_000, "{format} has {bytes} bytes");
    }
}

#[test]
fn the_other_samples_have_legible_reports() {
    for (name, process, model, sweep) in [
        ("sales", "measured/sales-report.yaml", "measured/model.yaml", "{}"),
        ("sensors", "sensors/sensor-alerts.yaml", "sensors/model.yaml", "{x: profiles, y: events}"),
        ("federation", "federation/two-sources.yaml", "federation/model.yaml", "{x: VP1, y: VP3}"),
    ] {
        assert_says(
            &draw(&format!("report-{name}"), &Case::new(&sample(process), &sample(model), sweep)),
            &["Run it on"],
        );
    }
}

#[test]
fn a_process_with_fewer_than_two_parameters_has_a_report_too() {
    let model = "systems: {only: {operators: {invoke: {fixed: 2, out: 0.001}}}}";
    let fixed = Case::new("operators: [{id: read, kind: invoke, rows: 1000}]", model, "{}");
    assert_says(&draw("report-fixed", &fixed), &["Run it on only: about 3 ms.", "No other choice"]);
    let one =
        Case::new("{parameters: {n: {min: 1, max: 9}}, operators: [{id: read, kind: invoke, rows: n}]}", model, "{}");
    assert_says(&draw("report-one", &one), &["Time by n"]);
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_threads() {
    let case = Case::orders();
    for format in [Format::Svg, Format::Png, Format::Html] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| case.report(&DiagramRequest { format, ..Default::default() }).unwrap())
        });
        assert!(one == three, "{format:?}");
    }
}

#[test]
fn the_metadata_gives_the_report_again() {
    let case = Case::two_systems(ODD_NAMES).asking("{at: {n: 12345.678}, level: plan}");
    let svg = text(case.report(&request("title: \"\\u202e & <b>\"")));
    let parsed = roxmltree::Document::parse(&svg).unwrap();
    let metadata = parsed.descendants().find(|node| node.has_tag_name("metadata")).unwrap().text().unwrap();
    let mut body: Map<String, Value> = serde_json::from_str(metadata).unwrap();
    let mut take =
        |fields: &[&str]| Value::Object(fields.iter().map(|field| body.remove_entry(*field).unwrap()).collect());
    let documents = take(&["process", "model"]);
    let again = Case {
        process: Process::parse(&documents["process"].to_string()).unwrap(),
        model: Model::parse(&documents["model"].to_string()).unwrap(),
        question: document::from_value(take(&["at", "level", "objective"])).unwrap(),
        sweep: document::from_value(take(&["x", "y"])).unwrap(),
    };
    assert!(svg == text(again.report(&document::from_value(Value::Object(body)).unwrap())));
}

#[test]
fn a_report_on_money_gives_prices_where_it_compares() {
    let svg = draw("report-money", &Case::plain().asking("{objective: money, at: {rows: 50}}"));
    assert_says(&svg, &["Run it on small: a price of 0.0000208 a run, in about 1.5 ms.", "Its price there"]);
}

#[test]
fn a_given_plan_that_beats_the_allowed_ones_is_not_called_slower() {
    let plan = "{steps: [{operator: read, system: small}, {operator: keep, system: small}]}";
    let svg = draw("report-given", &Case::plain().asking(&format!("{{without: [small], plan: {plan}}}")));
    assert_says(&svg, &["The given plan, on small, takes 89.1% less time, but the question rules it out."]);
}

#[test]
fn values_in_a_narrow_range_keep_the_digits_that_tell_them_apart() {
    let process = "{parameters: {n: {min: 1000000, max: 1000010, default: 1000004}, p: {min: 0.1, max: 0.2}},
                    operators: [{id: read, kind: invoke, rows: n}]}";
    let model = "systems: {a: {operators: {invoke: {out: 1}}}, b: {operators: {invoke: {fixed: 1000007}}}}";
    let svg = draw("report-narrow", &Case::new(process, model, "{x: n, y: p}"));
    let rows = ["n 1.000004M above 1.000007M b", "n 1.000004M 1M 1.00001M linear", "p 0.15 0.1 0.2 linear"];
    assert_says(&svg, &["At n = 1.000004M, p = 0.15.", "If n rises above 1.000007M"]);
    assert_says(&svg, &rows);
}
