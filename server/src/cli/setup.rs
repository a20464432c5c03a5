//! `breakeven samples`, `schema` and `completions`.

use std::path::{Path, PathBuf};

use clap::CommandFactory;

use super::files::{self, STANDARD_STREAM};
use super::print::{Printer, table};
use crate::api::{SPECIFICATION, json_schema};
use crate::error::{Error, Result};
use crate::operations::samples;

/// List the built-in samples, or copy their files into a folder
#[derive(clap::Args)]
pub struct Samples {
    /// The folder to copy them to. Files that are there already stay as they are
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

impl Samples {
    pub fn run(self, printer: Printer) -> Result<()> {
        if let Some(folder) = &self.output {
            for (name, content) in samples::files() {
                let path = folder.join(&*name);
                std::fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(|cause| Error::io(folder, cause))?;
                if !path.exists() {
                    files::write(&path, &content)?;
                    #[cfg(unix)]
                    if content.starts_with(b"#!") {
                        let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
                        std::fs::set_permissions(&path, executable).map_err(|cause| Error::io(&path, cause))?;
                    }
                }
            }
            printer.note(&format!("Copied the samples to {}", folder.display()));
        }
        let list = samples::built_in()?;
        let rows = list.samples.iter().map(|one| vec![one.process.clone(), one.model.clone(), one.description.clone()]);
        printer.print(&list, || table(&["process", "model", "description"], rows))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Described {
    Process,
    Model,
    Openapi,
}

/// Print the JSON Schema of process or model files, or the OpenAPI document
#[derive(clap::Args)]
pub struct Schema {
    of: Described,
    /// Save it here
    #[arg(short, long, value_name = "FILE", default_value = STANDARD_STREAM, hide_default_value = true)]
    output: PathBuf,
}

impl Schema {
    pub fn run(self) -> Result<()> {
        match self.of {
            Described::Process => files::write_json(&self.output, &json_schema("ProcessFile")),
            Described::Model => files::write_json(&self.output, &json_schema("ModelFile")),
            Described::Openapi => files::write_json(&self.output, &*SPECIFICATION),
        }
    }
}

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Arguments::command(), "breakeven", &mut script);
        files::write(Path::new(STANDARD_STREAM), &script)
    }
}
