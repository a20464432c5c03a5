//! A plan's nodes, with their per-loop averages turned into totals and elapsed times.

use std::collections::{HashMap, HashSet};

use breakeven_engine::Error;

use crate::engines::json::{Object, check_plan_size};

/// EXPLAIN prints the time per loop to three decimals.
const ROUNDING_MS: f64 = 0.0005;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Input,
    /// Runs inside its parent, whose time includes it.
    SubPlan,
    /// Runs when its value is first needed, inside whichever node needs it.
    InitPlan,
    /// Runs as its scans pull rows, inside those scans.
    Cte,
}

pub(super) struct Node {
    /// As the text format prints it, such as `Partial HashAggregate`.
    pub name: String,
    pub subject: Option<String>,
    pub role: Role,
    pub children: Vec<usize>,
    pub reads_cte: Option<usize>,
    /// For an InitPlan or a CTE: the nodes that use it.
    pub users: Vec<usize>,
    pub loops: f64,
    /// With its children.
    pub elapsed_ms: f64,
    /// How far rounding may have moved `elapsed_ms`.
    pub rounding_ms: f64,
    pub rows: f64,
    pub rows_removed: Option<f64>,
    pub width: Option<f64>,
    pub writes: bool,
    pub keeps_unmatched: bool,
    /// Parallel processes each hold a part of its rows, and not a copy of all.
    partial: bool,
}

/// The nearest Gather above a node.
#[derive(Clone, Copy)]
struct Gather {
    processes: f64,
    loops: f64,
}

#[derive(Default)]
struct Tree {
    nodes: Vec<Node>,
    /// CTEs by name, and InitPlans by the way that expressions spell them.
    ctes: HashMap<String, usize>,
    init_plans: HashMap<String, usize>,
}

/// The nodes, each after its children.
pub(super) fn flatten(plan: Object) -> Result<Vec<Node>, Error> {
    let mut tree = Tree::default();
    tree.add(&plan, None, false, 0)?;
    Ok(tree.nodes)
}

