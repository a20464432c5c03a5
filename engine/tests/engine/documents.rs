//! What wrong process and model files are told.

use breakeven_engine::process::Expression;
use breakeven_engine::{Code, Level, Model, Problem, Process, Question, document};

use crate::{ask, sample};

fn process_error(operator: &str) -> String {
    let text = format!(
        "parameters:\n  n: {{min: 1, max: 9}}\noperators:\n  - {{id: read, kind: receive, rows: n}}\n  - {operator}\n"
    );
    Process::parse(&text).unwrap_err().in_file("p.yaml").to_string()
}

#[test]
fn process_errors_give_the_line_the_field_and_the_repair() {
    let cases = [
        (
            "{id: a, kind: selection, inputs: [reed]}",
            "p.yaml:5: operators[1].inputs[0]: unknown operator `reed`; did you mean `read`?",
        ),
        (
            "{id: a, kind: selektion}",
            "p.yaml:5: operators[1].kind: unknown value `selektion`; did you mean `selection`?",
        ),
        (
            "{id: a, kind: selection, input: [read]}",
            "p.yaml:5: operators[1].input: unknown field `input`; did you mean `inputs`?",
        ),
        (
            "{id: a, kind: join, inputs: [read, a]}",
            "p.yaml:5: operators[1].inputs[1]: the operators form a cycle: a reads a; remove one of these inputs",
        ),
        (
            "{id: a, kind: receive, rows: n *}",
            "p.yaml:5: operators[1].rows: expected a number, a parameter or `(` at character 4 of `n *`",
        ),
        (
            "{id: a, kind: receive, rows: -3}",
            "p.yaml:5: operators[1].rows: -3 is not allowed here; use a finite number that is not negative",
        ),
        (
            "{id: read, kind: reply}",
            "p.yaml:5: operators[1].id: the id `read` is already that of operators[0]; rename one of them",
        ),
    ];
    for (operator, expected) in cases {
        assert_eq!(process_error(operator), expected);
    }
    let error =
        Process::parse("operators: [{id: a, kind: reply}]\nparameters:\n  y:\n    min: 5\n    max: 1").unwrap_err();
    assert_eq!(error.to_string(), "line 4: parameters.y.min: min (5) is above max (1); swap them");
}

#[test]
fn model_errors_give_the_line_the_field_and_the_repair() {
    let error = |entry: &str| {
        Model::parse(&format!("systems:\n  pg.15:\n    operators:\n      {entry}")).unwrap_err().to_string()
    };
    let negative =
        "line 4: systems.pg.15.operators.join.in: the coefficient -1 is negative; use 0 or more, or leave the term out";
    assert_eq!(error("join: {in: -1}"), negative);
    assert_eq!(
        error("join: {fixd: 1}"),
        "line 4: systems.pg.15.operators.join.fixd: unknown term `fixd`; did you mean `fixed`?"
    );
    assert_eq!(error("jion: {}"), "line 4: systems.pg.15.operators.jion: unknown kind `jion`; did you mean `join`?");
    assert!(Model::parse("version: 2\nsystems: {}").unwrap_err().message.contains("format version 2"));
}

#[test]
fn sizes_that_are_missing_negative_or_not_finite_name_their_operator() {
    let model = "systems: {s: {operators: {receive: {}, selection: {in_bytes: 1}}}}";
    let error = |rows: &str| {
        let process = format!(
            "parameters: {{n: {{min: 0, max: 1, default: 0}}}}\noperators: [{{id: a, kind: receive, rows: {rows}}}, {{id: b, kind: selection, inputs: [a]}}]"
        );
        ask(&process, model, "{}").unwrap_err().to_string()
    };
    assert_eq!(error("5"), "operators[0].width: `a` needs `width`: the model uses in_bytes for `b` or its output");
    assert_eq!(error("n - 2"), "operators[0].rows: `a` has negative rows here: -2");
    assert!(error("1 / n").starts_with("operators[0].rows: the rows of `a` is not finite"));
    assert!(error("n / n").starts_with("operators[0].rows: the rows of `a` is not finite"));
}

