//! The operation `fit`.
