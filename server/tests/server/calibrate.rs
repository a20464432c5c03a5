//! Tests of `calibrate`.