#[test]
fn values_of_the_wrong_form_are_explained_in_the_authors_words() {
    assert!(
        process_error("{id: , kind: reply}")
            .ends_with("id: this field has no value; give it one, or leave the field out")
    );
    assert!(process_error("{id: a, kind: reply, inputs: read}").ends_with("inputs: expected a list, such as [a, b]"));
    assert!(process_error("reply").contains("expected fields, each written as `name: value`"));
    assert!(
        Model::parse("systems: {s: {startup_ms: 5 ms}}").unwrap_err().message.starts_with("expected a number such as")
    );
}

#[test]
fn broken_text_is_a_syntax_error() {
    assert_eq!(Process::parse("{\"name\": \"a\", ").unwrap_err().code, Code::Syntax);
}

#[test]
fn files_read_the_same_as_editors_save_them() {
    let text = sample("measured/enrich-orders.yaml");
    let clean = Process::parse(&text).unwrap();
    for saved in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), serde_json::to_string(clean.file()).unwrap()] {
        assert_eq!(Process::parse(&saved).unwrap().file(), clean.file());
    }
}

#[test]
fn aliases_and_nesting_are_bounded() {
    let mut bomb = "systems:\n  s:\n    properties:\n      a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n".to_owned();
    (1..12).for_each(|at| bomb += &format!("      a{at}: &a{at} [{}]\n", vec![format!("*a{}", at - 1); 8].join(", ")));
    let nested =
        |depth: usize| format!("systems: {{s: {{properties: {{p: {}{}}}}}}}", "[".repeat(depth), "]".repeat(depth));
    for (text, cause) in
        [(bomb, "aliases expand"), (nested(70), "nests more than 64"), (nested(9_000), "nests more than 64")]
    {
        let error = Model::parse(&text).unwrap_err();
        assert!(error.code == Code::TooLarge && error.message.contains(cause), "{error}");
    }
    let inputs = vec!["a"; 20_001].join(",");
    let error = Process::parse(&format!("operators: [{{id: b, kind: join, inputs: [{inputs}]}}]")).unwrap_err();
    assert_eq!(error.message, "20001 inputs are more than the limit of 20000");
    assert_eq!(Expression::parse(&"(".repeat(99), &[]).unwrap_err().code, Code::TooLarge);
}

#[test]
fn a_key_that_is_given_twice_is_refused_in_json_as_in_yaml() {
    let json = "{\"systems\": {\"a\": {\"operators\": {\n\"join\": {\"in\": 1},\n\"jo\\u0069n\": {\"in\": 2}}}}}";
    let error = Model::parse(json).unwrap_err().to_string();
    assert_eq!(error, "line 3: systems.a.operators: `join` is given twice; remove one");
    assert_eq!(Model::parse("systems:\n  a: {}\n  a: {}").unwrap_err().place.line, Some(3));
    assert!(Model::parse(r#"{"systems": {"a": {"type": "a"}, "b": {"type": "a"}}}"#).is_ok());
}

#[test]
fn huge_numbers_stay_short_in_messages() {
    let error = Model::parse("systems: {a: {startup_ms: -1e200}}").unwrap_err();
    assert!(error.message.starts_with("-1e200 is not allowed"), "{error}");
}

#[test]
fn the_federation_sample_refines_types_into_systems_and_plans() {
    let process = Process::parse(&sample("federation/two-sources.yaml")).unwrap();
    let model = Model::parse(&sample("federation/model.yaml")).unwrap();
    for y in ["VP3", "VP5"] {
        let request = document::parse(&format!("{{x: VP1, y: {y}}}")).unwrap();
        let [types, systems, plans] = [Level::Type, Level::System, Level::Plan].map(|level| {
            let question = Question { level, ..Question::default() };
            Problem::new(&process, &model, &question)
                .unwrap()
                .sweep(&request, Default::default())
                .unwrap()
                .regions
                .len()
        });
        assert!(1 < types && types < systems && systems < plans, "{y}: {types}, {systems}, {plans}");
    }
}

#[test]
fn formulas_follow_the_usual_precedence() {
    let value = |text| Expression::parse(text, &["a", "b"]).unwrap().value(&[6.0, 3.0]);
    assert_eq!(
        ["a - b - 1", "a / b * 2", "-a + 2 * (b + 1e1)", "max(a, b, 7) * 10%", "nlogn(b)"].map(value),
        [2.0, 4.0, 20.0, 0.1 * 7.0, 6.0]
    );
}
