//! Declared event types and domains, and the checks of profiles against them.

use breakeven_engine::Error;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Attribute, AttributeDomain, AttributeKind, Comparison, Literal, Predicate, ProfileSet, TYPE_ATTRIBUTE};
use crate::{Number, limits};

const FORMAT_VERSION: u32 = 1;
const LISTED_VALUES: usize = 20;

/// The domains of attributes, by name.
pub(crate) type Scope = IndexMap<String, Domain, FxBuildHasher>;

/// The values that an attribute may take.
#[derive(Clone, Debug)]
pub(crate) enum Domain {
    Numbers { min: Option<Number>, max: Option<Number>, places: Option<u8>, description: String },
    Enumeration(IndexSet<String, FxBuildHasher>),
    Text,
}

impl Domain {
    fn new(attribute: &Attribute) -> Result<Self, Error> {
        let domain = match attribute {
            &Attribute::Kind(kind) => &AttributeDomain { kind, min: None, max: None, places: None, values: Vec::new() },
            Attribute::Domain(domain) => domain,
        };
        let numeric = matches!(domain.kind, AttributeKind::Integer | AttributeKind::Decimal);
        let enumerated = domain.kind == AttributeKind::Enumeration;
        let [min, max] = [&domain.min, &domain.max].map(|end| Number::parse(&end.as_ref()?.to_string()));
        let faults = [
            (!numeric && (min.is_some() || max.is_some()), "only integers and decimals have `min` and `max`"),
            (min.zip(max).is_some_and(|(min, max)| min > max), "`min` is above `max`"),
            (domain.places.is_some() && domain.kind != AttributeKind::Decimal, "only decimals have `places`"),
            (enumerated && domain.values.is_empty(), "an enumeration needs its `values`"),
            (!enumerated && !domain.values.is_empty(), "only enumerations have `values`"),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|(found, _)| *found) {
            return Err(Error::invalid(fault));
        }
        let places = if domain.kind == AttributeKind::Integer { Some(0) } else { domain.places };
        Ok(match domain.kind {
            AttributeKind::Text => Self::Text,
            AttributeKind::Enumeration => Self::Enumeration(domain.values.iter().cloned().collect()),
            _ => Self::Numbers { min, max, places, description: describe_numbers(domain, places) },
        })
    }

    /// Whether an event's value, read as a number and as a text where it can be, lies in the domain.
    pub(crate) fn admits(&self, number: Option<Number>, text: Option<&str>) -> bool {
        match self {
            Self::Numbers { min, max, places, .. } => number.is_some_and(|number| {
                min.is_none_or(|min| min <= number)
                    && max.is_none_or(|max| number <= max)
                    && places.is_none_or(|places| number.places() <= places.into())
            }),
            Self::Enumeration(values) => text.is_some_and(|text| values.contains(text)),
            Self::Text => text.is_some(),
        }
    }

    /// Completes "the attribute is declared as …".
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Numbers { description, .. } => description.clone(),
            Self::Enumeration(values) => {
                let listed: Vec<&str> = values.iter().take(LISTED_VALUES).map(String::as_str).collect();
                format!("one of {}{}", listed.join(", "), if values.len() > LISTED_VALUES { ", …" } else { "" })
            }
            Self::Text => "text".to_owned(),
        }
    }

    /// Whether predicates mean the same in both domains.
    fn compares_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Enumeration(ours), Self::Enumeration(theirs)) => ours.iter().eq(theirs),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// Checks the literals, and rewrites a test of an enumeration's order as the list of values that pass.
    fn apply(&self, predicate: &mut Predicate) -> Result<(), Error> {
        let misfit = |what: &str| {
            let (attribute, declared) = (&predicate.attribute, self.describe());
            Error::invalid(format!("`{attribute}` is declared as {declared}, but is compared with {what}"))
        };
        if predicate.is_numeric() != matches!(self, Self::Numbers { .. }) {
            return Err(misfit(if predicate.is_numeric() { "a number; put it in quotes" } else { "a text" }));
        }
        let Self::Enumeration(values) = self else { return Ok(()) };
        let mut ranks = Vec::new();
        for literal in &predicate.literals {
            if let Literal::Text(text) = literal {
                ranks.push(values.get_index_of(&**text).ok_or_else(|| misfit(&format!("'{text}'")))?);
            }
        }
        if predicate.comparison.is_ordering() {
            if values.len() > limits::ORDERED_VALUES {
                let (most, attribute) = (limits::ORDERED_VALUES, &predicate.attribute);
                let cause = format!("an enumeration that is compared by order may have {most} values");
                return Err(Error::too_large(format!("{cause}; declare `{attribute}` as text or as an integer")));
            }
            let passing = values.iter().enumerate().filter(|(rank, _)| predicate.comparison.holds(rank, &ranks));
            predicate.literals = passing.map(|(_, value)| Literal::Text(value.clone().into())).collect();
            predicate.literals.sort_unstable();
            predicate.comparison = Comparison::In;
        }
        Ok(())
    }
}

