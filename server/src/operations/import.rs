//! Imports an upload, and gives an import's rows as a table.

use breakeven_importers::{Import, LogRow, Options, Source, detect, import};
use breakeven_tables::Table;

use crate::error::{Code, Error, Result};

/// A file of no known engine gets a code of its own, so that a client can try it as a run log.
pub fn upload(bytes: &[u8], options: &Options) -> Result<Import> {
    import(&[Source { name: "body", bytes }], options).map_err(|refusal| match Error::from(refusal) {
        error if error.code == Code::Cancelled || options.from.or_else(|| detect(bytes)).is_some() => error,
        error => Error { code: Code::UnsupportedMediaType, ..error },
    })
}

/// The run log, with the same columns whatever the engine.
pub fn table(rows: &[LogRow]) -> Table {
    let texts = |text: fn(&LogRow) -> Option<&String>| rows.iter().map(text);
    // Six decimals of a millisecond are a nanosecond; further digits are left over from dividing.
    let numbers = |number: fn(&LogRow) -> Option<f64>| {
        rows.iter()
            .map(move |row| number(row).map(|value| if value < 1e9 { (value * 1e6).round() / 1e6 } else { value }))
    };
    Table::new()
        .with_texts("system", texts(|row| Some(&row.system)))
        .with_texts("process", texts(|row| row.process.as_ref()))
        .with_texts("instance", texts(|row| row.instance.as_ref()))
        .with_texts("operator", texts(|row| row.operator.as_ref()))
        .with_texts("kind", texts(|row| Some(&row.kind)))
        .with_texts("variant", texts(|row| row.variant.as_ref()))
        .with_numbers("duration_ms", numbers(|row| Some(row.duration_ms)))
        .with_numbers("rows_in", numbers(|row| row.rows_in))
        .with_numbers("rows_in2", numbers(|row| row.rows_in2))
        .with_numbers("rows_out", numbers(|row| row.rows_out))
        .with_numbers("bytes_in", numbers(|row| row.bytes_in))
        .with_numbers("bytes_in2", numbers(|row| row.bytes_in2))
        .with_numbers("bytes_out", numbers(|row| row.bytes_out))
        .with_texts("status", rows.iter().map(|row| row.status.as_deref().or(Some("ok"))))
        .with_texts("host", texts(|row| row.host.as_ref()))
        .with_numbers("start_ms", numbers(|row| row.start_ms))
        .with_numbers("end_ms", numbers(|row| row.end_ms))
}
