//! The lanes of forks, the paths of switches and the bodies of iterations, and how they nest.

use super::validate::Ids;
use super::{Kind, Operator, OperatorFile};
use crate::error::{Error, Result};

const MAX_NESTING: usize = 16;
const MAX_PATHS: usize = 100;

/// A group of operators that another operator, its owner, steers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    pub owner: usize,
    pub kind: ScopeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    Lane,
    /// With its position among the switch's paths.
    Path(usize),
    Body,
}

/// Finds the scopes and gives each operator those around it.
pub(super) fn assign(files: &[OperatorFile], ids: &Ids, operators: &mut [Operator]) -> Result<Vec<Scope>> {
    let mut scopes = Vec::new();
    let mut listed_in: Vec<Vec<usize>> = vec![Vec::new(); files.len()];
    for (owner, file) in files.iter().enumerate() {
        if file.paths.len() > MAX_PATHS {
            let cause = format!("a switch may have {MAX_PATHS} paths at most");
            return Err(Error::too_large(cause).at(format!("operators[{owner}].paths")));
        }
        let lanes = file.lanes.iter().enumerate().map(|(at, lane)| (ScopeKind::Lane, format!("lanes[{at}]"), lane));
        let paths = file.paths.iter().enumerate();
        let paths = paths.map(|(at, path)| (ScopeKind::Path(at), format!("paths[{at}].operators"), &path.operators));
        let body = (!file.body.is_empty()).then(|| (ScopeKind::Body, "body".to_owned(), &file.body));
        for (kind, field, members) in lanes.chain(paths).chain(body) {
            for member in ids.find_all(members).map_err(|error| error.at(format!("operators[{owner}].{field}")))? {
                listed_in[member].push(scopes.len());
            }
            scopes.push(Scope { owner, kind });
        }
    }
    for operator in 0..files.len() {
        let around = surrounding(operator, &scopes, &listed_in, 0, &mut vec![None; files.len()]);
        operators[operator].scopes = around.ok_or_else(|| {
            let cause = "lies in lanes, paths or bodies that overlap or contain one another in a ring; each must lie wholly inside the next";
            Error::invalid(format!("`{}` {cause}, {MAX_NESTING} deep at most", files[operator].id))
                .at(format!("operators[{operator}]"))
        })?;
    }
    for (at, operator) in operators.iter().enumerate() {
        borders(at, operator, operators, &scopes, files).map_err(|error| error.at(format!("operators[{at}]")))?;
    }
    Ok(scopes)
}

/// An operator may be listed in its innermost scope alone, or in the outer ones too.
fn surrounding(
    operator: usize,
    scopes: &[Scope],
    listed_in: &[Vec<usize>],
    depth: usize,
    known: &mut [Option<Vec<usize>>],
) -> Option<Vec<usize>> {
    if known[operator].is_some() || depth > MAX_NESTING {
        return known[operator].clone();
    }
    let mut deepest = Vec::new();
    for &scope in &listed_in[operator] {
        let mut around = surrounding(scopes[scope].owner, scopes, listed_in, depth + 1, known)?;
        around.push(scope);
        if around.len() > deepest.len() {
            deepest = around;
        }
    }
    known[operator] = listed_in[operator].iter().all(|scope| deepest.contains(scope)).then_some(deepest);
    known[operator].clone()
}

/// Checks what an operator reads across the borders of scopes.
fn borders(at: usize, operator: &Operator, all: &[Operator], scopes: &[Scope], files: &[OperatorFile]) -> Result<()> {
    let is_in_body = |member: usize| all[member].scopes.iter().any(|&scope| scopes[scope].owner == at);
    for (position, &input) in operator.inputs.iter().enumerate() {
        let refuse = |cause: String| Err(Error::invalid(cause).at(format!("inputs[{position}]")));
        let id = &files[input].id;
        if operator.kind == Kind::Iteration && !is_in_body(input) {
            return refuse(format!("an iteration reads the last operator of its body, and `{id}` is not in it"));
        }
        let is_choice = |each: &Operator| each.kind == Kind::Choice;
        if (is_choice(operator) && all[input].scopes != operator.scopes)
            || (is_choice(&all[input]) && crosses_weight(&all[input], operator, scopes))
        {
            return refuse(format!(
                "a choice, its inputs and its readers must lie in the same path or body, and `{id}` does not"
            ));
        }
        for left in all[input].scopes.iter().filter(|scope| !operator.scopes.contains(scope)) {
            let Scope { owner, kind } = scopes[*left];
            let owner_id = &files[owner].id;
            if kind == ScopeKind::Body && owner != at {
                return refuse(format!(
                    "`{id}` is in the body of `{owner_id}`; read `{owner_id}` for the last round's result"
                ));
            }
            if kind != ScopeKind::Body && (owner == at || operator.scopes.iter().any(|&own| scopes[own].owner == owner))
            {
                return refuse(format!(
                    "`{id}` is in another lane or path of `{owner_id}`, and those cannot read each other"
                ));
            }
        }
    }
    match operator.feedback {
        Some(target)
            if !is_in_body(target) || [target, operator.inputs[0]].iter().any(|&end| all[end].kind == Kind::Choice) =>
        {
            Err(Error::invalid("feedback runs between two operators of the body that are not choices").at("feedback"))
        }
        _ => Ok(()),
    }
}

/// Whether a transfer between the two would be paid more or less often than one beside the producer.
fn crosses_weight(producer: &Operator, reader: &Operator, scopes: &[Scope]) -> bool {
    let left = producer.scopes.iter().filter(|scope| !reader.scopes.contains(scope));
    let entered = reader.scopes.iter().filter(|scope| !producer.scopes.contains(scope));
    left.map(|&scope| scopes[scope].kind).any(|kind| kind != ScopeKind::Lane)
        || entered.map(|&scope| scopes[scope].kind).any(|kind| matches!(kind, ScopeKind::Path(_)))
}
