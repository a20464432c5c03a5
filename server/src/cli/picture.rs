//! `breakeven diagram` and `report`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use breakeven_engine::Cancel;
use breakeven_render::{Format, Picture};
use clap::ValueHint::FilePath;
use serde::Serialize;
use serde_json::{Value, json};

use super::files;
use super::fit::whole_runs;
use super::print::Printer;
use super::request::Asking;
use super::sweep::Axes;
use super::values::{as_map, named_number, number};
use crate::error::{Error, Result};
use crate::operations::picture::{PictureRequest, about_other_model};

const KINDS: [&str; 11] = [
    "plan",
    "cost",
    "regret",
    "margin",
    "cardinality",
    "curves",
    "contours",
    "graph",
    "difference",
    "compare",
    "pareto",
];

/// Draw which choice wins where, the cost surface, or another diagram
#[derive(clap::Args)]
pub struct Diagram {
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    kind: KindFlags,
}

/// Draw the recommendation, its diagrams and its break-evens as one file
#[derive(clap::Args)]
pub struct Report {
    #[command(flatten)]
    drawing: Drawing,
    /// A report holds every kind that it needs.
    #[arg(long, hide = true, value_parser = KINDS)]
    kind: Option<String>,
}

#[derive(clap::Args)]
struct Drawing {
    /// Save it as .svg, .png or .html [default: SVG on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    axes: Axes,
    #[command(flatten)]
    style: Style,
}

#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Picture")]
struct Style {
    /// Replaces the heading
    #[arg(long)]
    title: Option<String>,
    /// The colours of the page [default: light]
    #[arg(long, value_parser = ["light", "dark"])]
    theme: Option<String>,
    /// In CSS pixels [default: 960]
    #[arg(long, value_name = "PIXELS")]
    width: Option<u32>,
    /// In CSS pixels; it grows if the text needs more
    #[arg(long, value_name = "PIXELS")]
    height: Option<u32>,
    /// Dot the cells where the runner-up may well be the better choice
    #[arg(long)]
    toss_ups: bool,
    /// Mark the whole runs in this run log
    #[arg(long, value_name = "LOG")]
    #[serde(skip)]
    runs: Option<PathBuf>,
}

#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Picture")]
struct KindFlags {
    /// What to show [default: plan]
    #[arg(long, value_parser = KINDS)]
    kind: Option<String>,
    /// For cardinality: the operator whose output to show
    #[arg(long, value_name = "ID")]
    operator: Option<String>,
    /// For compare: the second model
    #[arg(long, value_name = "MODEL", value_hint = FilePath)]
    other_model: Option<String>,
    /// For difference: the second plan
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    other_plan: Option<PathBuf>,
    /// For difference: the point at which the second plan is the best
    #[arg(long, value_name = "NAME=VALUE", value_parser = named_number)]
    #[serde(serialize_with = "as_map")]
    other_at: Vec<(String, f64)>,
    /// For cost: the turn about the upright axis
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true)]
    azimuth: Option<f64>,
    /// For cost: the angle above the floor [default: 28]
    #[arg(long, value_name = "DEGREES", value_parser = number)]
    elevation: Option<f64>,
}

impl Diagram {
    pub fn run(self, printer: Printer) -> Result<()> {
        let mut fields = json!(self.kind);
        fields["other_plan"] = json!(self.kind.other_plan.as_deref().map(files::read_plan).transpose()?);
        let mut request = self.drawing.request(fields)?;
        let inputs = &self.drawing.asking.inputs;
        let asked = inputs.resolve(&request.grid.what_if, printer)?;
        let other = request.other_question().map(|other| inputs.resolve(&other, printer).map_err(about_other_model));
        self.drawing.add_runs(&mut request, asked.process.name())?;
        self.drawing.save(&request.diagram(&asked, other.transpose()?.as_ref(), &Cancel::default())?, printer)
    }
}

impl Report {
    pub fn run(self, printer: Printer) -> Result<()> {
        let mut request = self.drawing.request(Value::Null)?;
        let asked = self.drawing.asking.inputs.resolve(&request.grid.what_if, printer)?;
        self.drawing.add_runs(&mut request, asked.process.name())?;
        self.drawing.save(&request.report(&asked, &Cancel::default())?, printer)
    }
}

impl Drawing {
    fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != files::STANDARD_STREAM)
    }

    fn request(&self, fields: Value) -> Result<PictureRequest> {
        if self.output.is_none() && std::io::stdout().is_terminal() {
            return Err(Error::invalid("say where to save the picture, such as -o plans.svg"));
        }
        let format = |path: &Path| {
            Format::from_extension(&files::extension(path)).map_err(|error| error.in_file(path.display().to_string()))
        };
        let format = self.file().map(format).transpose()?;
        self.asking.request(&[json!(self.axes), json!(self.style), fields, json!({"format": format})])
    }

    fn add_runs(&self, request: &mut PictureRequest, process: &str) -> Result<()> {
        if let Some(path) = &self.style.runs {
            request.drawing.runs.extend(whole_runs(path, process)?);
        }
        Ok(())
    }

    fn save(&self, picture: &Picture, printer: Printer) -> Result<()> {
        let Some(path) = self.file() else { return files::write(Path::new(files::STANDARD_STREAM), &picture.bytes) };
        files::write(path, &picture.bytes)?;
        let saved = json!({"file": path.to_string_lossy(), "bytes": picture.bytes.len()});
        printer.beside(Some(path)).print(&saved, || format!("Wrote {}", path.display()))
    }
}
