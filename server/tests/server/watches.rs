//! Tests of `watches`.
