//! From a process file to a process that the optimizer can trust.

use rustc_hash::FxHashMap;

use super::{Base, Expression, Formula, Kind, Operator, OperatorFile, Parameter, Process, ProcessFile, Scale, scope};
use crate::error::{Error, Result, figure, non_negative};

/// The most operators in a process.
pub const MAX_OPERATORS: usize = 2_000;
/// The most inputs of all operators together.
const MAX_INPUTS: usize = 20_000;
/// The most parameters of a process.
pub const MAX_PARAMETERS: usize = 500;
/// The most operators in an `any_order` chain.
pub const MAX_CHAIN: usize = 16;

/// Operator ids and their positions.
pub(super) struct Ids<'a>(FxHashMap<&'a str, usize>, &'a [OperatorFile]);

impl Ids<'_> {
    pub(super) fn find(&self, id: &str) -> Result<usize> {
        let known = self.1.iter().map(|operator| operator.id.as_str());
        self.0.get(id).copied().ok_or_else(|| Error::unknown("operator", id, known))
    }

    pub(super) fn find_all(&self, ids: &[String]) -> Result<Vec<usize>> {
        ids.iter().enumerate().map(|(at, id)| self.find(id).map_err(|error| error.at(format!("[{at}]")))).collect()
    }
}

pub(super) fn process(file: ProcessFile) -> Result<Process> {
    crate::check_version(file.version)?;
    if file.operators.is_empty() {
        return Err(Error::invalid("a process needs at least one operator").at("operators"));
    }
    for (count, limit, what, field) in [
        (file.operators.len(), MAX_OPERATORS, "operators", "operators"),
        (file.operators.iter().map(|operator| operator.inputs.len()).sum(), MAX_INPUTS, "inputs", "operators"),
        (file.parameters.len(), MAX_PARAMETERS, "parameters", "parameters"),
    ] {
        if count > limit {
            return Err(Error::too_large(format!("{count} {what} are more than the limit of {limit}")).at(field));
        }
    }
    for (name, each) in &file.parameters {
        parameter(each).map_err(|error| error.at(format!("parameters.{name}")))?;
    }
    let ids = ids(&file.operators)?;
    let names: Vec<&str> = file.parameters.keys().map(String::as_str).collect();
    let mut operators = Vec::with_capacity(file.operators.len());
    for (at, each) in file.operators.iter().enumerate() {
        operators.push(operator(each, &ids, &names).map_err(|error| error.at(format!("operators[{at}]")))?);
    }
    for input in operators.iter().flat_map(|each| each.inputs.clone()).collect::<Vec<_>>() {
        operators[input].is_read = true;
    }
    let order = inputs_first(&operators, &file.operators)?;
    let scopes = scope::assign(&file.operators, &ids, &mut operators)?;
    let mut chains = Vec::new();
    for (at, members) in file.any_order.iter().enumerate() {
        let place = |error: Error| error.at(format!("any_order[{at}]"));
        let members = ids.find_all(members).map_err(place)?;
        chain(&members, &operators, &file.operators).map_err(place)?;
        if members.len() > 1 {
            members.iter().for_each(|&member| operators[member].chain = Some(chains.len()));
            chains.push(members);
        }
    }
    Ok(Process { file, operators, order, chains, scopes })
}

fn parameter(parameter: &Parameter) -> Result<()> {
    let Parameter { min, max, .. } = *parameter;
    for (value, field) in [(min, "min"), (max, "max"), (parameter.default.unwrap_or(0.0), "default")] {
        if !value.is_finite() {
            return Err(Error::invalid(format!("{value} is not a finite number")).at(field));
        }
    }
    if min > max {
        return Err(
            Error::invalid(format!("min ({}) is above max ({}); swap them", figure(min), figure(max))).at("min")
        );
    }
    if !(max - min).is_finite() {
        return Err(Error::invalid("the range from min to max is too wide to compute with").at("max"));
    }
    if parameter.scale == Scale::Log && min <= 0.0 {
        return Err(Error::invalid("a log scale needs a min above 0; raise it, or use `scale: linear`").at("min"));
    }
    match &parameter.catalog {
        Some(value) if value.resource.is_some() == value.rule.is_some() => {
            Err(Error::invalid("give either `resource` or `rule`").at("catalog"))
        }
        _ => Ok(()),
    }
}

fn ids(operators: &[OperatorFile]) -> Result<Ids<'_>> {
    let mut positions = FxHashMap::default();
    for (at, operator) in operators.iter().enumerate() {
        let id = operator.id.as_str();
        let cause = match positions.insert(id, at) {
            _ if id.trim().is_empty() => "an id cannot be empty".to_owned(),
            Some(first) => format!("the id `{id}` is already that of operators[{first}]; rename one of them"),
            None => continue,
        };
        return Err(Error::invalid(cause).at(format!("operators[{at}].id")));
    }
    Ok(Ids(positions, operators))
}

