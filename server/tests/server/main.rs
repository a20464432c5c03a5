//! Drives the real binary, on the command line and over HTTP.
#![allow(dead_code)]

mod harness;

mod calibrate;
mod catalog;
mod fit;
mod import;
mod matching;
mod node;
mod shed;
mod store;
mod subscriptions;
mod watches;
