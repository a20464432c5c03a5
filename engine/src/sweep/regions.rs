//! From the plan at each cell to named regions.

use std::ops::Range;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::paint::runs;
use super::tiles::Winners;
use super::{Cells, NO_REGION, Region};
use crate::answer::{Plan, Step};
use crate::error::Result;
use crate::optimizer::{NO_SHEDDING, Problem};
use crate::process::Kind;
use crate::question::Level;

/// How many cells a plan has, and the length and middle of its longest run.
#[derive(Clone, Copy, Default)]
struct Extent {
    cells: usize,
    longest: (usize, std::cmp::Reverse<[usize; 2]>),
}

/// The regions of a grid, largest first.
pub(super) struct Regions {
    regions: Vec<Region>,
    /// The stretches of cells whose region's id is not their plan's number, with that id.
    renumbered: Vec<(u16, Range<usize>)>,
}

impl Regions {
    /// Gives the regions, and puts their ids in place of the plans' numbers.
    pub fn number(self, cells: &mut Cells<u16>) -> Vec<Region> {
        self.renumbered.into_iter().for_each(|(id, run)| cells.values[run].fill(id));
        self.regions
    }
}

impl Problem<'_> {
    pub(super) fn regions(&self, winners: &Winners, free: [usize; 2], [xs, ys]: [&[f64]; 2]) -> Result<Regions> {
        let mut extents = vec![Extent::default(); winners.plans.len()];
        let mut all_runs = Vec::new();
        for (j, row) in winners.cells.rows().enumerate() {
            for (plan, run) in runs(row).filter(|run| run.0 != NO_REGION) {
                let extent = &mut extents[usize::from(plan)];
                extent.cells += run.len();
                let from_middle = j.abs_diff(ys.len() / 2) * 2 + usize::from(j > ys.len() / 2);
                extent.longest = extent
                    .longest
                    .max((run.len(), std::cmp::Reverse([from_middle, j * xs.len() + run.start + run.len() / 2])));
                all_runs.push((plan, j * xs.len() + run.start..j * xs.len() + run.end));
            }
        }
        let mut plans: Vec<usize> = (0..extents.len()).filter(|&plan| extents[plan].cells > 0).collect();
        // Threads find the plans in any order, so their numbers must not decide anything.
        plans.sort_by_key(|&plan| (std::cmp::Reverse(extents[plan].cells), &winners.plans[plan]));
        let mut groups = IndexMap::<u64, Vec<usize>>::new();
        plans.into_iter().for_each(|plan| groups.entry(self.identity(&winners.plans[plan])).or_default().push(plan));
        let cells_of = |plans: &[usize]| plans.iter().map(|&plan| extents[plan].cells).sum::<usize>();
        let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
        groups.sort_by_key(|plans| std::cmp::Reverse(cells_of(plans)));
        self.afford_listing(groups.len(), "lower the resolution, set `reduce`, or ask at level `system`")?;
        let region = |(id, plans): (usize, &Vec<usize>)| {
            let cell = extents[plans[0]].longest.1.0[1];
            let at = [xs[cell % xs.len()], ys[cell / xs.len()]];
            let plan = self.price(&winners.plans[plans[0]], &self.moved(&free, &at))?;
            let share = cells_of(plans) as f64 / (xs.len() * ys.len()) as f64;
            Ok(Region { id: id as u16, key: self.key(&plan), label: String::new(), share, at, plan })
        };
        let mut regions: Vec<Region> =
            groups.par_iter().enumerate().with_min_len(8).map(region).collect::<Result<_>>()?;
        let labels = self.labels(&regions.iter().map(|region| &region.plan).collect::<Vec<_>>());
        regions.iter_mut().zip(labels).for_each(|(region, label)| region.label = label);
        let mut ids = vec![NO_REGION; extents.len()];
        groups.iter().enumerate().for_each(|(id, plans)| plans.iter().for_each(|&plan| ids[plan] = id as u16));
        all_runs.retain_mut(|(plan, _)| {
            let id = ids[usize::from(*plan)];
            std::mem::replace(plan, id) != id
        });
        Ok(Regions { regions, renumbered: all_runs })
    }

    /// A name for each plan. At level `plan`, those with the same systems say how they differ from the first such.
    pub(crate) fn labels(&self, plans: &[&Plan]) -> Vec<String> {
        if self.level != Level::Plan {
            return plans.iter().map(|plan| self.key(plan)).collect();
        }
        let mut twins = IndexMap::<&[String], Vec<&Plan>, rustc_hash::FxBuildHasher>::default();
        plans.iter().for_each(|plan| twins.entry(&plan.systems).or_default().push(plan));
        let label = |plan: &&Plan| {
            let twins = &twins[&plan.systems[..]];
            let other = twins.iter().find(|other| other.id != plan.id);
            let systems = plan.systems.join(" + ");
            other.map_or_else(|| systems.clone(), |other| format!("{systems}: {}", differences(plan, other)))
        };
        plans.iter().map(label).collect()
    }
}

/// What `plan` does that `other` does not, in a few words.
fn differences(plan: &Plan, other: &Plan) -> String {
    const LISTED: usize = 3;
    let difference = |(at, step): (usize, &Step)| {
        let is_twin = |twin: &&Step| twin.operator == step.operator;
        let twin = other.steps.get(at).filter(is_twin).or_else(|| other.steps.iter().find(is_twin));
        let (id, variant) = (&step.operator, step.variant.as_deref().unwrap_or("plain"));
        match twin {
            None => Some(format!("with {id}")),
            Some(twin) if twin.system != step.system && twin.variant != step.variant => {
                Some(format!("{id} ({variant}) on {}", step.system))
            }
            Some(twin) if twin.system != step.system => Some(format!("{id} on {}", step.system)),
            Some(twin) if twin.variant != step.variant && (step.kind, variant) == (Kind::Shed, NO_SHEDDING) => {
                Some(format!("no {id}"))
            }
            Some(twin) if twin.variant != step.variant => Some(format!("{id} by {variant}")),
            Some(twin) => step
                .inputs
                .first()
                .filter(|_| twin.inputs.first() != step.inputs.first())
                .map(|input| format!("{id} after {input}")),
        }
    };
    let mut parts: Vec<String> = plan.steps.iter().enumerate().filter_map(difference).collect();
    if parts.is_empty() {
        let hops = plan.transfers.iter().filter(|hop| {
            !other
                .transfers
                .iter()
                .any(|twin| (&twin.operator, &twin.from, &twin.to) == (&hop.operator, &hop.from, &hop.to))
        });
        parts.extend(hops.map(|hop| format!("{} from {} to {}", hop.operator, hop.from, hop.to)));
    }
    match parts.len() {
        0 if plan.whole_run => "as a whole run".to_owned(),
        0 => "step by step".to_owned(),
        1..=LISTED => parts.join(", "),
        count => format!("{} and {} more", parts[..LISTED - 1].join(", "), count + 1 - LISTED),
    }
}
