//! The Meaning step over a whole log. The rules themselves are the importers'.

use breakeven_importers::{LogRow, Rules, Translated};

use super::{Effect, Step, Tally};
use crate::log::{Instances, Log, Name, Names, Row, known};

/// Returns whether rows were added or removed.
pub(super) fn translate(log: &mut Log, instances: &Instances, rules: &Rules, tally: &mut Tally) -> bool {
    let is_foreign = |row: &Row| row.is_usable() && !row.kind.is_neutral_kind();
    if !log.rows.iter().any(is_foreign) {
        return false;
    }
    let mut replaced = vec![false; log.rows.len()];
    let mut added = Vec::new();
    for members in instances.iter().filter(|members| members.iter().any(|&at| is_foreign(&log.rows[at as usize]))) {
        let usable = || members.iter().map(|&at| at as usize).filter(|&at| log.rows[at].is_usable());
        usable().for_each(|at| replaced[at] = true);
        let rows: Vec<Row> = usable().map(|at| log.rows[at]).collect();
        let spelled: Vec<LogRow> = rows.iter().map(|row| spell(row, &log.names)).collect();
        let translated = rules.translate(&spelled);
        for group in translated.chunk_by(|a, b| a.from == b.from) {
            let sources: Vec<&Row> = group[0].from.iter().map(|&at| &rows[at]).collect();
            let first = added.len();
            added.extend(group.iter().filter_map(|translated| compact(translated, &sources, &mut log.names)));
            record(&sources, &mut added[first..], tally);
        }
    }
    let mut is_replaced = replaced.into_iter();
    log.rows.retain(|_| is_replaced.next() == Some(false));
    log.rows.append(&mut added);
    log.rows.sort_by_key(|row| row.source);
    true
}

fn record(sources: &[&Row], results: &mut [Row], tally: &mut Tally) {
    let reason = match (sources, &mut *results) {
        (_, [result]) if !result.kind.is_neutral_kind() => {
            result.normalized_ms = f64::NAN;
            return tally.count(
                Step::Meaning,
                Effect::Dropped,
                "no rule gives a meaning to the kind",
                result.kind,
                result,
            );
        }
        ([source], [result]) if source.kind == result.kind => return,
        ([_], [_]) => "renamed to a neutral operator (1:1)",
        ([_], _) => "split into several operators, which share its time by their abstract cost (1:N)",
        (_, [_]) => "joined into one operator, with their times added (N:1)",
        _ => "regrouped into other operators, which share the time by their abstract cost (N:M)",
    };
    sources.iter().for_each(|source| tally.count(Step::Meaning, Effect::Changed, reason, Name::NONE, source));
}

fn spell(row: &Row, names: &Names) -> LogRow {
    let [rows_in, rows_in2, rows_out, bytes_in, bytes_in2, bytes_out] = row.sizes.map(known);
    LogRow {
        system: names.text(row.system).to_owned(),
        operator: names.owned(row.operator),
        kind: names.text(row.kind).to_owned(),
        variant: names.owned(row.variant),
        start_ms: known(row.start_ms),
        duration_ms: row.normalized_ms,
        rows_in,
        rows_in2,
        rows_out,
        bytes_in,
        bytes_in2,
        bytes_out,
        ..LogRow::default()
    }
}

fn compact(Translated { row, .. }: &Translated, sources: &[&Row], names: &mut Names) -> Option<Row> {
    let main = **sources.last()?;
    let total = |time: fn(&Row) -> f64| sources.iter().filter_map(|source| known(time(source))).reduce(|a, b| a + b);
    let share = known(row.duration_ms / total(|source| source.normalized_ms)?).unwrap_or(1.0);
    let mut name = |text: Option<&String>| text.map_or(Name::NONE, |text| names.add(text));
    let (operator, kind, variant) = (name(row.operator.as_ref()), name(Some(&row.kind)), name(row.variant.as_ref()));
    let sizes = [row.rows_in, row.rows_in2, row.rows_out, row.bytes_in, row.bytes_in2, row.bytes_out];
    Some(Row {
        operator,
        kind: names.neutral_kind(kind).unwrap_or(kind),
        variant,
        start_ms: row.start_ms.unwrap_or(f64::NAN),
        duration_ms: share * total(|source| source.duration_ms)?,
        wait_ms: share * total(|source| source.wait_ms).unwrap_or(f64::NAN),
        normalized_ms: row.duration_ms,
        sizes: sizes.map(|size| size.unwrap_or(f64::NAN)),
        ..main
    })
}
