//! Which readers of an output share its transfers.

use crate::process::{Process, ScopeKind};

/// An output and the readers that fetch it together: it is transferred once per system that they run on.
///
/// In an `any_order` chain, the producer and first inputs name places in the chain, whoever runs there.
#[derive(Clone, Debug)]
pub(crate) struct Delivery {
    pub producer: usize,
    /// Each reader, and which of its inputs this is.
    pub readers: Vec<(usize, usize)>,
    /// The scopes whose counts and probabilities say how often it is transferred.
    pub paid_by: Vec<usize>,
    /// The iteration, if this brings one round's result to the next.
    pub feedback_of: Option<usize>,
}

/// The deliveries of a process, in the order of their producers.
pub(super) fn all(process: &Process) -> Vec<Delivery> {
    let operators = &process.operators;
    let mut by_producer: Vec<Vec<Delivery>> = vec![Vec::new(); operators.len()];
    for &reader in &process.order {
        let Some(&first) = operators[reader].inputs.first() else { continue };
        for (position, &producer) in operators[reader].inputs.iter().enumerate() {
            let paid_by = paid_by(process, producer, reader);
            let own = &mut by_producer[producer];
            match own.iter_mut().find(|each| each.paid_by == paid_by && each.feedback_of.is_none()) {
                Some(shared) => shared.readers.push((reader, position)),
                None => own.push(Delivery { producer, readers: vec![(reader, position)], paid_by, feedback_of: None }),
            }
        }
        if let Some(target) = operators[reader].feedback {
            let paid_by = operators[reader].scopes.clone();
            by_producer[first].push(Delivery {
                producer: first,
                readers: vec![(target, 0)],
                paid_by,
                feedback_of: Some(reader),
            });
        }
    }
    process.order.iter().flat_map(|&producer| std::mem::take(&mut by_producer[producer])).collect()
}

/// Only the last round's result leaves a body, and what enters one is fetched once. A path fetches for itself.
fn paid_by(process: &Process, producer: usize, reader: usize) -> Vec<usize> {
    let (from, to) = (&process.operators[producer].scopes, &process.operators[reader].scopes);
    let kind = |scope: &usize| process.scopes[*scope].kind;
    let kept = from.iter().filter(|scope| kind(scope) != ScopeKind::Body || to.contains(scope));
    let entered = to.iter().filter(|scope| !from.contains(scope)).take_while(|scope| kind(scope) != ScopeKind::Body);
    kept.chain(entered).filter(|scope| kind(scope) != ScopeKind::Lane).copied().collect()
}

/// The innermost lane around an operator.
pub(super) fn lane(process: &Process, operator: usize) -> Option<usize> {
    let around = process.operators[operator].scopes.iter().rev();
    around.copied().find(|&scope| process.scopes[scope].kind == ScopeKind::Lane)
}

/// Each fork with its lanes, inner forks first.
pub(super) fn forks(process: &Process) -> Vec<(usize, Vec<usize>)> {
    let lanes: Vec<usize> =
        (0..process.scopes.len()).filter(|&scope| process.scopes[scope].kind == ScopeKind::Lane).collect();
    let of_one_fork = lanes.chunk_by(|&a, &b| process.scopes[a].owner == process.scopes[b].owner);
    let mut forks: Vec<_> = of_one_fork.map(|lanes| (process.scopes[lanes[0]].owner, lanes.to_vec())).collect();
    forks.sort_by_key(|(fork, _)| std::cmp::Reverse(process.operators[*fork].scopes.len()));
    forks
}
