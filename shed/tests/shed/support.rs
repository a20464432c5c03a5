use breakeven_shed::{Capacity, Encoder, Recording, Report, Schema, Settings, Variant};

pub struct Outcome {
    pub wire: Vec<u8>,
    pub report: Report,
    pub received: Recording,
}

pub fn settings(variant: Variant, share: f64) -> Settings {
    Settings { variant, ..Settings::new(Capacity::share(share)) }
}

/// Sheds and rebuilds, and checks what must hold of every wire.
pub fn shed(sent: &Recording, settings: &Settings) -> Outcome {
    let (wire, report) = sent.encode(Encoder::new(sent.schema.clone(), settings).unwrap()).unwrap();
    let received = Recording::decode(&wire, usize::MAX).unwrap();
    assert_eq!((&received.schema, &received.streams, &received.keys), (&sent.schema, &sent.streams, &sent.keys));
    assert_eq!(received.len(), sent.len());
    for (sent, received) in sent.values.iter().zip(&received.values) {
        assert!(!received.is_infinite() && (received.is_nan() || !sent.is_nan()), "{sent} became {received}");
    }
    assert_eq!(report.wire_bytes, wire.len() as u64);
    assert!(report.wire_bytes <= report.capacity_bytes && report.fullest_window <= 1.0, "{report:?}");
    assert!(report.error.is_finite());
    Outcome { wire, report, received }
}

pub fn column(recording: &Recording, attribute: usize) -> Vec<f64> {
    recording.rows().map(|row| row.values[attribute]).collect()
}

/// The error as it is defined, computed in the plainest way.
pub fn naive_error(sent: &Recording, received: &Recording) -> f64 {
    let (mut squares, mut count) = (0.0, 0.0);
    for attribute in 0..sent.schema.attributes.len() {
        let pairs = column(sent, attribute).into_iter().zip(column(received, attribute));
        let pairs: Vec<_> = pairs.filter(|(sent, _)| !sent.is_nan()).collect();
        let size = pairs.len() as f64;
        let mean = pairs.iter().map(|pair| pair.0).sum::<f64>() / size;
        let variance = pairs.iter().map(|pair| (pair.0 - mean).powi(2)).sum::<f64>() / (size - 1.0);
        let or_mean = |value: f64| if value.is_nan() { mean } else { value };
        squares += pairs.iter().map(|&(sent, received)| (or_mean(received) - sent).powi(2) / variance).sum::<f64>();
        count += size;
    }
    (squares / count).sqrt()
}

/// One stream, with the values that `row` gives.
pub fn stream<const N: usize>(rows: usize, row: impl FnMut(usize) -> [f64; N]) -> Recording {
    let schema = Schema::of((0..N).map(|attribute| format!("a{attribute}")));
    Recording { schema, values: (0..rows).flat_map(row).collect(), ..Recording::default() }
}

pub fn is_same(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b || a.is_nan() && b.is_nan())
}

/// Streams that are awkward in many ways at once: any scale, jumps, gaps, keys and an uneven clock.
pub fn awkward(seed: u64) -> Recording {
    let mut random = fastrand::Rng::with_seed(seed);
    let (width, streams, rows) = (random.usize(1..7), random.usize(1..6), random.usize(300..3500));
    let mut schema = Schema::of((0..width).map(|attribute| format!("a{attribute}")));
    schema.stream_column = (streams > 1).then(|| "sensor".into());
    schema.keys = if random.u8(..3) == 0 { vec!["id".into()] } else { Vec::new() };
    let scales = [1e-80, 1e-30, 1e-3, 1.0, 1.0, 1e3, 1e18, 1e90];
    let kinds: Vec<_> =
        (0..width).map(|_| (random.u8(..6), random.choice(scales).unwrap(), random.f64().powi(6))).collect();
    let mut recording = Recording { schema, ..Recording::default() };
    let (mut walk, mut time_ms) = (0.0, 0.0);
    for row in 0..rows {
        time_ms += if random.u8(..100) == 0 { 5000.0 * random.f64() } else { f64::from(random.u8(..3)) * 10.0 };
        recording.times_ms.push(time_ms);
        if streams > 1 {
            recording.streams.push(format!("é{}", random.usize(..streams)));
        }
        recording.keys.extend(recording.schema.keys.iter().map(|_| row.to_string()));
        walk += random.f64() - 0.5;
        for &(kind, scale, gaps) in &kinds {
            let value = match kind {
                0 => 7.0,
                1 => random.f64() - 0.5,
                2 => (walk * 100.0).round() / 100.0,
                3 => f64::from(random.u8(..50) == 0) * 1e6 + random.f64(),
                4 => row as f64,
                _ => 1e9 + walk,
            };
            recording.values.push(if random.f64() < gaps { f64::NAN } else { value * scale });
        }
    }
    recording
}
