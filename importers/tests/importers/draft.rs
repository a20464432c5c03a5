use breakeven_importers::Options;

use crate::postgres::{REPORT, explain};
use crate::{import, recorded, try_import};

#[test]
fn a_draft_has_the_plans_cardinalities_as_parameters() {
    let options = Options { name: Some("report".into()), system: Some("main: db".into()), ..Default::default() };
    let draft = try_import(explain("", REPORT), &options).unwrap().process.unwrap();
    let expected = r#"name: report
parameters:
  orders_rows: {min: 100, max: 1000000, scale: log, default: 60000}
  customers_rows: {min: 1, max: 1000, scale: log, default: 100}
  filter_orders_selectivity: {min: 0, max: 1, default: 0.1}
  join_customers_orders_selectivity: {min: 0, max: 1, default: 1}
  group_rows: {min: 1, max: 100, scale: log, default: 7}
operators:
  - {id: read_orders, kind: invoke, variant: read_table, systems: ["main: db"], rows: orders_rows, width: 4}
  - {id: filter_orders, kind: selection, inputs: [read_orders], selectivity: filter_orders_selectivity}
  - {id: read_customers, kind: invoke, variant: read_table, systems: ["main: db"], rows: customers_rows, width: 8}
  - {id: join_customers_orders, kind: join, inputs: [filter_orders, read_customers], selectivity: join_customers_orders_selectivity, of: left, width: 4}
  - {id: group, kind: groupby, inputs: [join_customers_orders], rows: "min(group_rows, orders_rows * filter_orders_selectivity * join_customers_orders_selectivity)", width: 12}
  - {id: sort, kind: orderby, inputs: [group]}
  - {id: reply, kind: reply, systems: ["main: db"], inputs: [sort], rows: 0}
"#;
    assert_eq!(&draft[draft.find("name:").unwrap()..], expected);
}

#[test]
fn a_filter_on_the_smaller_table_thins_out_the_join() {
    let draft =
        import(explain("", "SELECT id FROM orders JOIN customers USING (customer) WHERE region = 0")).process.unwrap();
    assert!(
        draft.contains("selectivity: join_customers_orders_selectivity * filter_customers_selectivity, of: left"),
        "{draft}"
    );
}

#[test]
fn one_query_has_one_name_on_both_engines() {
    assert_eq!(import(explain("", REPORT)).rows[0].process, import(recorded("duckdb-2.0.0.jsonl")).rows[0].process);
}

#[test]
fn a_subquery_feeds_its_user_and_shares_its_table() {
    let query = "SELECT id FROM orders WHERE age > (SELECT avg(age) FROM orders) ORDER BY age";
    let draft = import(explain("", query)).process.unwrap();
    assert!(
        draft.contains("inputs: [read_orders], rows: 1,") && draft.contains("inputs: [read_orders_2, group]"),
        "{draft}"
    );
    assert_eq!(draft.matches("rows: orders_rows").count(), 2, "{draft}");
}