fn operator(file: &OperatorFile, ids: &Ids, parameters: &[&str]) -> Result<Operator> {
    fields_fit_kind(file)?;
    fields_agree(file)?;
    let formula = |formula: &Option<Formula>, field: &str| -> Result<Option<Expression>> {
        let Some(formula) = formula else { return Ok(None) };
        if let (Formula::Number(value), false) = (formula, field == "adds_width") {
            non_negative(*value, || field.to_owned())?;
        }
        Expression::of(formula, parameters).map(Some).map_err(|error| error.at(field))
    };
    let paths = file.paths.iter().enumerate();
    Ok(Operator {
        kind: file.kind,
        inputs: ids.find_all(&file.inputs).map_err(|error| error.at("inputs"))?,
        rows: formula(&file.rows, "rows")?,
        selectivity: formula(&file.selectivity, "selectivity")?,
        width: formula(&file.width, "width")?,
        adds_width: formula(&file.adds_width, "adds_width")?,
        count: formula(&file.count, "count")?,
        profiles: formula(&file.profiles, "profiles")?,
        attributes: formula(&file.attributes, "attributes")?,
        max_memory: formula(&file.max_memory, "max_memory")?,
        capacity: formula(&file.capacity, "capacity")?,
        max_error: formula(&file.max_error, "max_error")?,
        probabilities: paths
            .map(|(at, path)| formula(&path.probability, &format!("paths[{at}].probability")))
            .collect::<Result<_>>()?,
        feedback: file.feedback.as_deref().map(|id| ids.find(id)).transpose().map_err(|error| error.at("feedback"))?,
        ..Operator::default()
    })
}

fn fields_fit_kind(file: &OperatorFile) -> Result<()> {
    use Kind::{Filter, Fork, Iteration, Shed, Switch};
    let fields: [(&str, bool, &[Kind], Option<Kind>); 9] = [
        ("lanes", !file.lanes.is_empty(), &[Fork], Some(Fork)),
        ("paths", !file.paths.is_empty(), &[Switch], Some(Switch)),
        ("body", !file.body.is_empty(), &[Iteration], Some(Iteration)),
        ("count", file.count.is_some(), &[Iteration], Some(Iteration)),
        ("feedback", file.feedback.is_some(), &[Iteration], None),
        ("profiles", file.profiles.is_some(), &[Filter], None),
        ("attributes", file.attributes.is_some(), &[Filter, Shed], None),
        ("capacity", file.capacity.is_some(), &[Shed], Some(Shed)),
        ("max_error", file.max_error.is_some(), &[Shed], None),
    ];
    for (field, given, kinds, needed_by) in fields {
        if given && !kinds.contains(&file.kind) {
            return Err(
                Error::invalid(format!("`{field}` belongs to kind `{}`, not `{}`", kinds[0], file.kind)).at(field)
            );
        }
        if !given && needed_by == Some(file.kind) {
            return Err(Error::invalid(format!("kind `{}` needs `{field}`", file.kind)).at(field));
        }
    }
    Ok(())
}

fn fields_agree(file: &OperatorFile) -> Result<()> {
    let inputs = file.inputs.len();
    let is_source = inputs == 0;
    let resizes = [&file.rows, &file.selectivity, &file.width, &file.adds_width].iter().any(|field| field.is_some());
    let is_placed = file.systems.is_some() || file.variant.is_some();
    let needs_rows = !file.kind.is_control() && !matches!(file.kind, Kind::Invoke | Kind::Reply);
    let faults = [
        (file.rows.is_some() && file.selectivity.is_some(), "selectivity", "give `rows` or `selectivity`, not both"),
        (file.rows.is_some() && file.of.is_some(), "of", "`of` goes with `selectivity`, not with `rows`"),
        (file.width.is_some() && file.adds_width.is_some(), "adds_width", "give `width` or `adds_width`, not both"),
        (file.kind == Kind::Join && inputs < 2, "inputs", "a join needs two inputs, the left side first"),
        (
            is_source && file.selectivity.is_some(),
            "selectivity",
            "with no inputs there is nothing to select from; give `rows`",
        ),
        (
            is_source && file.adds_width.is_some(),
            "adds_width",
            "with no inputs there is no width to add to; give `width`",
        ),
        (is_source && needs_rows && file.rows.is_none(), "rows", "an operator without `inputs` needs `rows`"),
        (file.of == Some(Base::Right) && inputs < 2, "of", "`of: right` needs a second input"),
        (
            file.systems.as_ref().is_some_and(Vec::is_empty),
            "systems",
            "list at least one system, or leave the field out",
        ),
        (file.variant.as_ref().is_some_and(String::is_empty), "variant", "name a variant, or leave the field out"),
        (file.kind == Kind::Choice && is_source, "inputs", "a choice needs the inputs to choose from"),
        (
            file.kind == Kind::Choice && (resizes || is_placed),
            "kind",
            "a choice passes its input on unchanged; give rows, widths, systems and variants to its inputs",
        ),
        (
            file.kind == Kind::Iteration && inputs != 1,
            "inputs",
            "an iteration has one input: the last operator of its body",
        ),
        (file.kind == Kind::Shed && inputs != 1, "inputs", "a shed operator has one input"),
        (
            file.paths.iter().filter(|path| path.probability.is_none()).count() > 1,
            "paths",
            "only one path may leave out its `probability`",
        ),
    ];
    faults.iter().find(|fault| fault.0).map_or(Ok(()), |(_, field, cause)| Err(Error::invalid(*cause).at(*field)))
}

