//! Tests of the pictures. With `BREAKEVEN_GALLERY` set to a folder, they also save each one there as SVG and PNG.

mod diagrams;
mod grids;
mod reports;
mod support;
