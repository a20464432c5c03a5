//! The command line.

mod analysis;
mod ask;
mod calibrate;
mod check;
mod files;
mod fit;
mod import;
mod inputs;
mod matching;
mod picture;
mod plans;
mod print;
mod request;
mod serve;
mod setup;
mod shed;
mod store;
mod suggest;
mod sweep;
mod values;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::{Error, REFUSED, Result};
use print::{Format, Printer};

/// A what-if optimizer for data pipelines: which system wins where, by how much, and where that flips.
#[derive(Parser)]
#[command(name = "breakeven", version, max_term_width = 120)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// What to print
    #[arg(long, global = true, value_enum, default_value_t, env = "BREAKEVEN_FORMAT", display_order = 900)]
    format: Format,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Import(import::Import),
    Normalize(fit::Normalize),
    Fit(fit::Fit),
    Suggest(suggest::Suggest),
    Ask(ask::Ask),
    Check(check::Check),
    Sweep(sweep::Sweep),
    Diagram(picture::Diagram),
    Report(picture::Report),
    Pareto(analysis::Pareto),
    Robust(analysis::Robust),
    Balance(analysis::Balance),
    Watch(watch::Watch),
    Match(matching::Match),
    Shed(shed::Shed),
    Calibrate(calibrate::Calibrate),
    Store(store::Store),
    Samples(setup::Samples),
    Schema(setup::Schema),
    Completions(setup::Completions),
}

/// Runs the command that the program's arguments name.
pub fn main() -> ExitCode {
    let Arguments { command, format } = Arguments::parse();
    let printer = Printer::new(format);
    run(command, printer).unwrap_or_else(|error| {
        printer.refusal(&error);
        ExitCode::from(REFUSED)
    })
}

fn run(command: Command, printer: Printer) -> Result<ExitCode> {
    match command {
        Command::Serve(command) => command.run(printer),
        Command::Import(command) => command.run(printer),
        Command::Normalize(command) => command.run(printer),
        Command::Fit(command) => command.run(printer),
        Command::Suggest(command) => command.run(printer),
        Command::Ask(command) => command.run(printer),
        Command::Check(command) => return command.run(printer),
        Command::Sweep(command) => command.run(printer),
        Command::Diagram(command) => command.run(printer),
        Command::Report(command) => command.run(printer),
        Command::Pareto(command) => command.run(printer),
        Command::Robust(command) => command.run(printer),
        Command::Balance(command) => command.run(printer),
        Command::Watch(command) => return command.run(printer),
        Command::Match(command) => command.run(printer),
        Command::Shed(command) => command.run(printer),
        Command::Calibrate(command) => command.run(printer),
        Command::Store(command) => command.run(printer),
        Command::Samples(command) => command.run(printer),
        Command::Schema(command) => command.run(),
        Command::Completions(command) => command.run(),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Runs a command that needs the store or the network.
fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let runtime = runtime.map_err(Error::internal)?;
    let outcome = runtime.block_on(work);
    // Dropping the runtime would wait for blocking calls, such as a node's long poll.
    runtime.shutdown_background();
    outcome
}