/// A topological order that stays close to the file's, or the error that shows a cycle.
fn inputs_first(operators: &[Operator], files: &[OperatorFile]) -> Result<Vec<usize>> {
    let mut order = Vec::with_capacity(operators.len());
    let (mut done, mut open) = (vec![false; operators.len()], vec![false; operators.len()]);
    for start in 0..operators.len() {
        let file = &files[start];
        if operators[start].is_read && file.inputs.is_empty() && file.rows.is_none() && !file.kind.is_control() {
            return Err(Error::invalid("a source that is read needs `rows`").at(format!("operators[{start}].rows")));
        }
        let mut trail = if done[start] { Vec::new() } else { vec![start] };
        while let Some(&current) = trail.last() {
            open[current] = true;
            match operators[current].inputs.iter().position(|&input| !done[input]) {
                None => {
                    done[current] = true;
                    order.extend(trail.pop());
                }
                Some(at) if open[operators[current].inputs[at]] => {
                    let first = operators[current].inputs[at];
                    let ring = trail.iter().skip_while(|&&each| each != first).chain([&first]);
                    let ring: Vec<&str> = ring.map(|&each| files[each].id.as_str()).collect();
                    let cause =
                        format!("the operators form a cycle: {}; remove one of these inputs", ring.join(" reads "));
                    return Err(Error::invalid(cause).at(format!("operators[{current}].inputs[{at}]")));
                }
                Some(at) => trail.push(operators[current].inputs[at]),
            }
        }
    }
    Ok(order)
}

fn chain(members: &[usize], operators: &[Operator], files: &[OperatorFile]) -> Result<()> {
    if members.len() > MAX_CHAIN {
        let cause = format!("{} operators in any order are more than the limit of {MAX_CHAIN}", members.len());
        return Err(Error::too_large(format!("{cause}; split the chain in two")));
    }
    for (at, &member) in members.iter().enumerate() {
        let (operator, file) = (&operators[member], &files[member]);
        let reads = operators.iter().flat_map(|each| &each.inputs).filter(|&&input| input == member).count();
        let combines = matches!(operator.kind, Kind::Join | Kind::SetOperation);
        let is_sink =
            matches!(operator.kind, Kind::Invoke | Kind::Reply) && !operator.is_read && file.selectivity.is_none();
        let faults = [
            (operator.chain.is_some(), "is in another chain already"),
            (
                operator.kind.is_control() || operator.kind == Kind::Shed || is_sink,
                "is of a kind that cannot change places",
            ),
            (operator.inputs.is_empty(), "has no input, so it must stay first; leave it out"),
            (
                at > 0 && operator.inputs.first() != members.get(at.wrapping_sub(1)),
                "must have the operator listed before it as its first input",
            ),
            (
                at + 1 < members.len() && reads > 1,
                "is also read from outside, which would see other rows in another order",
            ),
            (file.rows.is_some(), "needs `selectivity` in place of `rows`, which would depend on the order"),
            (file.width.is_some(), "needs `adds_width` in place of `width`, which would depend on the order"),
            (
                !matches!((file.of, combines), (Some(Base::Left | Base::Product), _) | (None, false)),
                "needs `of: left` or `of: product`; its rows would depend on the order otherwise",
            ),
            (operator.scopes != operators[members[0]].scopes, "lies in another lane, path or body than the first"),
            (
                operators.iter().any(|each| each.feedback == Some(member)),
                "takes an iteration's feedback, so it must stay in place",
            ),
        ];
        if let Some((_, cause)) = faults.iter().find(|fault| fault.0) {
            return Err(Error::invalid(format!("`{}` {cause}", file.id)).at(format!("[{at}]")));
        }
    }
    Ok(())
}
