//! Refuses a log that no model can hold, before any time goes into fitting it.

use breakeven_engine::model::{MAX_ENTRIES, MAX_SYSTEMS};
use breakeven_engine::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::log::{Log, Name};

pub(super) fn check(log: &Log) -> Result<()> {
    let mut systems: FxHashMap<Name, FxHashSet<[Name; 2]>> = FxHashMap::default();
    for row in log.rows.iter().filter(|row| row.is_usable()) {
        let refuse = |limit: String, column: &str| {
            let cause = format!("{limit}, and this row is past that; is there an id or a time in `{column}`?");
            Err(log.blame(row, Error::too_large(cause)))
        };
        let entries = systems.entry(row.system).or_default();
        if row.moves_rows() && entries.insert([row.kind, row.variant]) && entries.len() > MAX_ENTRIES {
            return refuse(format!("a system may have {MAX_ENTRIES} combinations of kind and variant"), "variant");
        }
        if systems.len() > MAX_SYSTEMS {
            return refuse(format!("a model may have {MAX_SYSTEMS} systems"), "system");
        }
    }
    Ok(())
}