fn describe_numbers(domain: &AttributeDomain, places: Option<u8>) -> String {
    let kind = match places {
        Some(0) => "an integer".to_owned(),
        Some(places) => format!("a decimal with up to {places} places"),
        None => "a decimal".to_owned(),
    };
    match (&domain.min, &domain.max) {
        (Some(min), Some(max)) => format!("{kind} from {min} to {max}"),
        (Some(min), None) => format!("{kind} of at least {min}"),
        (None, Some(max)) => format!("{kind} of at most {max}"),
        (None, None) => kind,
    }
}

/// What a profile set declares.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declarations {
    pub common: Scope,
    /// A type's own declaration of an attribute overrides the common one.
    pub types: IndexMap<String, Scope, FxBuildHasher>,
}

impl Declarations {
    pub(crate) fn new(set: &ProfileSet) -> Result<Self, Error> {
        if let Some(other) = set.version.filter(|&version| version != FORMAT_VERSION) {
            let cause = format!("this is version {other} of profile sets, and this release reads {FORMAT_VERSION}");
            return Err(Error::invalid(cause).at("version"));
        }
        let scope = |path: &str, attributes: &IndexMap<String, Attribute>| -> Result<Scope, Error> {
            let domain = |name, attribute| Domain::new(attribute).map_err(|error| error.at(format!("{path}.{name}")));
            attributes.iter().map(|(name, attribute)| Ok((name.clone(), domain(name, attribute)?))).collect()
        };
        let mut declarations = Self { common: scope("attributes", &set.attributes)?, ..Self::default() };
        for (name, attributes) in &set.types {
            declarations.types.insert(name.clone(), scope(&format!("types.{name}"), attributes)?);
        }
        Ok(declarations)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.common.is_empty() && self.types.is_empty()
    }

    /// The common scope first.
    pub(crate) fn scopes(&self) -> impl Iterator<Item = &Scope> {
        [&self.common].into_iter().chain(self.types.values())
    }

    /// Holds the predicates of one profile to the declarations.
    pub(crate) fn apply(&self, event_type: Option<&str>, predicates: &mut [Predicate]) -> Result<(), Error> {
        match event_type {
            _ if self.is_empty() => Ok(()),
            Some(name) if !self.types.is_empty() => self.apply_type(name, predicates),
            _ => predicates.iter_mut().try_for_each(|predicate| self.apply_any_type(predicate)),
        }
    }

    fn apply_type(&self, name: &str, predicates: &mut [Predicate]) -> Result<(), Error> {
        let scope =
            self.types.get(name).ok_or_else(|| Error::unknown("type", name, self.types.keys().map(String::as_str)))?;
        for predicate in predicates.iter_mut().filter(|predicate| predicate.attribute != TYPE_ATTRIBUTE) {
            let attribute = &*predicate.attribute;
            let domain = scope.get(attribute).or_else(|| self.common.get(attribute)).ok_or_else(|| {
                let known = scope.keys().chain(self.common.keys()).map(String::as_str);
                Error::unknown(&format!("attribute of the type `{name}`:"), attribute, known)
            })?;
            domain.apply(predicate)?;
        }
        Ok(())
    }

    fn apply_any_type(&self, predicate: &mut Predicate) -> Result<(), Error> {
        let attribute = &*predicate.attribute;
        let mut domains = self.scopes().filter_map(|scope| scope.get(attribute));
        let Some(first) = domains.next() else { return Ok(()) };
        if domains.all(|other| other.compares_like(first)) {
            return first.apply(predicate);
        }
        if predicate.comparison.is_ordering() && !predicate.is_numeric() {
            let message = format!("the types order `{attribute}` differently, so the profile needs a `type`");
            return Err(Error::invalid(message));
        }
        Ok(())
    }
}
