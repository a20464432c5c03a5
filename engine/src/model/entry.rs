//! Validated entries, and the tables that a system finds them in.

use indexmap::IndexMap;

use super::{EntryFile, Measure, Sizes, Term};
use crate::error::{Error, Result, figure, non_negative};
use crate::process::Kind;

/// What a measured range is a range of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Size(Measure),
    /// Bytes per row of the first input (0), the second (1) or the output (2).
    Width(usize),
}

const EXTENTS: [(&str, Extent); 8] = [
    ("in", Extent::Size(Measure::In)),
    ("in2", Extent::Size(Measure::In2)),
    ("out", Extent::Size(Measure::Out)),
    ("profiles", Extent::Size(Measure::Profiles)),
    ("attributes", Extent::Size(Measure::Attributes)),
    ("in_width", Extent::Width(0)),
    ("in2_width", Extent::Width(1)),
    ("out_width", Extent::Width(2)),
];

/// A validated [`EntryFile`].
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub(crate) terms: Vec<(Term, f64)>,
    pub(crate) spread: f64,
    pub(crate) measured: Vec<(&'static str, Extent, [f64; 2])>,
    pub(crate) memory: Vec<(Term, f64)>,
    pub(crate) limits: Vec<(Term, f64)>,
    pub(crate) error: Vec<[f64; 2]>,
    pub(crate) drops_rows: bool,
    pub(crate) price_per_gb: Option<f64>,
}

/// The entry of work that costs nothing.
pub(crate) static FREE: Entry = Entry {
    terms: Vec::new(),
    spread: 0.0,
    measured: Vec::new(),
    memory: Vec::new(),
    limits: Vec::new(),
    error: Vec::new(),
    drops_rows: false,
    price_per_gb: None,
};

impl Entry {
    /// Validates an entry.
    pub fn new(file: &EntryFile) -> Result<Self> {
        check_numbers(file)?;
        let terms = |terms: &IndexMap<String, f64>, field: &str| -> Result<Vec<(Term, f64)>> {
            let term = |name: &String| name.parse().map_err(|error: Error| error.at(format!("{field}{name}")));
            terms.iter().map(|(name, &coefficient)| Ok((term(name)?, coefficient))).collect()
        };
        let measured = file.measured.iter().map(|(name, &range)| {
            let found = EXTENTS.iter().find(|extent| extent.0 == name).map(|&(name, extent)| (name, extent, range));
            found.ok_or_else(|| {
                Error::unknown("size", name, EXTENTS.map(|extent| extent.0)).at(format!("measured.{name}"))
            })
        });
        let used = |terms: Vec<(Term, f64)>| terms.into_iter().filter(|term| term.1 > 0.0).collect();
        Ok(Self {
            terms: used(terms(&file.terms, "")?),
            spread: file.spread.unwrap_or(0.0),
            measured: measured.collect::<Result<_>>()?,
            memory: used(terms(&file.memory, "memory.")?),
            limits: terms(&file.limits, "limits.")?,
            error: file.error.clone(),
            drops_rows: file.drops_rows,
            price_per_gb: file.price_per_gb,
        })
    }

    /// The time of one execution.
    pub fn time_ms(&self, sizes: &Sizes) -> f64 {
        self.terms.iter().map(|(term, coefficient)| coefficient * term.value(sizes)).sum()
    }
}

pub(super) fn check_numbers(file: &EntryFile) -> Result<()> {
    for (field, terms) in [("", &file.terms), ("memory.", &file.memory), ("limits.", &file.limits)] {
        for (name, &coefficient) in terms {
            if coefficient < 0.0 {
                let cause = format!(
                    "the coefficient {} is negative; use 0 or more, or leave the term out",
                    figure(coefficient)
                );
                return Err(Error::invalid(cause).at(format!("{field}{name}")));
            }
            non_negative(coefficient, || format!("{field}{name}"))?;
        }
    }
    for (field, value) in [("spread", file.spread), ("price_per_gb", file.price_per_gb)] {
        non_negative(value.unwrap_or(0.0), || field.to_owned())?;
    }
    for (name, [least, most]) in &file.measured {
        if !(least.is_finite() && most.is_finite() && least <= most) {
            return Err(
                Error::invalid("give the least, then the most that was measured").at(format!("measured.{name}"))
            );
        }
    }
    for (at, pair) in file.error.iter().enumerate() {
        pair.iter().try_for_each(|&value| non_negative(value, || format!("error[{at}]")))?;
        if at > 0 && pair[0] <= file.error[at - 1][0] {
            return Err(Error::invalid("list the pairs by rising capacity").at(format!("error[{at}]")));
        }
    }
    Ok(())
}

/// Entries sorted by kind and variant, the plain one first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entries(Vec<(Kind, Option<String>, Entry)>);

impl Entries {
    pub(super) fn add(&mut self, key: &str, entry: Entry) -> Result<()> {
        let (kind, variant) = key.split_once('/').map_or((key, None), |(kind, variant)| (kind, Some(variant)));
        let kind = kind.parse().map_err(|_| {
            Error::unknown("kind", kind, Kind::ALL.iter().map(|kind| kind.as_str()).chain(["transfer"]))
        })?;
        if variant == Some("") {
            return Err(Error::invalid("name a variant after the `/`, or leave the `/` out"));
        }
        if self.0.len() == super::MAX_ENTRIES {
            return Err(Error::too_large(format!("a system may have {} operator entries at most", super::MAX_ENTRIES)));
        }
        let at = self.0.partition_point(|each| (each.0, each.1.as_deref()) < (kind, variant));
        self.0.insert(at, (kind, variant.map(str::to_owned), entry));
        Ok(())
    }

    pub(crate) fn of(&self, kind: Kind) -> impl Iterator<Item = (Option<&str>, &Entry)> {
        self.0.iter().filter(move |each| each.0 == kind).map(|each| (each.1.as_deref(), &each.2))
    }

    pub(crate) fn get(&self, kind: Kind, variant: Option<&str>) -> Option<&Entry> {
        self.of(kind).find(|each| each.0 == variant).map(|each| each.1)
    }
}
