//! Tests of load shedding, through the crate's public interface.

mod accuracy;
mod capacity;
mod ranking;
mod recovery;
mod support;
mod weather;
mod wire;
