//! The sizes past which input is refused.

/// Profiles in one filter.
pub(crate) const PROFILES: usize = 20_000_000;
/// Ranges and list values of all profiles together.
pub(crate) const RANGES: usize = 200_000_000;
/// Ranges beyond one for each byte of the profiles' texts. Only ordered enumerations make that many.
pub(crate) const UNWRITTEN_RANGES: usize = 10_000_000;
/// Different attributes that one filter's profiles test or declare.
pub(crate) const ATTRIBUTES: usize = 20_000;
/// Predicates in one profile.
pub(crate) const PREDICATES: usize = 1_000;
/// Values in one list. With one more for each other predicate, their count fits 16 bits.
pub(crate) const LIST_VALUES: usize = 60_000;
/// The names of the objects around a member of an event, together.
pub(crate) const PATH_BYTES: usize = 4096;
/// Objects within each other, in an event.
pub(crate) const NESTING: usize = 64;
/// Values of an enumeration that is compared by order. Each such predicate becomes the list of those that pass.
pub(crate) const ORDERED_VALUES: usize = 1_000;