impl Tree {
    /// `per_row` says that the node is run again for each row of some partial node.
    fn add(&mut self, plan: &Object, gather: Option<Gather>, per_row: bool, depth: usize) -> Result<usize, Error> {
        check_plan_size(depth, self.nodes.len())?;
        let node_type = plan.text("Node Type").ok_or_else(|| Error::invalid("a plan node has no `Node Type`"))?;
        let required =
            |key| plan.number(key)?.ok_or_else(|| Error::invalid(format!("a {node_type} node has no `{key}`")));
        let loops = required("Actual Loops")?.round();
        let below = match plan.number("Workers Launched")? {
            Some(workers) => Some(Gather { processes: workers + 1.0, loops: loops.max(1.0) }),
            None => gather,
        };

        let mut children: Vec<usize> = Vec::new();
        let mut subplans = HashSet::new();
        let mut outer_is_partial = false;
        for child in plan.objects("Plans")? {
            let (role, subplan) = (role(&child), child.text("Subplan Name"));
            // A hash join prints a SubPlan of its condition twice, with the same totals.
            if role == Role::SubPlan && subplan.clone().is_some_and(|name| !subplans.insert(name)) {
                continue;
            }
            let rescanned = per_row || role == Role::SubPlan || node_type == "Nested Loop" && outer_is_partial;
            let per_row = rescanned && !matches!(&*node_type, "Materialize" | "Hash");
            let position = self.add(&child, below, per_row, depth + 1)?;
            outer_is_partial |= role == Role::Input && self.nodes[position].partial;
            self.register(position, role, &subplan.unwrap_or_default());
            children.push(position);
        }

        let processes = processes(plan, loops, gather)?;
        let partial = plan.is_true("Parallel Aware") || outer_is_partial && !node_type.starts_with("Gather");
        let copies = if partial || per_row { 1.0 } else { processes };
        let writes = node_type == "ModifyTable";
        let filtered = plan.has("Filter") || plan.has("Rows Removed by Filter");
        let node = Node {
            name: name(plan, &node_type, children.iter().any(|&child| self.nodes[child].role == Role::Input)),
            subject: plan.text("Relation Name").or_else(|| plan.text("Function Name")).map(Into::into),
            role: Role::Input,
            reads_cte: plan
                .text("CTE Name")
                .filter(|_| node_type == "CTE Scan")
                .and_then(|name| self.ctes.get(&*name).copied()),
            children,
            users: Vec::new(),
            loops,
            elapsed_ms: required("Actual Total Time")? * loops / processes,
            rounding_ms: ROUNDING_MS * loops / processes,
            rows: required("Actual Rows")? * loops / copies,
            rows_removed: filtered.then_some(plan.number("Rows Removed by Filter")?.unwrap_or(0.0) * loops / copies),
            width: plan.number("Plan Width")?,
            writes,
            keeps_unmatched: plan
                .text("Join Type")
                .is_some_and(|kind| !matches!(&*kind, "Inner" | "Semi" | "Right Semi")),
            partial,
        };
        self.note_uses(plan, node.reads_cte);
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    fn register(&mut self, position: usize, role: Role, subplan: &str) {
        self.nodes[position].role = role;
        match (role, subplan.strip_prefix("CTE ")) {
            (Role::Cte, Some(name)) => drop(self.ctes.insert(name.into(), position)),
            (Role::InitPlan, _) => {
                self.init_plans.extend(references(subplan).map(|reference| (reference.into(), position)))
            }
            _ => {}
        }
    }

    /// Records the node that is about to be added as a user of the CTE and the InitPlans that it mentions.
    fn note_uses(&mut self, plan: &Object, cte: Option<usize>) {
        let user = self.nodes.len();
        let mentions = plan.values_except("Plans").take_while(|_| !self.init_plans.is_empty()).flat_map(references);
        for used in mentions.filter_map(|reference| self.init_plans.get(reference).copied()).chain(cte) {
            self.nodes[used].users.push(user);
        }
    }
}

/// Each `$2` (before version 17) and `InitPlan 2` in a text.
fn references(text: &str) -> impl Iterator<Item = &str> {
    ["$", "InitPlan "].into_iter().flat_map(move |prefix| {
        text.match_indices(prefix).map(move |(start, _)| {
            let digits = text[start + prefix.len()..].bytes().take_while(u8::is_ascii_digit).count();
            &text[start..start + prefix.len() + digits]
        })
    })
}

fn role(plan: &Object) -> Role {
    match plan.text("Parent Relationship").as_deref() {
        Some("SubPlan") => Role::SubPlan,
        Some("InitPlan") if plan.text("Subplan Name").is_some_and(|name| name.starts_with("CTE ")) => Role::Cte,
        Some("InitPlan") => Role::InitPlan,
        _ => Role::Input,
    }
}

/// How many processes ran the node side by side.
fn processes(plan: &Object, loops: f64, gather: Option<Gather>) -> Result<f64, Error> {
    let Some(gather) = gather else { return Ok(1.0) };
    let workers =
        plan.objects("Workers")?.iter().map(|worker| worker.number("Actual Loops")).collect::<Result<Vec<_>, _>>()?;
    let worker_loops: Vec<f64> = workers.into_iter().flatten().collect();
    // Only VERBOSE lists the workers' loops.
    let count = if worker_loops.is_empty() {
        gather.processes.min(loops / gather.loops)
    } else {
        worker_loops.len() as f64 + f64::from(loops > worker_loops.iter().sum())
    };
    Ok(count.max(1.0))
}

fn name(plan: &Object, node_type: &str, has_input: bool) -> String {
    match node_type {
        "Aggregate" => {
            let mode = plan.text("Partial Mode").filter(|mode| mode != "Simple").map(|mode| format!("{mode} "));
            let strategy = match plan.text("Strategy").as_deref() {
                Some("Hashed") => "Hash",
                Some("Sorted") => "Group",
                Some("Mixed") => "Mixed",
                _ => "",
            };
            format!("{}{strategy}Aggregate", mode.unwrap_or_default())
        }
        "ModifyTable" => plan.text("Operation").map_or("Insert".into(), Into::into),
        "Result" if !has_input => "Constant Result".into(),
        _ => node_type.into(),
    }
}
