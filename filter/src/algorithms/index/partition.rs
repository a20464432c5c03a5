//! Sorts profiles into the parts of an index.

use rustc_hash::FxHashMap;

use super::{BitLists, Branch, Cells, Part, Parts, gap_list};
use crate::sample::Sample;
use crate::table::{Condition, Dimension, Slot, Table, conditions};
use crate::values::key::Key;

/// A part this small is tested faster than it is split.
const MOST_UNSPLIT: usize = 3;
/// A part this small is tested faster than its bit lists are intersected.
const MOST_LISTED: usize = 12;
const MOST_DEPTH: usize = 12;
/// Splitting by a dimension pays if an event meets at most this share of the profiles that list values of it.
const SELECTIVE_SHARE: f64 = 0.125;
/// If nearly all profiles list values of a dimension, splitting also pays while the parts stay this large.
const LARGE_PART: f64 = 512.0;
/// A profile is copied into the part of each value or cell that it passes. Only its first list may exceed this.
const MOST_COPIES: usize = 8;
/// Copies may double the work of building, or raise it to that for this many ranges.
const AFFORDABLE_RANGES: usize = 20_000_000;
/// A dimension is rare if fewer than one in so many profiles test it.
const RARITY: usize = 32;
const TALLIED_PROFILES: usize = 1024;
const SAMPLED_VALUES: usize = 128;
/// Bit lists get about this much in all, within the following bytes for each condition.
const BIT_LIST_BYTES: f64 = 128e6;
const BYTES_PER_CONDITION: (f64, f64) = (12.0, 64.0);

#[derive(Clone, Copy)]
struct Member {
    slot: Slot,
    /// In how many parts the profile lies so far.
    copies: u32,
}

/// What the members of one part ask of one dimension.
#[derive(Default)]
struct Tally {
    conditions: usize,
    /// The conditions that list values, and those values.
    lists: usize,
    values: Sample,
}

impl Tally {
    /// The share of the lists that hold an event's value, if events take values as the lists do.
    fn share_met(&mut self) -> f64 {
        let keys = &mut self.values.keys;
        keys.sort_unstable();
        let equal_pairs: usize = keys.chunk_by(Key::eq).map(|run| run.len() * (run.len() - 1)).sum();
        let pairs = (keys.len() * (keys.len() - 1)).max(1);
        equal_pairs as f64 / pairs as f64 * self.values.offered as f64 / self.lists as f64
    }
}

pub(super) fn partition(table: &Table, slots: &[Slot]) -> (Part, Parts) {
    let count: usize = slots.iter().map(|&slot| conditions(table.ranges(slot)).count()).sum();
    let bytes_per_condition =
        (BIT_LIST_BYTES / count.max(1) as f64).clamp(BYTES_PER_CONDITION.0, BYTES_PER_CONDITION.1);
    let ranges: usize = slots.iter().map(|&slot| table.ranges(slot).len()).sum();
    let growth = (AFFORDABLE_RANGES / ranges.max(1)).max(2);
    let mut builder = Builder { table, growth, bytes_per_condition, parts: Parts::default(), settled: Vec::new() };
    let members: Vec<Member> = slots.iter().map(|&slot| Member { slot, copies: 1 }).collect();
    (builder.part(&members, 0), builder.parts)
}

struct Builder<'a> {
    table: &'a Table,
    /// The factor by which copies may raise the work of building.
    growth: usize,
    bytes_per_condition: f64,
    parts: Parts,
    /// The dimensions whose values lead to the part that is being built.
    settled: Vec<Dimension>,
}

