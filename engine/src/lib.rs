//! Processes, cost models, and the search for the best plan at a point or over a grid.

mod algebra;
pub mod analysis;
pub mod answer;
mod cancel;
pub mod document;
mod error;
pub mod model;
mod optimizer;
pub mod process;
mod question;
pub mod sweep;

pub use analysis::ask;
pub use answer::{Answer, Plan};
pub use cancel::Cancel;
pub use error::{Code, Error, Place, Result, Subject, suggestion};
pub use model::Model;
pub use optimizer::Problem;
pub use process::{Kind, Process};
pub use question::{Count, Level, Objective, Question};

/// The version of the process and model formats.
pub const FORMAT_VERSION: u32 = 1;

fn check_version(version: Option<u32>) -> Result<()> {
    match version {
        None | Some(FORMAT_VERSION) => Ok(()),
        Some(other) => {
            let cause = format!("this is format version {other}, and this release reads version {FORMAT_VERSION}");
            Err(Error::invalid(cause).at("version"))
        }
    }
}
