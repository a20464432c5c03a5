//! Tables as people save them.

mod reading;
mod writing;
