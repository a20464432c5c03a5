//! An execution's final plan, joined to its stages by accumulator ids.

use std::collections::HashMap;

use breakeven_engine::Error;

use super::application::{Execution, Stage};
use super::stage_time;
use crate::engines::file_stem;
use crate::engines::json::{Object, check_nesting, check_plan_size};
use crate::native::{NativeOperator, NativeRun, Volume};

const ROWS: [&str; 2] = ["number of output rows", "shuffle records written"];
const SHUFFLE_WRITE: [&str; 3] = ["shuffle records written", "shuffle bytes written", "shuffle write time"];

/// The plan between two exchanges is a segment. A stage runs one segment, and a segment may take several stages.
#[derive(Default)]
struct Tree {
    run: NativeRun,
    /// Each operator's accumulators by name.
    metrics: Vec<HashMap<String, u64>>,
    segment_of_accumulator: HashMap<u64, usize>,
    /// The exchange that ends each segment but the first.
    exchanges: HashMap<usize, usize>,
    segments: usize,
    /// A reused exchange or subquery is printed again in full, with the same accumulators.
    seen: HashMap<(String, u64), usize>,
}

pub(super) fn run(execution: &Execution, end: u64) -> Result<NativeRun, Error> {
    check_nesting(&execution.plan)?;
    let plan = serde_json::from_str(&execution.plan)
        .map_err(|_| Error::invalid("the execution that ends here has no plan"))?;
    let mut tree = Tree { segments: 1, ..Default::default() };
    let root = tree.add(&plan, 0, execution, 0)?;

    let mut stages_of: Vec<Vec<&Stage>> = vec![Vec::new(); tree.segments];
    let mut times = vec![0.0; tree.segments];
    for (stage, time_ms) in execution.stages.values().zip(stage_time::divide(execution, end)) {
        // A stage that the final plan does not know, or whose operators keep no metrics, goes to the result's.
        let segment =
            stage.totals.keys().filter_map(|id| tree.segment_of_accumulator.get(id)).min().copied().unwrap_or(0);
        stages_of[segment].push(stage);
        times[segment] += time_ms;
    }
    tree.drop_sampling(&mut stages_of);

    let Tree { mut run, metrics, .. } = tree;
    for (operator, metrics) in run.operators.iter_mut().zip(&metrics) {
        let stages = &stages_of[operator.stage.unwrap_or(0)];
        let total = |name: &str| {
            let id = metrics.get(name)?;
            let from_tasks = stages.iter().filter_map(|stage| stage.totals.get(id).copied()).reduce(|a, b| a + b);
            from_tasks.or_else(|| execution.driver_values.get(id).copied())
        };
        // Tasks leave out a metric that stayed at zero.
        let counted = metrics.contains_key(ROWS[0]) && !stages.is_empty();
        let rows = ROWS.iter().find_map(|name| total(name)).or(counted.then_some(0.0));
        // A broadcast's size is that of its hash table.
        operator.output = Volume::from_bytes(rows, total("data size").filter(|_| operator.name == "Exchange"));
        operator.never_ran = stages.is_empty() && operator.stage != Some(0) && rows.is_none();
    }
    run.stage_times_ms = times;
    let write = run.operators.iter_mut().rfind(|operator| is_write(&operator.name));
    let writes = write.map(|write| write.output.rows = Some(0.0)).is_some();
    run.finish(root, writes, 0.0);
    Ok(run)
}

fn is_write(name: &str) -> bool {
    ["Execute ", "AppendData", "Overwrite", "ReplaceData", "WriteToDataSource"]
        .iter()
        .any(|prefix| name.starts_with(prefix))
}

