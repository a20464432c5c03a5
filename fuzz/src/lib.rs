//! One target per parser. Each must not panic, and checks what it can of whatever is accepted.

use breakeven_engine::process::Expression;
use breakeven_engine::{Model, Process, document};
use breakeven_filter::{Algorithm, Filter};
use breakeven_importers::{Engine, LogRow, Rules, Source};
use breakeven_shed::{Capacity, Recording};
use breakeven_statistics::{Log, Mapping, UNWATCHED};
use breakeven_tables::{Format, Table};

/// Tries an input, and says whether it was accepted.
pub type Target = fn(&[u8]) -> bool;

/// The targets by name. `inputs/` has a folder for each.
pub const TARGETS: [(&str, Target); 9] = [
    ("expressions", expressions),
    ("documents", documents),
    ("profiles", profiles),
    ("rules", rules),
    ("importers", importers),
    ("wire", wire),
    ("tables", tables),
    ("logs", logs),
    ("catalog", catalog),
];

/// The formulas of a process, and a channel's capacity with its window.
fn expressions(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let (capacity, window) =
        text.split_once('\n').map_or((&*text, None), |(capacity, window)| (capacity, Some(window)));
    let formula = Expression::parse(&text, &["x", "y", "orders"]).inspect(|formula| {
        for point in [[0.0; 3], [1.0, 0.5, 1e6], [-1.0, 1e300, 1e-300]] {
            formula.value(&point);
        }
    });
    Capacity::parse(capacity, window).is_ok() | formula.is_ok()
}

/// Process and model files. What is accepted must be accepted again once it is written out.
fn documents(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let process = Process::parse(&text).inspect(|process| {
        Process::parse(&document::to_yaml(process.file()).unwrap()).unwrap();
    });
    let model = Model::parse(&text).inspect(|model| {
        Model::parse(&document::to_yaml(model.file()).unwrap()).unwrap();
    });
    process.is_ok() | model.is_ok()
}

/// A profile set or one profile, then a line of `=`, then events. All algorithms must agree.
fn profiles(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let (profiles, events) = text.split_once("\n=\n").unwrap_or((&text, "{}"));
    let matches = |algorithm| {
        let options = breakeven_filter::Options { algorithm, memory_budget: 1_000_000, ..Default::default() };
        let filter = Filter::parse(profiles, options).or_else(|_| {
            let mut filter = Filter::new(&Default::default(), options)?;
            filter.add("only", &profiles.into()).map(|()| filter)
        });
        let filter = filter.ok()?;
        let mut matcher = filter.matcher();
        let names = |event| Some(matcher.match_json(event).ok()?.names().map(String::from).collect::<Vec<_>>());
        Some(events.lines().map(names).collect::<Vec<_>>())
    };
    let Some(scanned) = matches(Algorithm::Scan) else { return false };
    for found in [Algorithm::Index, Algorithm::Tree].into_iter().filter_map(matches) {
        assert_eq!(found, scanned);
    }
    true
}

/// Catalog rules, and the rule files of the Meaning step, which must neither lose nor add time.
fn rules(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let meaning = Rules::parse(&text).inspect(|rules| {
        let row = |kind: &str| LogRow {
            kind: kind.into(),
            duration_ms: 1.0,
            rows_in: Some(9.0),
            rows_out: Some(3.0),
            ..Default::default()
        };
        let rows = Vec::from_iter(
            rules.translate(&["A", "B", "B", "Hash", "C", "join"].map(row)).into_iter().map(|each| each.row),
        );
        check(&rows);
        assert!((rows.iter().map(|row| row.duration_ms).sum::<f64>() - 6.0).abs() < 1e-9);
    });
    breakeven_store::Rule::parse(&text).is_ok() | meaning.is_ok()
}

/// An engine's statistics, read as what they look like, or else by every reader.
fn importers(input: &[u8]) -> bool {
    let engines = breakeven_importers::detect(input).map_or(Engine::ALL.to_vec(), |engine| vec![engine]);
    let import = |engine| {
        let options = breakeven_importers::Options { from: Some(engine), ..Default::default() };
        breakeven_importers::import(&[Source { name: "input", bytes: input }], &options).ok()
    };
    engines.into_iter().filter_map(import).inspect(|imported| check(&imported.rows)).count() > 0
}

fn check(rows: &[LogRow]) {
    for row in rows {
        let counts = [row.rows_in, row.rows_in2, row.rows_out, row.bytes_in, row.bytes_in2, row.bytes_out];
        let mut numbers = counts.into_iter().chain([row.start_ms, row.end_ms, Some(row.duration_ms)]).flatten();
        assert!(numbers.all(|number| number.is_finite() && number >= 0.0), "{row:?}");
    }
}

/// A wire file. Random bytes never pass its checksums, so all but those that start like one are put into frames.
fn wire(input: &[u8]) -> bool {
    let framed = if input.starts_with(b"BESH") { input.to_vec() } else { frame(input) };
    let decoded = Recording::decode(&framed, 2000);
    decoded.inspect(|recording| assert!(!recording.values.iter().any(|value| value.is_infinite()))).is_ok()
}

