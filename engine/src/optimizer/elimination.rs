//! Turns tables of costs into a graph by eliminating their variables one at a time.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::graph::{Graph, MAX_BRANCHES, NodeId, SETTLED};
use super::{Problem, over_budget};
use crate::error::{Error, Result};

/// The most table entries that one step may look at.
const MAX_STEP: usize = 40_000_000;
/// The most tables with other variables that a variable can be in without being crowded.
const CROWD: usize = 64;

pub(super) type Variables = SmallVec<usize, 4>;

/// A node for each combination of some variables' states. The first variable changes fastest.
#[derive(Clone, Debug)]
pub(super) struct Table {
    pub variables: Variables,
    pub nodes: Vec<NodeId>,
    /// The lane whose time it counts towards.
    pub lane: Option<usize>,
}

pub(super) struct Network<'p> {
    problem: &'p Problem<'p>,
    pub graph: Graph,
    /// By variable: how many states it has, the operator that it is about, and its state in the entry being built.
    sizes: Vec<usize>,
    operators: Vec<usize>,
    pub states: Vec<usize>,
    tables: Vec<Option<Table>>,
    /// By variable, the tables that it has appeared in.
    mentions: Vec<Variables>,
}

impl<'p> Network<'p> {
    pub fn new(problem: &'p Problem<'p>) -> Self {
        let graph = Graph::default();
        Self {
            problem,
            graph,
            sizes: Vec::new(),
            operators: Vec::new(),
            states: Vec::new(),
            tables: Vec::new(),
            mentions: Vec::new(),
        }
    }

    pub fn add_variable(&mut self, size: usize, operator: usize) -> usize {
        self.sizes.push(size);
        self.operators.push(operator);
        self.states.push(0);
        self.mentions.push(Variables::new());
        self.sizes.len() - 1
    }

    pub fn add_table(&mut self, table: Table) {
        table.variables.iter().for_each(|&variable| self.mentions[variable].push(self.tables.len()));
        self.tables.push(Some(table));
    }

    pub fn tables_of(&self, variable: usize) -> impl Iterator<Item = &Table> {
        self.mentions[variable].iter().filter_map(|&table| self.tables[table].as_ref())
    }

    pub fn take_tables_of(&mut self, variable: usize) -> Vec<Table> {
        self.mentions[variable].iter().filter_map(|&table| self.tables[table].take()).collect()
    }

    /// A table's node for the variables' present states.
    #[inline]
    pub fn entry(&self, table: &Table) -> NodeId {
        let position =
            table.variables.iter().rev().fold(0, |position, &each| position * self.sizes[each] + self.states[each]);
        table.nodes[position]
    }

    fn combinations(&self, variables: &[usize]) -> usize {
        variables.iter().fold(1, |product: usize, &variable| product.saturating_mul(self.sizes[variable]))
    }

    /// Refuses to go on with `variables` if that takes `work` steps for each of their combinations.
    pub fn afford(&self, variables: &[usize], work: usize) -> Result<()> {
        if self.combinations(variables).saturating_mul(work) > MAX_STEP || self.graph.branches.len() > MAX_BRANCHES {
            return Err(self.too_entangled(variables.iter().map(|&variable| self.operators[variable])));
        }
        self.problem.cancel.check()
    }

    pub fn too_entangled(&self, operators: impl Iterator<Item = usize>) -> Error {
        let mut ids: Vec<String> =
            operators.take(12).map(|operator| format!("`{}`", self.problem.process.id(operator))).collect();
        ids.dedup();
        let cause = format!("too many placements in and around {} depend on each other", ids.join(", "));
        over_budget(&cause, "pin some of these operators or their readers, or leave systems out with `without`")
    }

    /// A table with the node that `entry` builds for each combination of states.
    pub fn tabulate(
        &mut self,
        variables: Variables,
        lane: Option<usize>,
        entry: &mut dyn FnMut(&mut Self) -> Result<NodeId>,
    ) -> Result<Table> {
        self.afford(&variables, 1)?;
        let count = self.combinations(&variables);
        let mut nodes = Vec::with_capacity(count);
        variables.iter().for_each(|&variable| self.states[variable] = 0);
        for _ in 0..count {
            nodes.push(entry(self)?);
            if self.graph.branches.len() > MAX_BRANCHES {
                self.afford(&variables, 1)?;
            }
            self.advance(&variables);
        }
        Ok(Table { variables, nodes, lane })
    }

    /// Moves on to the next combination of states.
    pub fn advance(&mut self, variables: &[usize]) {
        for &variable in variables {
            self.states[variable] += 1;
            if self.states[variable] < self.sizes[variable] {
                return;
            }
            self.states[variable] = 0;
        }
    }

    /// The node that pays for all of `tables` in the variables' present states.
    pub fn total(&mut self, tables: &[Table]) -> NodeId {
        let parts: SmallVec<NodeId, 8> = tables.iter().map(|table| self.entry(table)).collect();
        self.graph.sum(&parts)
    }

