//! DuckDB's JSON profiles, in the layouts of 1.0, of 1.1 to 1.5, and of 2.0.

use std::collections::HashMap;

use breakeven_engine::{Cancel, Error};
use serde_json::value::RawValue;

use super::json::{Object, check_nesting, check_plan_size, line_of, syntax_error};
use crate::native::{Filter, NativeOperator, NativeRun, Volume};
use crate::notes::Notes;

const NAME: [&str; 4] = ["operator_type", "type", "name", "operator_name"];
const SECONDS: [&str; 2] = ["operator_timing", "timing"];
const ROWS: [&str; 3] = ["operator_cardinality", "intermediate_rows", "cardinality"];
const HOW_TO_PROFILE: &str = "use PRAGMA enable_profiling = 'json', or EXPLAIN (ANALYZE, FORMAT JSON)";

/// A scan uses at most one thread per row group.
const ROW_GROUP: f64 = 122_880.0;
/// Where a profile does not time planning, the time outside the operators counts as planning up to here. Beyond
/// that it is work that the operators' timers miss, such as merging sorted runs.
const MOST_PLANNING_MS: f64 = 10.0;

pub(super) fn read(text: &str, cancel: &Cancel, notes: &mut Notes) -> Result<Vec<NativeRun>, Error> {
    let json = text.trim_start();
    if !json.starts_with(['{', '[']) {
        return Err(Error::invalid(format!("this is not a DuckDB profile in JSON; {HOW_TO_PROFILE}")));
    }
    let mut runs = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|error| syntax_error(&error, 1))?;
        let placed = |error: Error| error.on_line(line_of(text, value.get()));
        check_nesting(value.get()).map_err(placed)?;
        for profile in Object::all_in(value).ok_or_else(|| placed(Error::invalid("a profile must be a JSON object")))? {
            cancel.check()?;
            // The shell's JSON mode wraps the output of EXPLAIN ANALYZE in a string.
            let wrapped = profile.text("explain_value").unwrap_or_default();
            check_nesting(&wrapped).map_err(placed)?;
            let inner = serde_json::from_str::<Object>(&wrapped).ok();
            runs.push(run(inner.as_ref().unwrap_or(&profile), notes).map_err(placed)?);
        }
    }
    Ok(runs)
}

fn run(profile: &Object, notes: &mut Notes) -> Result<NativeRun, Error> {
    let mut top = profile.objects(if profile.has("operator") { "operator" } else { "children" })?.pop();
    let mut outside_ms = 0.0;
    while let Some(wrapper) = top.take_if(|node| matches!(name(node).as_str(), "RESULT_COLLECTOR" | "EXPLAIN_ANALYZE"))
    {
        outside_ms += wrapper.first_number(&SECONDS)?.unwrap_or(0.0) * 1000.0;
        top = wrapper.objects("children")?.pop();
    }
    let Some(top) = top.filter(|node| SECONDS.iter().any(|key| node.has(key))) else {
        let cause = if profile.has("name") || profile.has("children") {
            "the plan has no operator timings: it comes from a plain EXPLAIN, or they were switched off"
        } else {
            "the profile has no operators"
        };
        return Err(Error::invalid(format!("{cause}; {HOW_TO_PROFILE}")));
    };

    let exact_scans = profile.has("operator") || profile.has("total_memory_allocated");
    let mut tree = Tree { run: NativeRun::default(), shared: HashMap::new(), exact_scans, notes };
    let root = tree.add(&top, 0)?;
    let mut run = tree.run;
    let writes = is_write(&run.operators[root].name);
    run.finish(root, writes, outside_ms);

    let query_seconds = profile.object("query").number("total_time")?.or(profile.first_number(&[
        "latency",
        "timing",
        "operator_timing",
    ])?);
    let query_ms = query_seconds.unwrap_or(0.0) * 1000.0;
    let did_nothing = |operator: &NativeOperator| operator.time_ms == 0.0 && operator.output.rows.unwrap_or(0.0) == 0.0;
    if run.operators.iter().all(|operator| did_nothing(operator) && operator.name != "EMPTY_RESULT") {
        notes
            .add("a profile holds only zeros, which is how DuckDB before 1.5 records a failed query; logged as failed");
        run.failed_after_ms = Some(query_ms);
    } else if query_ms == 0.0 {
        notes.add("a profile has no elapsed time, so its times are sums over threads; with several threads, use PRAGMA enable_profiling = 'json'");
    } else {
        let unaccounted_ms = (query_ms - run.operator_time_ms()).clamp(0.0, MOST_PLANNING_MS);
        let planning_ms = planning_ms(profile)?.filter(|&planning_ms| planning_ms < query_ms).unwrap_or(unaccounted_ms);
        run.startup_ms = Some(planning_ms).filter(|&planning_ms| planning_ms > 0.0);
        run.scale_to((query_ms - planning_ms).max(0.0));
    }
    Ok(run)
}

