//! Reads, normalizes and fits a generated CSV log: `cargo bench --bench large_log -- 1000000 10000000`.
//!
//! With `--write FILE` before a size, it only writes the log, to time the command line with.

use std::io::Write;
use std::time::Instant;

use breakeven_engine::model::ModelFile;
use breakeven_importers::Rules;
use breakeven_statistics::{Log, Mapping, UNWATCHED, fit, normalize};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SYSTEMS: [&str; 6] = ["postgres", "sqlite", "duckdb", "polars", "pandas", "python"];
/// Each operator with its kind, its variant and whether it drops rows.
const OPERATORS: [(&str, &str, &str, bool); 8] = [
    ("read", "invoke", "read_csv", false),
    ("keep", "selection", "", true),
    ("convert", "translation", "", false),
    ("check", "selection", "", true),
    ("add_tax", "translation", "", false),
    ("summarize", "groupby", "hash", true),
    ("rank", "orderby", "", false),
    ("write", "invoke", "write_table", false),
];

/// Instances of three processes arrive in bursts that slow one another, and one count in a thousand is wrong.
fn generate(rows: usize) -> std::io::Result<Vec<u8>> {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut text = Vec::with_capacity(115 * rows);
    writeln!(
        text,
        "system,process,instance,operator,kind,variant,start_ms,end_ms,rows_in,rows_in2,rows_out,bytes_in,bytes_in2,bytes_out"
    )?;
    let (mut instance, mut clock) = (0, 0.0);
    while instance * OPERATORS.len() < rows {
        let (system, process, together) = (dice.usize(..SYSTEMS.len()), dice.usize(..3), dice.u32(1..=4));
        let (size, burst_start) = (10f64.powf(1.0 + 5.0 * dice.f64()) as u64, clock);
        for _ in 0..together {
            instance += 1;
            let (mut start, mut rows_in) = (burst_start + dice.f64(), 0);
            for (step, (operator, kind, variant, drops_rows)) in OPERATORS.into_iter().enumerate() {
                let rows_out = if step == 0 {
                    size
                } else if drops_rows {
                    dice.u64(rows_in / 4..=rows_in)
                } else {
                    rows_in
                };
                let alone = (0.3 + 1e-4 * (rows_in + rows_out) as f64)
                    * (1 + system + process + step) as f64
                    * (0.8 + 0.4 * dice.f64());
                let end = start + alone * f64::from(together);
                let logged_in = if dice.u32(..1000) == 0 { 7 * rows_in } else { rows_in };
                let (system, bytes_in, bytes_out) = (SYSTEMS[system], 32 * rows_in, 32 * rows_out);
                write!(text, "{system},process-{process},{instance},{operator},{kind},{variant},{start:.3},{end:.3},")?;
                writeln!(text, "{logged_in},,{rows_out},{bytes_in},,{bytes_out}")?;
                (start, rows_in, clock) = (end + 0.01, rows_out, end.max(clock));
            }
        }
    }
    Ok(text)
}

fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().to_owned())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let sizes: Vec<usize> = arguments.iter().filter_map(|argument| argument.parse().ok()).collect();
    for rows in if sizes.is_empty() { vec![1_000_000, 10_000_000] } else { sizes } {
        let text = generate(rows)?;
        if let Some(pair) = arguments.windows(2).find(|pair| pair[0] == "--write") {
            return Ok(std::fs::write(&pair[1], text)?);
        }
        let (megabytes, started, mut log) = (text.len() / 1_000_000, Instant::now(), Log::new());
        log.read(&text, "generated.csv", &Mapping::default(), UNWATCHED)?;
        drop(text);
        let read = started.elapsed();
        let normalized = normalize(log, &Rules::default(), &[], UNWATCHED)?;
        let ready = started.elapsed();
        let report = fit(&normalized, ModelFile::default(), &[], UNWATCHED)?.report;
        let total = started.elapsed();
        println!(
            "{rows} rows, {megabytes} MB: {total:.2?} (read {read:.2?}, normalize {:.2?}, fit {:.2?}), peak {}, median error {:.3}",
            ready - read,
            total - ready,
            peak_memory().unwrap_or_default(),
            report.median_error.unwrap_or_default(),
        );
    }
    Ok(())
}
