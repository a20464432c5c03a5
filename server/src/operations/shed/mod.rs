//! Load shedding between tables and wires.

mod decode;
mod encode;
mod stream;

pub use decode::{DecodeRequest, Rebuilding};
pub use encode::{ShedRequest, ShedResponse, encode};
pub use stream::{Columns, read_recording};

/// The items of a list such as `a, b`.
fn items(list: Option<&str>) -> impl Iterator<Item = &str> {
    list.unwrap_or_default().split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// The position of that name, or else of one that differs only as a table's reader allows.
fn find(names: &[String], name: &str) -> Option<usize> {
    let folded = breakeven_tables::fold_name(name);
    let exact = names.iter().position(|other| other == name);
    exact.or_else(|| names.iter().position(|other| breakeven_tables::fold_name(other) == folded))
}