/// Version 2.0 always times its phases; earlier ones do in detailed mode.
fn planning_ms(profile: &Object) -> Result<Option<f64>, Error> {
    let mut seconds = 0.0;
    for phase in ["parser", "planner", "optimizer", "all_optimizers", "physical_planner"] {
        let is_group = profile.raw(phase).is_some_and(|value| value.get().starts_with('{'));
        seconds +=
            if is_group { profile.object(phase).number("total_time")? } else { profile.number(phase)? }.unwrap_or(0.0);
    }
    Ok((seconds > 0.0).then_some(seconds * 1000.0))
}

fn name(node: &Object) -> String {
    NAME.iter().find_map(|key| node.text(key)).unwrap_or_default().trim().to_uppercase()
}

fn is_write(name: &str) -> bool {
    ["CREATE_TABLE_AS", "INSERT", "UPDATE", "DELETE", "COPY_TO_FILE", "MERGE_INTO"]
        .iter()
        .any(|part| name.contains(part))
}

struct Tree<'n> {
    run: NativeRun,
    /// Outputs that scans elsewhere in the plan read, by the scan's type and the index that it quotes.
    shared: HashMap<(&'static str, String), usize>,
    exact_scans: bool,
    notes: &'n mut Notes,
}

impl Tree<'_> {
    fn add(&mut self, node: &Object, depth: usize) -> Result<usize, Error> {
        check_plan_size(depth, self.run.operators.len())?;
        let (name, info, children) = (name(node), node.object("extra_info"), node.objects("children")?);
        if name.is_empty() {
            return Err(Error::invalid("an operator has no type; turn on the metric OPERATOR_TYPE"));
        }
        let rows = node.first_number(&ROWS)?;
        let mut operator = NativeOperator {
            time_ms: node.first_number(&SECONDS)?.unwrap_or(0.0) * 1000.0,
            output: Volume::from_bytes(rows, node.first_number(&["intermediate_size_bytes", "result_set_size"])?),
            keeps_unmatched: info.text("Join Type").is_some_and(|kind| kind != "INNER" && !kind.ends_with("SEMI")),
            ..Default::default()
        };
        let index_in_text = || Some(node.text("extra_info")?.rsplit_once("idx: ")?.1.to_owned());
        let index = |key| info.text(key).map(String::from).or_else(index_in_text).unwrap_or_default();
        match (name.as_str(), children.as_slice()) {
            ("CTE", [definition, query]) => {
                let defined = self.add(definition, depth + 1)?;
                // The node's time is that of storing the definition's rows.
                self.run.operators[defined].time_ms += std::mem::take(&mut operator.time_ms);
                self.shared.insert(("CTE_SCAN", index("Table Index")), defined);
                operator.inputs = vec![self.add(query, depth + 1)?];
                operator.output = Volume::default();
            }
            (name, [input, join, distinct]) if name.ends_with("DELIM_JOIN") => {
                operator.inputs = vec![self.add_delim_join(input, join, distinct, index("Delim Index"), depth)?];
                operator.output = Volume::default();
            }
            ("CTE_SCAN", []) => operator.inputs.extend(self.shared.get(&("CTE_SCAN", index("CTE Index")))),
            ("DELIM_SCAN", []) => {
                operator.inputs.extend(self.shared.get(&("DELIM_SCAN", index("Delim Index"))));
                operator.output = Volume::default();
            }
            _ => operator.inputs = children.iter().map(|child| self.add(child, depth + 1)).collect::<Result<_, _>>()?,
        }
        operator.name = name;
        if is_write(&operator.name) {
            // Its one output row is the count of what it wrote.
            operator.output = Volume { rows: Some(0.0), width: None };
        } else if operator.name == "UNION" {
            // Version 2.0 may report 0. It is always a UNION ALL, so its inputs tell.
            operator.output.rows = None;
        } else if children.is_empty() && operator.inputs.is_empty() {
            self.describe_scan(&mut operator, node, &info)?;
        }
        Ok(self.run.push(operator))
    }

    /// A correlated subquery: `input` feeds both the join, where a placeholder stands for it, and `distinct`.
    fn add_delim_join(
        &mut self,
        input: &Object,
        join: &Object,
        distinct: &Object,
        index: String,
        depth: usize,
    ) -> Result<usize, Error> {
        let input = self.add(input, depth + 1)?;
        let distinct = self.add(distinct, depth + 1)?;
        self.run.operators[distinct].inputs = vec![input];
        self.shared.insert(("DELIM_SCAN", index), distinct);
        let join = self.add(join, depth + 1)?;
        for side in self.run.operators[join].inputs.clone() {
            let side = &mut self.run.operators[side];
            if matches!(side.name.as_str(), "DUMMY_SCAN" | "COLUMN_DATA_SCAN") {
                *side = NativeOperator {
                    name: "DELIM_SCAN".into(),
                    inputs: vec![input],
                    time_ms: side.time_ms,
                    ..Default::default()
                };
            }
        }
        Ok(join)
    }

    fn describe_scan(&mut self, scan: &mut NativeOperator, node: &Object, info: &Object) -> Result<(), Error> {
        // Version 1.0 has lines of text here: the table first.
        let lines = node.text("extra_info").unwrap_or_default();
        let table = info.text("Table").or_else(|| info.text("Text"));
        let table = table.as_deref().or(lines.lines().next().filter(|_| scan.name == "SEQ_SCAN"));
        let file = info.text("Filename(s)");
        scan.subject =
            table.and_then(|table| table.rsplit('.').next()).or(file.as_deref().map(super::file_stem)).map(Into::into);
        match info.text("Function") {
            Some(function) => scan.name = function.to_uppercase(),
            None if info.text("Type").is_some_and(|kind| kind == "Index Scan") => scan.name = "INDEX_SCAN".into(),
            None => {}
        }

        let is_binding = |filters: &str| !filters.trim_matches('"').is_empty() && !filters.starts_with("\"optional:");
        let filtered =
            info.raw("Filters").is_some_and(|filters| is_binding(filters.get())) || lines.contains("Filters: ");
        let Some(rows_out) = scan.output.rows else { return Ok(()) };
        let scanned =
            node.first_number(&["operator_rows_scanned", "rows_scanned"])?.filter(|&scanned| scanned >= rows_out);
        let exact = self.exact_scans && table.is_some();
        let estimate = info.number("Estimated Cardinality").ok().flatten();
        let rows_tested =
            if exact { scanned } else { scanned.and_then(|scanned| table_rows(scanned, rows_out, estimate)) };
        if filtered && rows_tested.is_none() {
            self.notes.add("a profile does not tell how many rows a filtered scan read; that count is left empty");
        }
        // A join can push its keys down into a scan, which then drops rows although the query has no predicate there.
        let pruned = exact && scan.name == "TABLE_SCAN" && info.has("Dynamic Filters");
        if filtered {
            scan.filter = Some(Filter { rows_tested });
        } else if pruned {
            scan.output.rows = rows_tested.or(scan.output.rows);
        }
        Ok(())
    }
}

/// Before 1.5, and for files, `scanned` is the table's size times the threads that read it, which no field gives.
fn table_rows(scanned: f64, rows_out: f64, estimate: Option<f64>) -> Option<f64> {
    let possible =
        |&threads: &f64| scanned % threads == 0.0 && scanned / threads >= rows_out.max((threads - 1.0) * ROW_GROUP);
    let sizes: Vec<f64> = (1..=512).map(f64::from).filter(possible).map(|threads| scanned / threads).collect();
    // The optimizer expects a range predicate to keep a fifth of the rows.
    let confirmed = sizes.iter().find(|&&size| Some((size / 5.0).floor()) == estimate);
    confirmed.or(sizes.first().filter(|_| sizes.len() == 1)).copied()
}