    fn neighbours(&self, variable: usize) -> Variables {
        let mut all = variables_of(self.tables_of(variable));
        all.retain(|other| *other != variable);
        all
    }

    fn eliminate(&mut self, variable: usize) -> Result<()> {
        let neighbours = self.neighbours(variable);
        let size = self.sizes[variable];
        self.afford(&neighbours, size)?;
        let (own, mut tables): (Vec<_>, Vec<_>) =
            self.take_tables_of(variable).into_iter().partition(|table| table.variables.len() == 1);
        let lane = own.iter().chain(&tables).next().and_then(|table| table.lane);
        // What depends on this variable alone is added up once, not once for each combination of its neighbours.
        tables.push(self.tabulate([variable][..].into(), lane, &mut |network| Ok(network.total(&own)))?);
        let mut parts = vec![SETTLED; tables.len()];
        let result = self.tabulate(neighbours, lane, &mut |network| {
            for state in 0..size {
                network.states[variable] = state;
                parts.iter_mut().zip(&tables).for_each(|(part, table)| *part = network.entry(table));
                network.graph.branch_of(&parts);
            }
            Ok(network.graph.close_node(false))
        })?;
        self.add_table(result);
        Ok(())
    }

    /// Eliminates variables, those that leave the smallest table first, for as long as `may_go` allows one.
    /// It is given a variable, its lane and how many neighbours it has.
    pub fn eliminate_all(&mut self, may_go: &dyn Fn(usize, Option<usize>, usize) -> bool) -> Result<()> {
        let rank = |network: &Self, variable: usize| {
            let lane = network.tables_of(variable).next()?.lane;
            // A crowded variable goes last, so listing its neighbours after every step would be wasted.
            let is_crowded = network.tables_of(variable).filter(|table| table.variables.len() > 1).nth(CROWD).is_some();
            let neighbours = (!is_crowded).then(|| network.neighbours(variable));
            let (count, size) = neighbours.map_or((CROWD, usize::MAX), |all| (all.len(), network.combinations(&all)));
            let is_inner = network.tables_of(variable).all(|table| table.lane == lane);
            (is_inner && may_go(variable, lane, count)).then_some(size)
        };
        let mut ranks: Vec<Option<usize>> = (0..self.sizes.len()).map(|variable| rank(self, variable)).collect();
        let mut waiting =
            BTreeSet::from_iter(ranks.iter().enumerate().filter_map(|(variable, rank)| Some(((*rank)?, variable))));
        while let Some((known, variable)) = waiting.pop_first() {
            if ranks[variable] != Some(known) {
                continue;
            }
            let neighbours = self.neighbours(variable);
            self.eliminate(variable)?;
            for changed in neighbours.into_iter().chain([variable]) {
                ranks[changed] = rank(self, changed);
                waiting.extend(ranks[changed].map(|rank| (rank, changed)));
            }
        }
        Ok(())
    }

    fn take_lane(&mut self, lane: Option<usize>) -> Result<Vec<Table>> {
        self.eliminate_all(&|_, own, _| own == lane)?;
        Ok(self.tables.iter_mut().filter_map(|table| table.take_if(|table| table.lane == lane)).collect())
    }

    /// Replaces the tables of a fork's lanes with one in the lane around it. `at_once` has, for each state of the
    /// fork's variable, whether the lanes then run in parallel.
    pub fn join_lanes(&mut self, fork: usize, at_once: &[bool], lanes: &[usize], around: Option<usize>) -> Result<()> {
        if !at_once.contains(&true) {
            let inner =
                self.tables.iter_mut().flatten().filter(|table| table.lane.is_some_and(|lane| lanes.contains(&lane)));
            inner.for_each(|table| table.lane = around);
            return Ok(());
        }
        let mut totals = Vec::new();
        for &lane in lanes {
            let tables = self.take_lane(Some(lane))?;
            totals.push(self.tabulate(variables_of(tables.iter()), around, &mut |network| Ok(network.total(&tables)))?);
        }
        let mut variables = variables_of(totals.iter());
        if !variables.contains(&fork) {
            variables.push(fork);
        }
        let joined = self.tabulate(variables, around, &mut |network| {
            let lanes: Vec<NodeId> = totals.iter().map(|table| network.entry(table)).collect();
            Ok(if at_once[network.states[fork]] { network.graph.at_once(&lanes) } else { network.graph.sum(&lanes) })
        })?;
        self.add_table(joined);
        Ok(())
    }

    /// Eliminates what is left, and gives the node of the whole process.
    pub fn finish(&mut self) -> Result<NodeId> {
        let tables = self.take_lane(None)?;
        Ok(self.total(&tables))
    }
}

pub(super) fn variables_of<'t>(tables: impl Iterator<Item = &'t Table>) -> Variables {
    let mut all: Variables = tables.flat_map(|table| table.variables.iter().copied()).collect();
    all.sort_unstable();
    all.dedup();
    all
}
