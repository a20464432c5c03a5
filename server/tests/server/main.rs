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
mod fit;
mod import;
#[cfg(unix)]
mod manual;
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
