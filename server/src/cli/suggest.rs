//! `breakeven suggest`.

use breakeven_engine::Cancel;
use breakeven_statistics::{SuggestedRun, Suggestions, suggest};
use serde_json::json;

use super::plans::point;
use super::print::{Printer, percent, table, time};
use super::request::Asking;
use crate::error::Result;
use crate::operations::fit::SuggestQuestion;

/// Name the next runs to measure: those that settle the most of a diagram for the least run time
#[derive(clap::Args)]
pub struct Suggest {
    /// One axis of the diagram [default: as for a sweep]
    #[arg(long, value_name = "PARAMETER")]
    x: Option<String>,
    /// The other axis
    #[arg(long, value_name = "PARAMETER")]
    y: Option<String>,
    /// The most runs to name [default: 5]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    #[command(flatten)]
    asking: Asking,
}

impl Suggest {
    pub fn run(self, printer: Printer) -> Result<()> {
        let question: SuggestQuestion =
            self.asking.request(&[json!({"x": self.x, "y": self.y, "count": self.count})])?;
        let asked = self.asking.inputs.resolve(&question.what_if, printer)?;
        let suggestions = asked.solve(&Cancel::default(), |problem| suggest(problem, &question.request))?;
        printer.print(&suggestions, || describe(&suggestions))
    }
}

fn describe(Suggestions { runs, unsettled }: &Suggestions) -> String {
    let state = format!("The fastest system is unsure in {} of the diagram.", percent(*unsettled));
    if runs.is_empty() {
        return format!("{state} No further run is likely to change it.");
    }
    let row = |run: &SuggestedRun| {
        vec![run.system.clone(), point(&run.at), run.expected_ms.map(time).unwrap_or_default(), run.reason.clone()]
    };
    format!("{state} Measure next:\n\n{}", table(&["system", "at", "expected", "why"], runs.iter().map(row)))
}
