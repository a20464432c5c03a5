//! The operation `matching`.