impl Tree {
    fn add(&mut self, node: &Object, above: usize, execution: &Execution, depth: usize) -> Result<usize, Error> {
        check_plan_size(depth, self.run.operators.len())?;
        let name = node.text("nodeName").unwrap_or_default().trim().to_owned();
        let mut metrics = HashMap::new();
        for metric in node.objects("metrics")? {
            metrics
                .extend(metric.text("name").map(String::from).zip(metric.number("accumulatorId")?.map(|id| id as u64)));
        }
        let identity = metrics.values().min().map(|&id| (name.clone(), id));
        if let Some(&position) = identity.as_ref().and_then(|identity| self.seen.get(identity)) {
            return Ok(position);
        }

        let is_exchange = name.ends_with("Exchange") && name != "ReusedExchange";
        let starts_segment = is_exchange || is_subquery(&name);
        let segment = if starts_segment { self.segments } else { above };
        self.segments += usize::from(starts_segment);
        for (metric, &id) in &metrics {
            // The other metrics of an exchange are updated by whoever reads it.
            if !is_exchange || SHUFFLE_WRITE.contains(&metric.as_str()) {
                self.segment_of_accumulator.insert(id, segment);
            }
        }

        let description = node.text("simpleString").unwrap_or_default();
        let mut operator = NativeOperator {
            subject: subject(&name, &node.object("metadata")),
            stage: Some(segment),
            keeps_unmatched: ["Outer", "LeftAnti", "ExistenceJoin"].iter().any(|kind| description.contains(kind)),
            ..Default::default()
        };
        // A cached table prints the plan that filled it, whether or not that ran in this execution.
        for child in
            node.objects("children")?.iter().filter(|child| name != "InMemoryTableScan" || ran(child, execution, depth))
        {
            let position = self.add(child, segment, execution, depth + 1)?;
            let list = if is_subquery(&self.run.operators[position].name) {
                &mut operator.subqueries
            } else {
                &mut operator.inputs
            };
            list.push(position);
        }
        operator.name =
            if name == "InMemoryTableScan" && !operator.inputs.is_empty() { "InputAdapter".into() } else { name };
        let position = self.run.push(operator);
        self.metrics.push(metrics);
        self.seen.extend(identity.map(|identity| (identity, position)));
        self.exchanges.extend(is_exchange.then_some((segment, position)));
        Ok(position)
    }

    /// A range partitioning runs its input twice, first to sample it. Only the run that wrote the shuffle has the rows.
    fn drop_sampling(&self, stages_of: &mut [Vec<&Stage>]) {
        for (&segment, &exchange) in &self.exchanges {
            let Some(written) = self.metrics[exchange].get(SHUFFLE_WRITE[0]) else { continue };
            if stages_of[segment].iter().any(|stage| stage.totals.contains_key(written)) {
                stages_of[segment].retain(|stage| stage.totals.contains_key(written));
            }
        }
    }
}

fn is_subquery(name: &str) -> bool {
    name.starts_with("Subquery") || name == "ReusedSubquery"
}

/// Whether a task of this execution updated a metric of the node or of one below it.
fn ran(node: &Object, execution: &Execution, depth: usize) -> bool {
    let updated = |metric: &Object| {
        let id = metric.number("accumulatorId").ok().flatten();
        id.is_some_and(|id| execution.stages.values().any(|stage| stage.totals.contains_key(&(id as u64))))
    };
    check_plan_size(depth, 0).is_err()
        || node.objects("metrics").unwrap_or_default().iter().any(updated)
        || node.objects("children").unwrap_or_default().iter().any(|child| ran(child, execution, depth + 1))
}

/// The table of `Scan parquet sales.orders`, or else the file of `InMemoryFileIndex[file:/data/orders]`.
fn subject(name: &str, metadata: &Object) -> Option<String> {
    let location = metadata.text("Location");
    let file = location.as_deref().and_then(|location| location.split_once('[')?.1.split([',', ']']).next());
    let table = name
        .split(' ')
        .nth(2)
        .filter(|_| name.starts_with("Scan ") && (file.is_some() || name.starts_with("Scan hive")));
    table.and_then(|table| table.rsplit('.').next()).or(file.map(file_stem)).map(Into::into)
}
