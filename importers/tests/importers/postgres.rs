use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::postgres_server::{new_database, psql};
use crate::{assert_close, import, operator_time, outline, refusal, time_of};

static DATABASE: LazyLock<String> = LazyLock::new(|| {
    let url = new_database();
    psql(
        &url,
        "CREATE TABLE orders AS SELECT n AS id, n % 100 AS customer, n % 1000 AS age FROM generate_series(1, 60000) n;
         CREATE TABLE customers AS SELECT n AS customer, n % 7 AS region FROM generate_series(0, 99) n;
         CREATE INDEX ON orders (id); CREATE TABLE copied (LIKE customers); ANALYZE",
    );
    url
});

const PARALLEL: &str =
    "SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = '100kB';";
pub const REPORT: &str =
    "SELECT region, count(*) AS n FROM orders JOIN customers USING (customer) WHERE age < 100 GROUP BY 1 ORDER BY n";

pub fn explain(settings: &str, query: &str) -> String {
    psql(&DATABASE, &format!("{settings} EXPLAIN (ANALYZE, FORMAT JSON) {query}"))
}

/// The outline of a query, once its times are known to add up.
fn checked(settings: &str, query: &str) -> Vec<String> {
    let text = explain(settings, query);
    let (imported, plan) = (import(&text), serde_json::from_str::<Value>(&text).unwrap());
    assert_close(operator_time(&imported.rows), plan[0]["Execution Time"].as_f64().unwrap());
    assert_eq!(
        (imported.rows[0].kind.as_str(), Some(imported.rows[0].duration_ms)),
        ("startup", plan[0]["Planning Time"].as_f64())
    );
    assert!(
        imported.process.is_some() && !imported.notes.iter().any(|note| note.contains("no rule")),
        "{:?}",
        imported.notes
    );
    outline(&imported.rows)
}

#[test]
fn serial_and_parallel_plans_give_the_same_operators() {
    let expected = [
        "read_orders invoke/read_table >60000",
        "filter_orders selection 60000>6000",
        "read_customers invoke/read_table >100",
        "join_customers_orders join/hash 6000,100>6000",
        "group groupby 6000>7",
        "sort orderby 7>7",
        "reply reply 7>0",
    ];
    assert_eq!(checked("", REPORT), expected);
    assert!(explain(PARALLEL, REPORT).contains("Gather"));
    assert_eq!(checked(PARALLEL, REPORT), expected);
}

#[test]
fn a_cte_is_read_once_and_shared() {
    let rows = checked(
        "",
        "WITH few AS MATERIALIZED (SELECT * FROM orders WHERE age = 1) SELECT * FROM few UNION ALL SELECT * FROM few WHERE id < 5000",
    );
    assert_eq!(
        rows[1..4],
        ["filter_orders selection 60000>60", "filter_orders_2 selection 60>5", "combine setoperation 60,5>65"]
    );
}

#[test]
fn other_plan_shapes_add_up() {
    assert_eq!(
        checked("SET enable_indexscan = off;", "SELECT * FROM orders WHERE id < 11 OR id = 50")[0],
        "read_orders invoke/read_index >11"
    );
    assert_eq!(checked("", "INSERT INTO copied TABLE customers")[1], "write_copied invoke/write_table 100>0");
    assert_eq!(checked("", "SELECT * FROM orders ORDER BY age LIMIT 3")[1], "sort orderby 60000>3");
    checked(
        "",
        "SELECT (SELECT max(age) FROM orders), (SELECT age FROM orders WHERE id = c.customer) FROM customers c",
    );
    checked(
        "",
        "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 50) SELECT rank() OVER (ORDER BY n) FROM t",
    );
    checked("", "WITH unread AS (INSERT INTO copied TABLE customers) SELECT 1");
    checked("SET enable_hashjoin = off; SET enable_nestloop = off;", REPORT);
    checked("SET enable_hashjoin = off; SET enable_mergejoin = off;", REPORT);
}

#[test]
fn nothing_is_learned_from_a_node_that_never_ran() {
    let rows = checked("", "SELECT customer FROM customers UNION ALL SELECT customer FROM orders LIMIT 5");
    assert!(
        rows[0] == "read_customers invoke/read_table >5" && !rows.iter().any(|row| row.contains("read_orders")),
        "{rows:?}"
    );
}

fn node(kind: &str, time_ms: f64, rows: f64, loops: u32, more: Value) -> Value {
    let mut node = json!({"Node Type": kind, "Actual Total Time": time_ms, "Actual Rows": rows, "Actual Loops": loops});
    node.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    node
}

fn scan(table: &str, time_ms: f64, rows: f64, loops: u32) -> Value {
    node("Seq Scan", time_ms, rows, loops, json!({"Relation Name": table}))
}

#[test]
fn averages_per_loop_become_totals() {
    let plan =
        node("Nested Loop", 30.0, 25.0, 1, json!({"Plans": [scan("a", 1.0, 100.0, 1), scan("b", 0.2, 0.25, 100)]}));
    let rows = import(json!({"Plan": plan}).to_string()).rows;
    assert_eq!(outline(&rows)[1], "read_b invoke/read_table >25");
    assert_close(time_of(&rows, "read_b"), 20.0);
    assert_close(time_of(&rows, "join_a_b"), 9.0);
}

