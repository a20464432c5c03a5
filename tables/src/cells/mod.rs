//! The text of one cell as a number or a time, however it was spelled.

pub(crate) mod number;
pub(crate) mod timestamp;

/// Whether a cell says "no value" in a column of numbers or times. In a text column only an empty cell does.
pub fn is_missing(text: &str) -> bool {
    const MARKS: [&str; 12] = ["", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "-", "–"];
    MARKS.iter().any(|mark| text.eq_ignore_ascii_case(mark))
}

/// Spreadsheets for East Asian languages also take the full-width signs.
const FORMULA_STARTS: [char; 11] = ['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'];

/// Whether a spreadsheet would run this text, or `unguard` would take an apostrophe from it.
pub(crate) fn needs_guard(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(FORMULA_STARTS) && !text.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Removes the apostrophe that the CSV writer puts before what could start a formula.
pub(crate) fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|_| needs_guard(text)).unwrap_or(text)
}
