//! Finds a CSV file's separator, its header below any title, and its decimal mark.

use std::collections::{BTreeMap, HashSet};

use super::records::{Quoting, Record, Records};
use crate::cells::number::{self, DecimalMark};
use crate::cells::unguard;
use crate::{Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";
const SAMPLED_RECORDS: usize = 200;
const MOST_TITLE_ROWS: usize = 30;

pub(super) struct Layout<'a> {
    pub(super) separator: u8,
    pub(super) header: Record<'a>,
    pub(super) names: Vec<String>,
    /// The records after the header.
    pub(super) body: Records<'a>,
    pub(super) decimal_mark: DecimalMark,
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
        let decimal_mark = decimal_mark(body.clone(), separator);
        Ok(Self { separator, header, names, body, decimal_mark })
    }
}

/// The header's line under this separator, and how many rows agree with it.
fn find_header(text: &str, separator: u8) -> Option<(usize, usize)> {
    let records = Records::new(text, separator).filter(|record| !record.is_blank(separator));
    let sample: Vec<(Record, Vec<String>)> =
        records.take(SAMPLED_RECORDS).map(|record| (record, record.fields(separator))).collect();
    let mut rows_by_width = BTreeMap::new();
    for (_, fields) in sample.iter().filter(|(_, fields)| fields.len() > 1) {
        *rows_by_width.entry(fields.len()).or_insert(0) += 1;
    }
    let (usual_width, _) = rows_by_width.into_iter().max_by_key(|&(_, rows)| rows)?;

    let is_number = |field: &String| number::parse(field, DecimalMark::Point).is_ok();
    let has_words = |fields: &[String]| fields.len() > 1 && fields.iter().any(|it| !it.is_empty() && !is_number(it));
    let is_full_header = |(record, fields): &(Record, Vec<String>)| {
        let filled = fields.iter().filter(|field| !field.is_empty()).count();
        let only_words = has_words(fields) && !fields.iter().any(is_number);
        fields.len() >= usual_width && 2 * filled >= usual_width && only_words && !record.text.starts_with("# ")
    };
    // A title stands above all data, so the search ends at the first full row that holds a number.
    let is_data = |fields: &[String]| fields.len() >= usual_width && fields.iter().any(is_number);
    let top = &sample[..sample.len().min(MOST_TITLE_ROWS)];
    let position = (top.iter().take_while(|(_, fields)| !is_data(fields)).position(is_full_header))
        .or_else(|| top.iter().position(|(_, fields)| has_words(fields)))?;

    let header = sample[position].0;
    let widths = || sample[position..].iter().map(|(record, _)| record.width(separator));
    let split = widths().filter(|&width| width > 1).count();
    let alike = widths().filter(|&width| width == header.width(separator)).count();
    (2 * split >= widths().count() && position <= split + 3).then_some((header.line, split + alike))
}

fn column_names(header: Record<'_>, separator: u8) -> std::result::Result<Vec<String>, String> {
    if header.quoting == Quoting::Unclosed {
        return Err("a quotation mark opens here and never closes".to_owned());
    }
    let name = |(index, field): (usize, &String)| match unguard(field) {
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

fn decimal_mark(body: Records<'_>, separator: u8) -> DecimalMark {
    // Ten times the usual sample, since one telling cell may be rare. Without commas in cells or semicolons, no doubt arises.
    let sample = || body.clone().take(10 * SAMPLED_RECORDS);
    let has_comma =
        |record: Record| record.text.contains(',') && (separator != b',' || record.quoting != Quoting::None);
    if separator != b';' && !sample().any(has_comma) {
        return DecimalMark::Unknown;
    }
    let cells: Vec<String> = sample().flat_map(|record| record.fields(separator)).collect();
    match DecimalMark::shown_by(cells.iter().map(String::as_str)) {
        DecimalMark::Unknown if separator == b';' => DecimalMark::LikelyComma,
        shown => shown,
    }
}
