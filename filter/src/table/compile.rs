//! Turns a profile's predicates into ranges of keys.

use breakeven_engine::Error;
use smallvec::SmallVec;

use super::{Attributes, KeyRange, Reading};
use crate::profiles::{self, Comparison, Declarations, Literal, Predicate, TYPE_ATTRIBUTE};
use crate::values::key::{self, HIGHEST, Key, LOWEST};
use crate::{Number, Profile, limits};

/// Rising, disjoint, closed ranges.
type Spans = SmallVec<(Key, Key), 2>;

#[derive(Default)]
pub(super) struct Compiled {
    /// They let every matching event pass, and without exact tests no other.
    pub ranges: Vec<KeyRange>,
    pub exact_tests: Vec<ExactTest>,
}

/// A predicate with a literal that shares its key with other values.
#[derive(Clone, Debug)]
pub(crate) struct ExactTest {
    pub attribute: usize,
    comparison: Comparison,
    literals: Vec<Literal<'static>>,
}

impl ExactTest {
    /// `number` and `text` are the readings of the event's value.
    pub(crate) fn holds(&self, number: Option<Number>, text: Option<&str>) -> bool {
        let value = match self.literals[0] {
            Literal::Number(_) => number.map(Literal::Number),
            Literal::Text(_) => text.map(|text| Literal::Text(text.into())),
        };
        value.is_some_and(|value| self.comparison.holds(&value, &self.literals))
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.literals)
    }
}

/// `None` if the profile contradicts itself.
pub(super) fn compile(
    profile: &Profile,
    declarations: &Declarations,
    attributes: &mut Attributes,
) -> Result<Option<Compiled>, Error> {
    let predicates = predicates_of(profile, declarations)?;
    let mut compiled = Compiled { ranges: Vec::with_capacity(predicates.len()), exact_tests: Vec::new() };
    let mut tests: Vec<(u16, Spans)> = Vec::with_capacity(predicates.len());
    for predicate in &predicates {
        let attribute = attributes.register(&predicate.attribute)?;
        let reading = match (predicate.is_numeric(), predicate.comparison.is_ordering()) {
            (true, _) => Reading::Number,
            (false, true) => Reading::Alphabetic,
            (false, false) => Reading::Identity,
        };
        if let Some(Literal::Text(text)) = predicate.literals.first() {
            attributes.uses[attribute].note_literal(text);
        }
        let key_of = |literal: &Literal| match literal {
            Literal::Number(number) => number.key(),
            Literal::Text(text) if reading == Reading::Alphabetic => key::alphabetic(text),
            Literal::Text(text) => attributes.register_text(text),
        };
        let mut keys: SmallVec<Key, 2> = predicate.literals.iter().map(key_of).collect();
        if !keys.iter().copied().all(key::is_exact) {
            attributes.uses[attribute].keeps_value = true;
            let literals = predicate.literals.iter().map(Literal::to_owned).collect();
            compiled.exact_tests.push(ExactTest { attribute, comparison: predicate.comparison, literals });
        }
        tests.push((attributes.register_dimension(attribute, reading), spans(predicate.comparison, &mut keys)));
    }
    tests.sort_by_key(|(dimension, _)| *dimension);
    for same_dimension in tests.chunk_by(|left, right| left.0 == right.0) {
        let (dimension, first) = &same_dimension[0];
        let spans = same_dimension[1..].iter().fold(first.clone(), |all, (_, next)| intersect(&all, next));
        let Some(last) = spans.len().checked_sub(1) else { return Ok(None) };
        let last = u16::try_from(last).map_err(|_| {
            Error::too_large(format!("a profile may list {} values of one attribute at most", limits::LIST_VALUES))
        })?;
        let ranges = spans.iter().zip((0..=last).rev());
        let range = |(&(low, high), alternatives)| KeyRange { low, high, dimension: *dimension, alternatives };
        compiled.ranges.extend(ranges.map(range));
    }
    Ok(Some(compiled))
}

/// The written predicates as the declarations read them, and one more for the event type.
fn predicates_of<'a>(profile: &'a Profile, declarations: &Declarations) -> Result<Vec<Predicate<'a>>, Error> {
    let (event_type, text) = profile.parts();
    if event_type.is_none() && text.is_none() {
        return Err(Error::invalid("a profile needs `type`, `where` or both"));
    }
    let mut predicates = text.map_or(Ok(Vec::new()), profiles::parse)?;
    declarations.apply(event_type, &mut predicates)?;
    predicates.extend(event_type.map(|name| Predicate {
        attribute: TYPE_ATTRIBUTE.into(),
        comparison: Comparison::In,
        literals: SmallVec::from([Literal::Text(name.into())]),
    }));
    Ok(predicates)
}

/// The keys of all values that may pass. An inexact key is never ruled out.
fn spans(comparison: Comparison, keys: &mut SmallVec<Key, 2>) -> Spans {
    if !comparison.is_ordering() {
        keys.sort_unstable();
        keys.dedup();
    }
    let step = |key: Key| Key::from(key::is_exact(key));
    let mut spans: Spans = match comparison {
        Comparison::Less => SmallVec::from([(LOWEST, keys[0] - step(keys[0]))]),
        Comparison::AtMost => SmallVec::from([(LOWEST, keys[0])]),
        Comparison::Greater => SmallVec::from([(keys[0] + step(keys[0]), HIGHEST)]),
        Comparison::AtLeast => SmallVec::from([(keys[0], HIGHEST)]),
        Comparison::Between => SmallVec::from([(keys[0], keys[1])]),
        Comparison::In => keys.iter().map(|&key| (key, key)).collect(),
        Comparison::NotIn => {
            keys.retain(|key| key::is_exact(*key));
            let lows = [LOWEST].into_iter().chain(keys.iter().map(|key| key + 1));
            lows.zip(keys.iter().map(|key| key - 1).chain([HIGHEST])).collect()
        }
    };
    spans.retain(|(low, high)| low <= high);
    spans
}

fn intersect(mut left: &[(Key, Key)], mut right: &[(Key, Key)]) -> Spans {
    let mut both = Spans::new();
    while let (Some(ours), Some(theirs)) = (left.first(), right.first()) {
        let (low, high) = (ours.0.max(theirs.0), ours.1.min(theirs.1));
        if low <= high {
            both.push((low, high));
        }
        if ours.1 == high { left = &left[1..] } else { right = &right[1..] }
    }
    both
}
