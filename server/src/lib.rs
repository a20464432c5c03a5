//! A what-if optimizer for data pipelines: the command line and the REST API, over one set of operations.

mod api;
mod cli;
mod context;
mod error;
mod jobs;
mod logging;
mod operations;

pub use cli::main;
