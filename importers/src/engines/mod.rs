//! One reader per engine, and telling their files apart.

mod duckdb;
mod json;
mod otlp;
mod postgres;
mod spark;

use std::str::FromStr;

use breakeven_engine::Error;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::native::NativeRun;
use crate::notes::Notes;
use crate::{Options, Source};

/// How far into a file its format must show. A server log may begin with much else.
const DETECTION_BYTES: u64 = 8 << 20;

/// Where statistics come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// `EXPLAIN (ANALYZE, FORMAT JSON)`, or a server log with auto_explain's plans.
    Postgres,
    /// A JSON profile.
    Duckdb,
    /// An event log.
    Spark,
    /// OpenTelemetry traces as OTLP/JSON.
    Otlp,
}

impl Engine {
    /// All of them, in the order of their declaration.
    pub const ALL: [Self; 4] = [Self::Postgres, Self::Duckdb, Self::Spark, Self::Otlp];

    /// The name that `--from` takes, which is also the default name of the system.
    pub fn as_str(self) -> &'static str {
        ["postgres", "duckdb", "spark", "otlp"][self as usize]
    }

    /// The engine of a system called, say, `duckdb-laptop`.
    pub(crate) fn named_in(system: &str) -> Option<Self> {
        let system = system.to_ascii_lowercase();
        Self::ALL.into_iter().find(|engine| system.contains(engine.as_str()))
    }

    pub(crate) fn read(
        self,
        sources: &[Source],
        options: &Options,
        notes: &mut Notes,
    ) -> Result<Vec<NativeRun>, Error> {
        let read_one = match self {
            Self::Postgres => postgres::read,
            Self::Duckdb => duckdb::read,
            // An application or a trace may span several files.
            Self::Spark => return spark::read(sources, &options.cancel, notes),
            Self::Otlp => return otlp::read(sources, options, notes),
        };
        let mut runs = Vec::new();
        for source in sources {
            runs.extend(
                source
                    .text()
                    .and_then(|text| read_one(&text, &options.cancel, notes))
                    .map_err(|error| error.in_file(source.name))?,
            );
        }
        Ok(runs)
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|engine| engine.as_str().eq_ignore_ascii_case(name));
        let found = found.or(name.eq_ignore_ascii_case("postgresql").then_some(Self::Postgres));
        found.ok_or_else(|| Error::invalid(format!("`{name}` is none of postgres, duckdb, spark and otlp")))
    }
}

/// The engine whose statistics these bytes are, or `None` for anything else, such as a run log or a process.
pub fn detect(bytes: &[u8]) -> Option<Engine> {
    const KEYS: [(&str, Engine); 15] = [
        ("Node Type", Engine::Postgres),
        ("Query Text", Engine::Postgres),
        ("Event", Engine::Spark),
        ("resourceSpans", Engine::Otlp),
        ("resourceLogs", Engine::Otlp),
        ("resourceMetrics", Engine::Otlp),
        ("resource_spans", Engine::Otlp),
        ("scopeSpans", Engine::Otlp),
        ("extra_info", Engine::Duckdb),
        ("extra-info", Engine::Duckdb),
        ("operator_type", Engine::Duckdb),
        ("operator_timing", Engine::Duckdb),
        ("operator_cardinality", Engine::Duckdb),
        ("intermediate_rows", Engine::Duckdb),
        ("cumulative_cardinality", Engine::Duckdb),
    ];
    let head = Source { name: "", bytes }.head(DETECTION_BYTES).ok()?;
    let text = encoding_rs::UTF_8.decode(&head).0;
    let has_listener = text.contains("SparkListener");
    // The earliest key decides, because a query's text or a span's attribute may quote another format.
    text.split('"').zip(text.split('"').skip(1)).find_map(|(word, after)| {
        let &(_, engine) = KEYS.iter().find(|(key, _)| *key == word.trim_end_matches('\\'))?;
        let is_key = after.trim_start().starts_with(':') || engine == Engine::Postgres;
        (is_key && (engine != Engine::Spark || has_listener)).then_some(engine)
    })
}

/// The `orders` of `/data/orders.parquet`. The folders above it may hold a user's name, and stay out of the log.
fn file_stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).find(|part| !part.is_empty() && !part.starts_with('*')).unwrap_or(path);
    name.split('.').next().unwrap_or(name)
}
