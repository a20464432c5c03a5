//! One module for each picture. They draw what they are given, and search for nothing.

pub mod accuracy;
pub mod bands;
pub mod compare;
pub mod contours;
pub mod curves;
pub mod difference;
pub mod graph;
pub mod pareto;
pub mod regions;
mod runs;
pub mod surface;
pub mod words;
