//! Which operator reads which. A log does not say, so without a process file it is learned from the counts.

use breakeven_engine::{Kind, Process};
use rustc_hash::FxHashMap;

use super::agree;
use crate::log::{BYTES, IN, IN2, Instances, Log, Name, OUT, Row, known};
use crate::summary::median;

const INSTANCES_PER_PROCESS: usize = 200;
/// Comparing every pair of rows is quadratic; larger instances are mostly loops, which have no one count.
pub(super) const MOST_ROWS: usize = 500;
/// The pairs of operators that are remembered. Only a log whose operators have new ids in each instance has more.
const MOST_PAIRS: usize = 2_000_000;
/// With fewer comparisons than this, a disagreement does not show that two operators are no neighbours.
const TELLING_COMPARISONS: usize = 3;

/// The process, and the operator's id or else its kind and variant.
pub(super) type Operator = [Name; 3];

pub(super) fn operator(row: &Row) -> Operator {
    if row.operator == Name::NONE {
        [row.process, row.kind, row.variant]
    } else {
        [row.process, Name::NONE, row.operator]
    }
}

/// What holds for one operator in most instances.
#[derive(Clone, Debug, Default)]
pub(super) struct Habits {
    /// The operators that feed its first and its second input.
    pub inputs: [Option<Operator>; 2],
    pub keeps_rows: bool,
    /// Bytes per row on each side.
    pub widths: [Option<f64>; 3],
}

#[derive(Default)]
struct Evidence {
    /// For each input and each earlier operator: agreements, comparisons, and the distance when first met.
    producers: [FxHashMap<Operator, [usize; 3]>; 2],
    /// The row before it, in instances that look like a plain chain.
    previous: Option<Operator>,
    /// Agreements and comparisons of its own input and output.
    keeps_rows: [usize; 2],
    widths: [Vec<f64>; 3],
}

pub(super) fn learn(log: &Log, instances: &Instances, processes: &[Process]) -> FxHashMap<Operator, Habits> {
    let mut evidence: FxHashMap<Operator, Evidence> = FxHashMap::default();
    let mut seen: FxHashMap<Name, usize> = FxHashMap::default();
    let mut pairs = 0;
    for members in instances.iter().filter(|members| (2..=MOST_ROWS).contains(&members.len())) {
        let count = seen.entry(log.rows[members[0] as usize].process).or_default();
        *count += 1;
        if *count <= INSTANCES_PER_PROCESS && pairs <= MOST_PAIRS {
            let known = evidence.len();
            let rows = members.iter().map(|&at| &log.rows[at as usize]).filter(|row| row.moves_rows() && !row.failed);
            observe(&rows.collect::<Vec<_>>(), &mut evidence);
            pairs += (evidence.len() - known) * members.len();
        }
    }
    let habits = |(operator, evidence): (Operator, Evidence)| {
        let mut habits = evidence.habits();
        habits.inputs = declared_inputs(operator, log, processes).unwrap_or(habits.inputs);
        (operator, habits)
    };
    evidence.into_iter().map(habits).collect()
}

fn observe(rows: &[&Row], evidence: &mut FxHashMap<Operator, Evidence>) {
    let branches = |kind: Kind| kind.is_control() || matches!(kind, Kind::Join | Kind::SetOperation | Kind::Split);
    let is_chain = !rows.iter().any(|row| row.sizes[IN2] > 0.0 || row.kind.as_kind().is_some_and(branches));
    let compare = |counts: &mut [usize], a: f64, b: f64| {
        // Zeros agree by chance too often to show anything.
        if a + b > 0.0 {
            counts[0] += usize::from(agree(a, b));
            counts[1] += 1;
        }
    };
    for (at, row) in rows.iter().enumerate() {
        let own = evidence.entry(operator(row)).or_default();
        let producers = || rows[..at].iter().rev().filter(|earlier| earlier.kind != Name::TRANSFER);
        for side in [IN, IN2].into_iter().filter(|&side| !row.sizes[side].is_nan()) {
            for (distance, earlier) in producers().enumerate() {
                let counts = own.producers[side].entry(operator(earlier)).or_insert([0, 0, distance]);
                compare(counts, earlier.sizes[OUT], row.sizes[side]);
            }
        }
        let may_be_source = match row.kind.as_kind() {
            Some(Kind::Receive) => true,
            Some(Kind::Invoke) => {
                known(row.sizes[IN]).map_or(at + 1 < rows.len() || row.sizes[OUT] > 0.0, |rows_in| rows_in == 0.0)
            }
            _ => false,
        };
        if is_chain && !may_be_source && row.instance != Name::NONE {
            own.previous = own.previous.or(producers().next().map(|earlier| operator(earlier)));
        }
        compare(&mut own.keeps_rows, row.sizes[IN], row.sizes[OUT]);
        for (side, widths) in own.widths.iter_mut().enumerate() {
            widths.extend(Some(row.sizes[side + BYTES] / row.sizes[side]).filter(|width| width.is_finite()));
        }
    }
}

impl Evidence {
    fn habits(self) -> Habits {
        let mut inputs = self.producers.each_ref().map(|producers| {
            let usual = producers.iter().filter(|(_, [agreed, compared, _])| 2 * agreed > *compared);
            usual
                .max_by_key(|&(key, &[agreed, _, distance])| (agreed, std::cmp::Reverse(distance), key))
                .map(|it| *it.0)
        });
        let is_refuted =
            |previous: &Operator| self.producers[IN].get(previous).is_some_and(|it| it[1] >= TELLING_COMPARISONS);
        inputs[IN] = inputs[IN].or(self.previous.filter(|previous| !is_refuted(previous)));
        let [agreed, compared] = self.keeps_rows;
        Habits {
            inputs,
            keeps_rows: compared >= TELLING_COMPARISONS && 5 * agreed >= 4 * compared,
            widths: self.widths.map(median),
        }
    }
}

/// An operator's inputs by its process file, where these carry one plain count from one operator to the next.
fn declared_inputs([process, kind, id]: Operator, log: &Log, processes: &[Process]) -> Option<[Option<Operator>; 2]> {
    let file = crate::process_named(processes, log.names.get(process))?.file();
    let declared = file.operators.iter().find(|operator| kind == Name::NONE && operator.id == log.names.text(id))?;
    let steers =
        |operator: &breakeven_engine::process::OperatorFile| operator.kind.is_control() || operator.kind == Kind::Split;
    if !file.any_order.is_empty() || file.operators.iter().any(steers) || declared.inputs.len() > 2 {
        return None;
    }
    // An engine may swap a join's sides, so those are left to the evidence.
    let input = declared.inputs.first().and_then(|id| Some([process, Name::NONE, log.names.find(id)?]));
    (declared.inputs.len() < 2).then_some([input, None])
}
