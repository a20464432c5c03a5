//! Finds a CSV file's separator, its header below any title, and its decimal marks.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use super::records::{Quoting, Record, Records};
use super::{BatchSize, limits};
use crate::cells::number::{self, DecimalMark, Evidence};
use crate::cells::unguard;
use crate::{Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";
const SAMPLED_RECORDS: usize = 200;
const MOST_TITLE_ROWS: usize = 30;
/// The sample for decimal marks is larger, since a telling cell may be rare.
const SAMPLED_FOR_MARKS: BatchSize = BatchSize { rows: 2000, cells: 200_000 };

pub(super) struct Layout<'a> {
    pub(super) separator: u8,
    pub(super) header: Record<'a>,
    pub(super) names: Vec<String>,
    /// The records after the header.
    pub(super) body: Records<'a>,
    /// One for each column.
    pub(super) decimal_marks: Vec<DecimalMark>,
}

/// How well a separator fits. Under a wrong one, quotation marks stand inside the fields, and the lines of a quoted
/// text could outnumber the rows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Support {
    is_quoted_well: bool,
    rows: usize,
}

impl<'a> Layout<'a> {
    pub(super) fn find(text: &'a str, file: &str) -> Result<Self> {
        let candidates =
            SEPARATORS.into_iter().rev().filter_map(|separator| Some((separator, find_header(text, separator)?)));
        // With one column, a comma in a cell is a decimal comma or text, so any other separator serves.
        let (separator, line) = match candidates.max_by_key(|(_, (_, support))| *support) {
            Some((separator, (line, _))) => (separator, line),
            None => (b'\t', 1),
        };
        let mut body = Records::new(text, separator);
        let header = body
            .find(|record| record.line >= line && !record.is_blank(separator))
            .ok_or_else(|| Error::new(file, "the file has no header and no rows"))?;
        let names = column_names(header, separator).map_err(|cause| Error::new(file, cause).at_line(header.line))?;
        limits::check_columns(file, names.len())?;
        let decimal_marks = decimal_marks(body.clone(), separator, names.len());
        Ok(Self { separator, header, names, body, decimal_marks })
    }
}

/// The header's line under this separator, and how well the rows agree with it.
fn find_header(text: &str, separator: u8) -> Option<(usize, Support)> {
    let records = Records::new(text, separator).filter(|record| !record.is_blank(separator));
    let sample: Vec<(Record, Vec<Cow<str>>)> =
        records.take(SAMPLED_RECORDS).map(|record| (record, record.fields(separator))).collect();
    let mut rows_by_width = BTreeMap::new();
    for (_, fields) in sample.iter().filter(|(_, fields)| fields.len() > 1) {
        *rows_by_width.entry(fields.len()).or_insert(0) += 1;
    }
    let (usual_width, _) = rows_by_width.into_iter().max_by_key(|&(_, rows)| rows)?;

    let is_number = |field: &Cow<str>| number::parse(field, DecimalMark::Point).is_ok();
    let has_words = |fields: &[Cow<str>]| fields.len() > 1 && fields.iter().any(|it| !it.is_empty() && !is_number(it));
    let is_full_header = |(record, fields): &(Record, Vec<Cow<str>>)| {
        let filled = fields.iter().filter(|field| !field.is_empty()).count();
        let only_words = has_words(fields) && !fields.iter().any(is_number);
        fields.len() >= usual_width && 2 * filled >= usual_width && only_words && !record.text.starts_with("# ")
    };
    // A title stands above all data, so the search ends at the first full row that holds a number.
    let is_data = |fields: &[Cow<str>]| fields.len() >= usual_width && fields.iter().any(is_number);
    let top = &sample[..sample.len().min(MOST_TITLE_ROWS)];
    let position = (top.iter().take_while(|(_, fields)| !is_data(fields)).position(is_full_header))
        .or_else(|| top.iter().position(|(_, fields)| has_words(fields)))?;

    let header = sample[position].0;
    let records = || sample[position..].iter().map(|(record, _)| record);
    let widths: Vec<usize> = records().map(|record| record.width(separator)).collect();
    let split = widths.iter().filter(|&&width| width > 1).count();
    let alike = widths.iter().filter(|&&width| width == widths[0]).count();
    let is_quoted_well = records().all(|record| matches!(record.quoting, Quoting::None | Quoting::Strict));
    let support = Support { is_quoted_well: is_quoted_well && 2 * alike > widths.len(), rows: split + alike };
    (2 * split >= widths.len() && position <= split + 3).then_some((header.line, support))
}

fn column_names(header: Record<'_>, separator: u8) -> std::result::Result<Vec<String>, String> {
    if header.quoting == Quoting::Unclosed {
        return Err("a quotation mark opens here and never closes".to_owned());
    }
    let name = |(index, field): (usize, &Cow<str>)| match unguard(field) {
        "" => format!("column {}", index + 1),
        name => name.to_owned(),
    };
    let names: Vec<String> = header.fields(separator).iter().enumerate().map(name).collect();
    let mut seen = HashSet::new();
    match names.iter().find(|name| !seen.insert(*name)) {
        Some(name) => Err(format!("the header has two columns `{name:.60}`")),
        None => Ok(names),
    }
}

/// A column's own cells decide. Where they show nothing, the other columns of numbers do.
fn decimal_marks(body: Records<'_>, separator: u8, columns: usize) -> Vec<DecimalMark> {
    let sample = || body.clone().take(SAMPLED_FOR_MARKS.rows_of(columns));
    let has_comma =
        |record: Record| record.text.contains(',') && (separator != b',' || record.quoting != Quoting::None);
    if separator != b';' && !sample().any(has_comma) {
        return vec![DecimalMark::Unknown; columns];
    }
    let mut evidence = vec![Evidence::default(); columns];
    for record in sample() {
        evidence.iter_mut().zip(record.fields(separator)).for_each(|(column, cell)| column.add(&cell));
    }
    let is_shown = |mark| evidence.iter().any(|column| column.is_numeric() && column.mark() == Some(mark));
    let usual = match (is_shown(DecimalMark::Point), is_shown(DecimalMark::Comma)) {
        (true, true) => DecimalMark::Disputed,
        (true, false) => DecimalMark::Point,
        // Between commas, `"1,2"` is as likely a list.
        (false, true) if separator == b',' => DecimalMark::LikelyComma,
        (false, true) => DecimalMark::Comma,
        (false, false) if separator == b';' => DecimalMark::LikelyComma,
        (false, false) => DecimalMark::Unknown,
    };
    evidence.iter().map(|column| column.mark().unwrap_or(usual)).collect()
}