/// The first byte picks the flags and the columns. Each 100 after it are a count of rows and their payload.
fn frame(input: &[u8]) -> Vec<u8> {
    let Some((&shape, frames)) = input.split_first() else { return Vec::new() };
    let (flags, keys, attributes) = (shape & 3, shape >> 2 & 3, 1 + (shape >> 4));
    let mut wire = [b"BESH\x01".as_slice(), &[flags, keys, attributes]].concat();
    wire.extend((0..(flags >> 1) + keys + attributes).flat_map(|column| [1, b'a' + column]));
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(&wire);
    for chunk in frames.chunks(100) {
        let frame = [&[1 + chunk[0] % 127, chunk.len() as u8 - 1], &chunk[1..]].concat();
        checksum.update(&frame);
        wire.extend(frame.into_iter().chain(checksum.clone().finalize().to_le_bytes()));
    }
    wire.push(0);
    wire
}

/// CSV and JSON Lines, with their cells as numbers and times. Batches must hold the same rows as the whole, and what
/// is written as CSV must be read back the same.
fn tables(input: &[u8]) -> bool {
    // Parquet's parser is not ours, and it reports damage by panics that the reader catches but libFuzzer does not.
    let read = || Table::from_bytes(input, "input").ok();
    let Some(table) = (!input.starts_with(b"PAR1")).then(read).flatten() else { return false };
    for column in table.columns() {
        assert_eq!(column.texts().unwrap().len(), table.rows());
        assert!(column.numbers().into_iter().flatten().flatten().all(f64::is_finite));
        _ = (column.holds_numbers(), column.integers(), column.timestamps(), column.respelled_times('T'));
    }

    let mut lines = Vec::new();
    let mut receive = |batch: Table, _| {
        lines.extend((0..batch.rows()).map(|row| batch.line(row)));
        true
    };
    Table::in_batches(input, "input", 1 + table.rows() / 2, &mut receive).unwrap();
    assert_eq!(lines, Vec::from_iter((0..table.rows()).map(|row| table.line(row))));

    for column in table.columns().take(2) {
        let texts = column.texts().unwrap();
        let copy =
            Table::new().with_integers("row", (0..texts.len() as i64).map(Some)).with_texts("text", texts.clone());
        // JSON can spell a NUL, which no text file may hold.
        if !texts.iter().flatten().any(|text| text.contains('\0')) {
            let back = Table::from_bytes(&copy.to_bytes(Format::Csv).unwrap(), "copy").unwrap();
            assert_eq!(back.require("text").unwrap().texts().unwrap(), texts);
        }
    }
    true
}

/// A run log, through normalization and the fit. The normalized log and the model must be readable.
fn logs(input: &[u8]) -> bool {
    let read = |bytes: &[u8]| {
        let mut log = Log::keeping_all_columns();
        log.read(bytes, "input", &Mapping::default(), UNWATCHED).map(|()| log)
    };
    let Some(Ok(log)) = (!input.starts_with(b"PAR1")).then(|| read(input)) else { return false };
    let process = "{parameters: {n: {min: 1, max: 100}}, operators: [{id: a, kind: invoke, rows: n}]}";
    let processes = [Process::parse(process).unwrap()];
    let Ok(normalized) = breakeven_statistics::normalize(log, &Rules::default(), &processes, UNWATCHED) else {
        return false;
    };
    let weights = &normalized.report().weights;
    let mut numbers = weights.iter().flat_map(|it| [Some(it.logged_ms), Some(it.normalized_ms), it.abstract_cost]);
    assert!(numbers.all(|number| number.is_none_or(|number| number.is_finite() && number >= 0.0)), "{weights:?}");
    let mut written = Vec::new();
    normalized.write(Format::JsonLines, &mut written).unwrap();
    Table::from_bytes(&written, "normalized").unwrap();

    let fitted = breakeven_statistics::fit(&normalized, Default::default(), &processes, UNWATCHED);
    let check = |fitted: &breakeven_statistics::Fitted| {
        assert!(fitted.report.points.iter().all(|point| point.predicted_ms.is_finite()));
        Model::parse(&breakeven_statistics::model_yaml(fitted.model.file()).unwrap()).unwrap();
    };
    fitted.inspect(check).is_ok()
}

/// RDF/XML, Turtle and plain JSON. What the catalog writes about a resource must be readable as a document.
fn catalog(input: &[u8]) -> bool {
    let content_type = ["", "application/json", "application/xml"][input.len() % 3];
    let Ok(resources) = breakeven_store::read_resources("input", content_type, input) else { return false };
    for resource in resources.iter().take(10) {
        let written = serde_json::to_vec(resource).unwrap();
        breakeven_store::read_resources("copy", "application/json", &written).unwrap();
    }
    true
}
