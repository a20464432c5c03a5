//! Prints a response as JSON, or as text and tables for people.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use comfy_table::{CellAlignment, presets};
use serde::Serialize;

use super::files::STANDARD_STREAM;
use crate::error::{Code, Error, Result};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Text and tables for people
    #[default]
    Table,
    /// The REST response
    Json,
}

#[derive(Clone, Copy)]
pub struct Printer {
    pub format: Format,
    /// Set while standard output carries a file.
    silent: bool,
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self { format, silent: false }
    }

    /// A printer that says nothing if the output file is standard output.
    pub fn beside(self, output: Option<&Path>) -> Self {
        let takes_it = output.is_some_and(|path| path == STANDARD_STREAM || path == "/dev/stdout");
        Self { silent: self.silent || takes_it, ..self }
    }

    /// Prints `response` as one line of JSON, or else the text that `for_people` makes.
    pub fn print<T: Serialize>(self, response: &T, for_people: impl FnOnce() -> String) -> Result<()> {
        if self.silent {
            return Ok(());
        }
        let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let written = match self.format {
            Format::Json => serde_json::to_writer(&mut output, response).map_err(io::Error::from),
            Format::Table => output.write_all(printable(for_people().trim_end()).as_bytes()),
        };
        written.and_then(|()| writeln!(output)).and_then(|()| output.flush()).map_err(stdout_failed)
    }

    /// Says something on standard error, where it does not disturb the response.
    pub fn note(self, message: &str) {
        drop(writeln!(io::stderr(), "{}", printable(message)));
    }

    pub(super) fn refusal(self, error: &Error) {
        match self.format {
            _ if error.code == Code::Cancelled => {}
            Format::Json => self.note(&serde_json::to_string(&error.problem()).unwrap_or_default()),
            Format::Table => self.note(&format!("error: {error}")),
        }
    }
}

/// A reader that has had enough, such as `head`, ends the command without a message.
pub fn stdout_failed(cause: io::Error) -> Error {
    let code = if cause.kind() == io::ErrorKind::BrokenPipe { Code::Cancelled } else { Code::Io };
    Error::new(code, format!("cannot write to standard output: {cause}"))
}

/// Names come from users' files, and must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

/// Aligned columns, ending in a line break. Columns of numbers are set to the right, and empty ones left out.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = rows.into_iter().collect();
    let cells = |column: usize| rows.iter().filter_map(move |row| row.get(column)).filter(|cell| !cell.is_empty());
    let shown: Vec<usize> = (0..header.len()).filter(|&column| cells(column).next().is_some()).collect();
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).set_header(shown.iter().map(|&column| header[column]));
    table.add_rows(rows.iter().map(|row| shown.iter().map(|&column| row.get(column).map_or("", String::as_str))));
    for (&position, column) in shown.iter().zip(table.column_iter_mut()) {
        column.set_padding((2, 0));
        if cells(position).flat_map(|cell| cell.split(" to ")).all(is_quantity) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

/// A number with at most a unit, and not a name that starts with a digit.
fn is_quantity(text: &str) -> bool {
    let (amount, unit) = text.split_once(' ').unwrap_or((text, ""));
    amount.replace(['<', ',', '%', '×'], "").parse::<f64>().is_ok_and(f64::is_finite) && !unit.contains(' ')
}

/// A table under a title, or nothing if it has no rows.
pub fn section(title: &str, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_none() { String::new() } else { format!("\n{title}\n{}", table(header, rows)) }
}

/// Three significant digits, and every digit before the point, in groups.
pub fn number(value: f64) -> String {
    if value != 0.0 && !(1e-4..1e15).contains(&value.abs()) {
        return format!("{value:.2e}");
    }
    let decimals = if value == 0.0 { 0 } else { (2.0 - value.abs().log10().floor()).max(0.0) as usize };
    let mut text = format!("{value:.decimals$}");
    if decimals > 0 {
        return text.trim_end_matches('0').trim_end_matches('.').to_owned();
    }
    let sign = usize::from(value < 0.0);
    for position in (sign + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(position, ',');
    }
    text
}

/// Milliseconds, in the unit that suits them.
pub fn time(ms: f64) -> String {
    match ms.abs() {
        ..1e3 => format!("{} ms", number(ms)),
        ..1.2e5 => format!("{} s", number(ms / 1e3)),
        ..7.2e6 => format!("{} min", number(ms / 6e4)),
        _ => format!("{} h", number(ms / 3.6e6)),
    }
}

/// A share, where 0.1 is 10%.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 0.05 => "<0.1%".to_owned(),
        percent if percent.abs() < 9.95 => format!("{percent:.1}%"),
        percent => format!("{}%", number(percent.round())),
    }
}
