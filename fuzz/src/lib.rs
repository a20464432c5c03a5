//! One target per parser. Each must not panic, and checks what it can of whatever is accepted.

use breakeven_engine::process::Expression;
use breakeven_engine::{Model, Process, document};
use breakeven_filter::{Algorithm, Filter};
use breakeven_importers::{Engine, LogRow, Rules, Source};
use breakeven_shed::{Capacity, Recording};

/// Tries an input, and says whether it was accepted.
pub type Target = fn(&[u8]) -> bool;

/// The targets by name. `inputs/` has a folder for each.
pub const TARGETS: [(&str, Target); 6] = [
    ("expressions", expressions),
    ("documents", documents),
    ("profiles", profiles),
    ("rules", rules),
    ("importers", importers),
    ("wire", wire),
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
