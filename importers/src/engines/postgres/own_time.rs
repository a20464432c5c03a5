//! From times that include other nodes to each node's own.
//!
//! Subtracting the children goes negative three ways: rounding, children that ran side by side, and InitPlans and
//! CTEs, whose time lies inside the nodes that use them and not simply inside their parent.

use super::tree::{Node, Role};

pub(super) fn of(nodes: &[Node]) -> Vec<f64> {
    let mut times = inclusive_times(nodes);
    let mut own = vec![0.0; nodes.len()];
    for (position, node) in nodes.iter().enumerate().rev() {
        let children: Vec<usize> = contained(node, nodes).collect();
        fit_within(times[position], &children, nodes, &mut times);
        own[position] = (times[position] - children.iter().map(|&child| times[child]).sum::<f64>()).max(0.0);
    }
    for (parent, node) in nodes.iter().enumerate() {
        for &child in node.children.iter().filter(|&&child| matches!(nodes[child].role, Role::InitPlan | Role::Cte)) {
            let mut users = nodes[child].users.clone();
            // Without VERBOSE a use in the output list is not printed. A CTE without scans runs after the plan.
            if nodes[child].role == Role::InitPlan && users.is_empty() {
                users = std::iter::successors(Some(parent), |&above| contained(&nodes[above], nodes).next()).collect();
            }
            charge_once(times[child], users, &mut own);
        }
    }
    own
}

/// The children whose time is part of the node's.
fn contained<'a>(node: &'a Node, nodes: &'a [Node]) -> impl Iterator<Item = usize> + 'a {
    node.children.iter().copied().filter(|&child| matches!(nodes[child].role, Role::Input | Role::SubPlan))
}

/// Each node's time, raised towards its children's where rounding explains the gap: 1,000 loops may print as 0.
fn inclusive_times(nodes: &[Node]) -> Vec<f64> {
    let mut times: Vec<f64> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let children: f64 = contained(node, nodes).map(|child| times[child]).sum();
        times.push(children.clamp(node.elapsed_ms, node.elapsed_ms + node.rounding_ms));
    }
    times
}

/// Shrinks the children to their parent's time: first within their rounding, then in proportion.
fn fit_within(budget_ms: f64, children: &[usize], nodes: &[Node], times: &mut [f64]) {
    for limit in [|node: &Node| node.rounding_ms, |_: &Node| f64::MAX] {
        let excess = children.iter().map(|&child| times[child]).sum::<f64>() - budget_ms;
        let room: f64 = children.iter().map(|&child| times[child].min(limit(&nodes[child]))).sum();
        if excess > 0.0 && room > 0.0 {
            for &child in children {
                times[child] -= times[child].min(limit(&nodes[child])) * (excess / room).min(1.0);
            }
        }
    }
}

/// Takes a subplan's time out of its users. The one that triggered it is the slowest, so it gives first.
fn charge_once(mut time_ms: f64, mut users: Vec<usize>, own: &mut [f64]) {
    users.sort_by(|&a, &b| own[b].total_cmp(&own[a]));
    for user in users {
        let taken = own[user].min(time_ms);
        own[user] -= taken;
        time_ms -= taken;
    }
}
