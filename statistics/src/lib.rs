//! Normalizes run logs and fits cost models to them.