impl<'a> Builder<'a> {
    fn open_conditions(&self, member: Member) -> impl Iterator<Item = Condition<'a>> {
        conditions(self.table.ranges(member.slot)).filter(|condition| !self.settled.contains(&condition.dimension()))
    }

    /// The members of a part lie far apart in the table, so they are loaded several at once.
    fn prefetched(&self, members: &[Member]) -> impl Iterator<Item = Member> {
        members
            .chunks(32)
            .inspect(|chunk| self.table.prefetch(chunk.iter().map(|member| member.slot)))
            .flatten()
            .copied()
    }

    fn can_split(&self, member: Member, condition: Condition) -> bool {
        let values = condition.ranges.len();
        let is_affordable = || match member.copies {
            1 => {
                let ranges = self.table.ranges(member.slot);
                values * (ranges.len() - values) <= self.growth.saturating_mul(ranges.len())
            }
            copies => copies as usize * values <= self.growth.min(MOST_COPIES),
        };
        condition.is_points() && (values == 1 || is_affordable())
    }

    fn part(&mut self, members: &[Member], depth: usize) -> Part {
        if members.len() <= MOST_UNSPLIT || depth >= MOST_DEPTH {
            return self.leaf(members);
        }
        let tallied = members.len().min(TALLIED_PROFILES);
        let mut tallies = self.tally(members, tallied);
        let worth = splitting_worth(&mut tallies, tallied, members.len());
        let (mut by_value, mut by_presence, mut rest) = (Vec::new(), Vec::new(), Vec::new());
        for member in self.prefetched(members) {
            let splitting = self.open_conditions(member).filter(|&condition| self.can_split(member, condition));
            let rated = splitting.filter_map(|condition| Some((worth.get(&condition.dimension())?, condition)));
            if let Some((_, best)) = rated.max_by_key(|&(worth, _)| worth) {
                let copy = Member { copies: member.copies * best.ranges.len() as u32, ..member };
                by_value.extend(best.ranges.iter().map(|range| (range.dimension, range.low, copy)));
                continue;
            }
            let counted = self
                .open_conditions(member)
                .map(|open| (tallies.get(&open.dimension()).map_or(0, |tally| tally.conditions), open.dimension()));
            match counted.max() {
                Some((count, commonest)) if count * RARITY < tallied => by_presence.push((commonest as u16, member)),
                _ => rest.push(member),
            }
        }
        if rest.len() == members.len() {
            return self.by_cell(members, depth);
        }
        by_value.sort_unstable_by_key(|&(dimension, key, member)| (dimension, key, member.slot));
        by_presence.sort_by_key(|&(dimension, _)| dimension);
        self.split(&by_value, &by_presence, &rest, depth)
    }

    /// Looks at one member from each of `count` equal runs.
    fn tally(&self, members: &[Member], count: usize) -> FxHashMap<Dimension, Tally> {
        let mut tallies: FxHashMap<Dimension, Tally> = FxHashMap::default();
        let mut random = fastrand::Rng::with_seed(0);
        for run in 0..count {
            let member = members[random.usize(run * members.len() / count..(run + 1) * members.len() / count)];
            for condition in self.open_conditions(member) {
                let tally = tallies.entry(condition.dimension()).or_default();
                tally.conditions += 1;
                if self.can_split(member, condition) {
                    tally.lists += 1;
                    condition
                        .ranges
                        .iter()
                        .for_each(|range| tally.values.offer(range.low, SAMPLED_VALUES, &mut random));
                }
            }
        }
        tallies
    }

    fn split(
        &mut self,
        by_value: &[(u16, Key, Member)],
        by_presence: &[(u16, Member)],
        rest: &[Member],
        depth: usize,
    ) -> Part {
        let mut others = Vec::new();
        for group in by_presence.chunk_by(|left, right| left.0 == right.0) {
            let members: Vec<Member> = group.iter().map(|&(_, member)| member).collect();
            others.push(Branch::IfPresent { dimension: group[0].0, part: self.part(&members, depth + 1) });
        }
        if !rest.is_empty() {
            others.push(Branch::Always(self.by_cell(rest, depth + 1)));
        }
        let groups = by_value.chunk_by(|left, right| left.0 == right.0);
        let first = self.parts.branches.len() as u32;
        self.parts.branches.extend(groups.clone().map(|group| Branch::ByValue { dimension: group[0].0 }).chain(others));
        let count = self.parts.branches.len() as u32 - first;
        let mut members = Vec::new();
        for (group, branch) in groups.zip(first..) {
            self.settled.push(group[0].0.into());
            for with_one_value in group.chunk_by(|left, right| left.1 == right.1) {
                members.clear();
                members.extend(with_one_value.iter().map(|&(_, _, member)| member));
                let part = self.part(&members, depth + 1);
                self.parts.by_value.insert((branch, with_one_value[0].1), part);
            }
            self.settled.pop();
        }
        Part::Split { first, count }
    }

    /// Splits by narrow ranges if that pays.
    fn by_cell(&mut self, members: &[Member], depth: usize) -> Part {
        let cells = Cells::choose(members.len(), |at| self.open_conditions(members[at]));
        let Some(cells) = cells.filter(|_| depth < MOST_DEPTH) else { return self.leaf(members) };
        let (mut in_cells, mut rest) = (vec![Vec::new(); cells.cuts.len() + 1], Vec::new());
        for member in self.prefetched(members) {
            let condition = self.open_conditions(member).find(|open| open.dimension() == cells.dimension);
            let ends = condition.map(|open| (open.ranges[0].low, open.ranges[open.ranges.len() - 1].high));
            let met = ends.map(|(low, high)| &mut in_cells[cells.cell(low)..=cells.cell(high)]);
            match met.filter(|met| member.copies as usize * met.len() <= self.growth.min(MOST_COPIES)) {
                Some(met) => {
                    let copy = Member { copies: member.copies * met.len() as u32, ..member };
                    met.iter_mut().for_each(|cell| cell.push(copy));
                }
                None => rest.push(member),
            }
        }
        if 4 * rest.len() > 3 * members.len() {
            return self.leaf(members);
        }
        let parts = in_cells.into_iter().map(|cell| self.by_cell(&cell, depth + 1)).collect();
        let (rest, first) = (self.by_cell(&rest, depth + 1), self.parts.branches.len() as u32);
        self.parts.branches.extend([Branch::ByCell(self.parts.by_cell.len() as u32), Branch::Always(rest)]);
        self.parts.by_cell.push((cells, parts));
        Part::Split { first, count: 2 }
    }

    fn leaf(&mut self, members: &[Member]) -> Part {
        let is_certain = |member: Member| self.open_conditions(member).next().is_none();
        if let &[only] = members {
            return if is_certain(only) { Part::Certain(only.slot) } else { Part::One(only.slot) };
        }
        let listed: Vec<(Slot, bool)> =
            self.prefetched(members).map(|member| (member.slot, is_certain(member))).collect();
        if listed.iter().filter(|(_, is_certain)| !is_certain).count() <= MOST_LISTED {
            let start = self.parts.gap_lists.len() as u32;
            gap_list::write(&mut self.parts.gap_lists, listed.into_iter());
            return Part::GapList(start);
        }
        // The copies of a profile share its allowance.
        let share = members.iter().map(|member| 1.0 / f64::from(member.copies)).sum::<f64>() / members.len() as f64;
        let slots = members.iter().map(|member| member.slot).collect();
        self.parts.bit_lists.push(BitLists::build(self.table, slots, &self.settled, share * self.bytes_per_condition));
        Part::BitLists(self.parts.bit_lists.len() as u32 - 1)
    }
}

/// For each dimension that is worth splitting by, the number of profiles that an event would no longer meet.
fn splitting_worth(
    tallies: &mut FxHashMap<Dimension, Tally>,
    tallied: usize,
    members: usize,
) -> FxHashMap<Dimension, usize> {
    let mut worth = FxHashMap::default();
    for (&dimension, tally) in tallies.iter_mut().filter(|(_, tally)| tally.lists > 1) {
        let (share, lists) = (tally.share_met(), (tally.lists * members) as f64 / tallied as f64);
        let divides_all = lists >= 0.9 * members as f64 && share <= 0.75 && lists * share >= LARGE_PART;
        if share <= SELECTIVE_SHARE || divides_all {
            worth.insert(dimension, (lists * (1.0 - share)) as usize);
        }
    }
    worth
}
