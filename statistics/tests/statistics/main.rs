//! From run logs to models.

mod correction;
mod fitting;
mod logs;
mod measured;
mod overlap;
mod suggest;
mod support;