#[test]
fn parallel_loops_are_not_elapsed_time() {
    let index = node("Index Scan", 9.0, 7.0, 1, json!({"Relation Name": "once"}));
    let shared = node("Seq Scan", 40.0, 10.0, 3, json!({"Relation Name": "a", "Parallel Aware": true}));
    let append = node("Append", 55.0, 12.0, 3, json!({"Plans": [index, shared]}));
    let rows = import(
        json!({"Plan": node("Gather", 60.0, 37.0, 1, json!({"Workers Launched": 2, "Plans": [append]}))}).to_string(),
    )
    .rows;
    assert_eq!(["read_once", "read_a", "combine"].map(|id| time_of(&rows, id).round()), [9.0, 40.0, 11.0]);
    assert_eq!(outline(&rows)[2], "combine setoperation 7,30>37");
}

#[test]
fn an_init_plan_is_charged_once_in_both_spellings() {
    for (name, condition) in [("InitPlan 1 (returns $0)", "(x > $0)"), ("InitPlan 1", "(x > (InitPlan 1).col1)")] {
        let init = node(
            "Seq Scan",
            50.0,
            1.0,
            1,
            json!({"Relation Name": "b", "Parent Relationship": "InitPlan", "Subplan Name": name}),
        );
        let user = node("Index Scan", 53.0, 9.0, 1, json!({"Relation Name": "a", "Index Cond": condition}));
        let rows =
            import(json!({"Plan": node("Sort", 153.0, 9.0, 1, json!({"Plans": [init, user]}))}).to_string()).rows;
        assert_eq!(["read_b", "read_a", "sort"].map(|id| time_of(&rows, id).round()), [50.0, 3.0, 100.0]);
    }
}

#[test]
fn every_way_of_saving_a_plan_reads_the_same() {
    let plan = json!({"Query Text": "SELECT \"{\" + 1", "Plan": scan("a", 2.0, 5.0, 1), "Execution Time": 2.5});
    let pretty = format!("{plan:#}");
    let framed = |left, right| pretty.lines().map(|line| format!("{left}{line:60}{right}\n")).collect::<String>();
    let logged = format!("duration: 2.500 ms  plan:\n{pretty}").replace(",\n  \"Execution Time\": 2.5", "");
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(pretty.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let expected = import(format!("[{plan}]")).rows;
    for text in [
        format!("\u{feff}{}", pretty.replace('\n', "\r\n")),
        format!("  QUERY PLAN\n------\n{}(1 row)\n", framed(" ", "+")),
        format!("╔══╗\n{}╚══╝\n", framed("║ ", "↵║")),
        format!("QUERY PLAN\n\"{}\"\n", pretty.replace('"', "\"\"")),
        json!([{"QUERY PLAN": [plan]}]).to_string(),
        format!("LOG:  statement: SELECT '{{1}}'\n2026-01-01 [7] LOG:  {}\nLOG:  done", logged.replace('\n', "\n\t")),
        format!("{}\n{}\n", json!({"message": "ready"}), json!({"pid": 7, "message": logged})),
    ] {
        assert_eq!(import(&text).rows, expected, "{text}");
    }
    assert_eq!(import(utf16).rows, expected);
    assert_eq!(import(zstd::encode_all(pretty.as_bytes(), 1).unwrap()).rows, expected);
}

#[test]
fn deep_plans_are_read_up_to_the_limit() {
    let level = r#"{"Node Type":"Sort","Actual Total Time":1,"Actual Rows":1,"Actual Loops":1,"Plans":["#;
    let nested =
        |depth| format!("{{\"Plan\":{}{}{}}}", level.repeat(depth), scan("a", 1.0, 1.0, 1), "]}".repeat(depth));
    assert_eq!(import(nested(400)).rows.len(), 402);
    assert!(refusal(nested(401), "postgres").contains("400 levels"));
}

#[test]
fn a_refusal_names_its_cause() {
    let run = |options: &str| psql(&DATABASE, &format!("EXPLAIN ({options}) TABLE customers"));
    let whole = run("ANALYZE, FORMAT JSON");
    for (text, cause) in [
        (run("FORMAT JSON"), "without ANALYZE"),
        (run("ANALYZE, TIMING OFF, FORMAT JSON"), "timing was off"),
        (run("ANALYZE"), "not in JSON"),
        (run("ANALYZE, FORMAT YAML"), "not in JSON"),
        (whole[..whole.len() / 2].into(), "cut off"),
        (json!({"Plan": scan("a", -1.0, 1.0, 1)}).to_string(), "`Actual Total Time` must be a number from 0"),
        (" \n".into(), "empty"),
    ] {
        assert!(refusal(&text, "postgres").contains(cause), "{}", refusal(&text, "postgres"));
    }
    assert!(refusal(whole, "duckdb").contains("from postgres, not duckdb"));
}
