//! The parts that figures are made of: axes, legends, tables and cells turned into paths.

pub mod legend;
pub mod map;
mod outline;
mod plot;
pub mod reading;
mod ruler;
mod spots;
mod table;
mod texture;

pub use legend::{Entry, Mark};
pub use map::{Border, Map};
pub use outline::Outlines;
pub use plot::{FOOT, Plot};
pub use reading::Field;
pub use ruler::Ruler;
pub use spots::Spots;
pub use table::{Cell, Table};
pub use texture::Texture;
