//! `Postgres` and `postgres` are one system. So it is with processes and variants.

use std::cmp::Reverse;

use breakeven_engine::Process;
use rustc_hash::FxHashMap;

use super::{Effect, Step, Tally};
use crate::log::{Log, Name, Names, Row};

/// Gives each name the spelling that most rows have, or for a process that of its file, which questions will use.
pub(super) fn unify(log: &mut Log, processes: &[Process], tally: &mut Tally) {
    let (mut systems, mut variants, mut of_processes) = (Counts::default(), Counts::default(), Counts::default());
    for row in &log.rows {
        systems.add(row.system, 1);
        of_processes.add(row.process, 1);
        if names_a_system(row) { &mut systems } else { &mut variants }.add(row.variant, 1);
    }
    processes.iter().for_each(|process| of_processes.add(log.names.add(process.name()), log.rows.len() + 1));
    let [systems, variants, of_processes] = [systems, variants, of_processes].map(|counts| counts.renames(&log.names));
    if systems.is_empty() && variants.is_empty() && of_processes.is_empty() {
        return;
    }
    for row in &mut log.rows {
        let logged = *row;
        let variants = if names_a_system(row) { &systems } else { &variants };
        for (name, renames, reason) in [
            (&mut row.system, &systems, "its system differs only in letter case from"),
            (&mut row.process, &of_processes, "its process differs only in letter case from"),
            (&mut row.variant, variants, "its variant differs only in letter case from"),
        ] {
            if let Some(&usual) = renames.get(name) {
                *name = usual;
                tally.count(Step::Reading, Effect::Changed, reason, usual, &logged);
            }
        }
    }
}

/// A transfer's variant is the system that it comes from.
fn names_a_system(row: &Row) -> bool {
    row.kind == Name::TRANSFER
}

#[derive(Default)]
struct Counts(FxHashMap<Name, usize>);

impl Counts {
    fn add(&mut self, name: Name, count: usize) {
        *self.0.entry(name).or_default() += count;
    }

    /// The usual spelling of each name that has another.
    fn renames(self, names: &Names) -> FxHashMap<Name, Name> {
        let mut spellings: Vec<(Name, usize)> = self.0.into_iter().collect();
        spellings.sort_by_key(|&(name, count)| (Reverse(count), name));
        let mut usual: FxHashMap<String, Name> = FxHashMap::default();
        let rename = |(name, _)| (name, *usual.entry(names.text(name).to_lowercase()).or_insert(name));
        spellings.into_iter().map(rename).filter(|(from, to)| from != to).collect()
    }
}
