//! One of the costs that plans are compared by.

use crate::algebra::is_possible;
use crate::optimizer::TIE;
use crate::optimizer::graph::{Graph, Lanes, Node};
use crate::optimizer::startups::{Tolls, Usage};

pub(crate) struct Criterion<'c> {
    /// By branch.
    pub own: Vec<f64>,
    pub(super) lanes: Lanes,
    pub(super) tolls: Tolls<'c>,
    /// By node.
    pub(super) inside: Vec<f64>,
    pub(super) outside: Vec<f64>,
    /// Plans that cost more are not wanted.
    pub ceiling: f64,
}

impl<'c> Criterion<'c> {
    /// The costs of a graph's plans, given the values of all functions.
    pub fn new(graph: &Graph, functions: &[f64], lanes: Lanes, tolls: Tolls<'c>) -> Self {
        let own = graph.own_costs(functions);
        let inside = graph.inside(&own, lanes);
        Self { outside: graph.outside(&own, &inside, lanes), own, lanes, tolls, inside, ceiling: f64::INFINITY }
    }

    /// For each branch, a lower bound on the cheapest plan that takes it.
    pub fn through(&self, graph: &Graph) -> Vec<f64> {
        let of_node = |(at, node): (usize, &Node)| node.branches.range().map(move |branch| self.via(graph, at, branch));
        let mut through = Vec::from_iter(graph.nodes.iter().enumerate().flat_map(of_node));
        if self.tolls.contested != 0 {
            through.iter_mut().zip(Usage::of(graph).sure).for_each(|(cost, sure)| *cost += self.tolls.of(sure));
        }
        through
    }

    /// The same for one branch of a node, without tolls.
    pub(super) fn via(&self, graph: &Graph, node: usize, branch: usize) -> f64 {
        self.outside[node] + graph.total(&graph.nodes[node], branch, &self.own, &self.inside, self.lanes)
    }

    pub(super) fn allows(&self, cost: f64) -> bool {
        is_possible(cost) && cost <= self.ceiling * (1.0 + 4.0 * TIE)
    }
}
