//! Matches events against many profiles.
//!
//! A profile is a list of predicates that must all hold. Numbers compare exactly, profiles may be added and
//! removed between events, and three algorithms give the same matches at different costs.
//!
//! ```
//! use breakeven_filter::{Filter, Value};
//!
//! let mut filter = Filter::default();
//! filter.add("warm", &"temperature > 20.5 and region in ('north', 'east')".into())?;
//! filter.add("mild", &"temperature between 10 and 25".into())?;
//!
//! let mut matcher = filter.matcher();
//! let matches = matcher.match_json(r#"{"temperature": 21, "region": "north"}"#)?;
//! assert!(matches.names().eq(["warm", "mild"]));
//! assert!(matcher.match_event([("temperature", Value::from(30))])?.is_empty());
//! # Ok::<(), breakeven_engine::Error>(())
//! ```
//!
//! Data flows from `profiles` (the text) through `table` (ranges of 64-bit keys, from `values`) to
//! `algorithms`, which `filter` keeps up to date and `matching` asks. `order` ranks the attributes for them.

mod algorithms;
mod filter;
mod limits;
mod load;
mod matching;
mod measure;
mod options;
mod order;
mod profiles;
mod sample;
mod table;
mod values;

pub use filter::{Filter, UsedAttribute};
pub use matching::{Matcher, Matches, Misfits, Needed};
pub use measure::{Design, Measurement, Shape, Workload, measure};
pub use options::{Algorithm, Intersection, Options, Order};
pub use order::Selectivity;
pub use profiles::{Attribute, AttributeDomain, AttributeKind, Profile, ProfileSet};
pub use values::{Number, Value};
