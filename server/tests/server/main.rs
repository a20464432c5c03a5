//! Drives the real binary, on the command line and over HTTP.

mod balancer;
mod harness;
#[path = "../../../store/tests/store/postgres.rs"]
mod postgres;
mod small;

mod calibrate;
mod catalog;
mod check;
mod documents;
#[cfg(unix)]
mod durability;
mod fit;
mod import;
mod manual;
#[cfg(unix)]
mod manual_examples;
mod matching;
mod node;
mod questions;
mod serving;
mod shed;
mod specification;
mod store;
mod subscriptions;
mod sweeps;
mod watches;
