//! A log's rows, grouped by the run of a process that they belong to.

use rustc_hash::FxHashMap;

use super::{Name, Row};

/// The positions of each instance's rows, in the order in which they ran. A row that names no instance is one by
/// itself, and two files never share one, since most logs count their instances from 1.
#[derive(Debug)]
pub(crate) struct Instances {
    positions: Vec<u32>,
    /// Where each instance starts in `positions`, and at last its length.
    starts: Vec<u32>,
}

impl Instances {
    pub fn of(rows: &[Row]) -> Self {
        let key = |row: &Row| (row.file, row.process, row.instance);
        let mut numbers = FxHashMap::default();
        let mut starts = vec![0u32];
        let mut owners = Vec::with_capacity(rows.len());
        for run in rows.chunk_by(|a, b| key(a) == key(b) && a.instance != Name::NONE) {
            let fresh = starts.len() as u32 - 1;
            let number =
                if run[0].instance == Name::NONE { fresh } else { *numbers.entry(key(&run[0])).or_insert(fresh) };
            if number == fresh {
                starts.push(0);
            }
            starts[number as usize + 1] += run.len() as u32;
            owners.extend(std::iter::repeat_n(number, run.len()));
        }
        for number in 1..starts.len() {
            starts[number] += starts[number - 1];
        }
        let (mut next, mut positions) = (starts.clone(), vec![0; rows.len()]);
        for (position, owner) in owners.into_iter().enumerate() {
            positions[next[owner as usize] as usize] = position as u32;
            next[owner as usize] += 1;
        }
        let start_ms = |position: &u32| rows[*position as usize].start_ms;
        for bounds in starts.windows(2) {
            let members = &mut positions[bounds[0] as usize..bounds[1] as usize];
            if members.iter().all(|member| !start_ms(member).is_nan()) {
                members.sort_by(|a, b| start_ms(a).total_cmp(&start_ms(b)));
            }
        }
        Self { positions, starts }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.starts.windows(2).map(|bounds| &self.positions[bounds[0] as usize..bounds[1] as usize])
    }
}
