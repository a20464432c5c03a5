use breakeven_shed::{Capacity, Encoder, Error, Recording, Row, Schema, Settings, Variant};

use crate::support::*;

/// The bytes that leave with each window, as a channel would see them.
fn frame_sizes(sent: &Recording, settings: &Settings) -> Vec<usize> {
    let mut encoder = Encoder::new(sent.schema.clone(), settings).unwrap();
    let (mut sizes, mut wire) = (Vec::new(), Vec::new());
    for row in sent.rows() {
        encoder.push(&row, &mut wire).unwrap();
        sizes.push(std::mem::take(&mut wire).len());
    }
    encoder.finish(&mut wire).unwrap();
    sizes.into_iter().chain([wire.len()]).filter(|size| *size > 0).collect()
}

#[test]
fn every_window_keeps_to_a_share() {
    for seed in 0..60 {
        let (sent, share) = (awkward(seed), [0.15, 0.3, 0.6][seed as usize % 3]);
        for variant in Variant::ALL {
            let settings = Settings { variant, ..Settings::new(Capacity::Share { share, window_rows: Some(200) }) };
            let (row_bytes, sizes) = (share * sent.schema.row_bytes() as f64, frame_sizes(&sent, &settings));
            assert!(sizes.iter().all(|size| *size as f64 <= 200.0 * row_bytes), "seed {seed}, {variant}");
            assert!(shed(&sent, &settings).wire.len() as f64 <= sent.len() as f64 * row_bytes);
        }
    }
}

#[test]
fn every_window_keeps_to_a_rate() {
    for seed in 0..40 {
        let sent = awkward(seed);
        for variant in Variant::ALL {
            let settings = Settings { variant, ..Settings::new(Capacity::parse("400B/s", Some("1s")).unwrap()) };
            assert!(frame_sizes(&sent, &settings).iter().all(|size| *size <= 400), "seed {seed}, {variant}");
            shed(&sent, &settings);
        }
    }
}

#[test]
fn a_stream_may_end_anywhere() {
    let whole = Recording::generate(1100, 3, 4, 9);
    for rows in (60..1100).step_by(37).chain(498..505) {
        let mut sent = whole.clone();
        sent.values.truncate(4 * rows);
        sent.streams.truncate(rows);
        for variant in Variant::ALL {
            let settings =
                Settings { variant, ..Settings::new(Capacity::Share { share: 0.05, window_rows: Some(500) }) };
            assert!(shed(&sent, &settings).wire.len() as f64 <= 0.05 * 32.0 * rows as f64);
        }
    }
}

#[test]
fn the_capacity_is_used_and_hardly_a_window_is_coded_twice() {
    let sent = Recording::generate(30_000, 5, 8, 1);
    for variant in Variant::ALL {
        let report = shed(&sent, &settings(variant, 0.04)).report;
        assert!(report.wire_bytes as f64 > 0.9 * report.capacity_bytes as f64, "{variant}: {report:?}");
        assert!(report.recoded_windows <= 1, "{variant}: {report:?}");
    }
}

#[test]
fn under_a_rate_only_the_burst_is_shed() {
    let mut sent = Recording::generate(12_000, 2, 4, 6);
    let mut time_ms = 0.0;
    for (row, time) in sent.times_ms.iter_mut().enumerate() {
        time_ms += if (2000..10_000).contains(&row) { 1.0 } else { 50.0 };
        *time = time_ms;
    }
    for variant in Variant::ALL {
        let settings = Settings { variant, ..Settings::new(Capacity::parse("1kB/s", Some("2s")).unwrap()) };
        let outcome = shed(&sent, &settings);
        let is_exact = |from: usize, to: usize| {
            is_same(&sent.values[4 * from..4 * to], &outcome.received.values[4 * from..4 * to])
        };
        assert!(is_exact(0, 1900) && !is_exact(2000, 10_000) && is_exact(10_200, 12_000), "{variant}");
        assert!(variant != Variant::Predictive || outcome.report.error < 0.1, "{:?}", outcome.report);
    }
}

#[test]
fn memory_does_not_grow_with_the_rows() {
    let sent = Recording::generate(20_000, 5, 8, 1);
    for variant in Variant::ALL {
        let mut encoder = Encoder::new(sent.schema.clone(), &settings(variant, 0.1)).unwrap();
        let mut after = |rows: usize| {
            sent.rows().take(rows).for_each(|row| encoder.push(&row, &mut Vec::new()).unwrap());
            encoder.memory_bytes()
        };
        assert_eq!(after(2000), after(20_000));
    }
}

#[test]
fn a_silent_stream_still_sends_its_window() {
    let settings = Settings::new(Capacity::parse("1kB/s", Some("1s")).unwrap());
    let (mut encoder, mut wire) = (Encoder::new(Schema::of(["a"]), &settings).unwrap(), Vec::new());
    encoder.push(&Row::of(&[1.5]), &mut wire).unwrap();
    encoder.advance_clock(999.0, &mut wire).unwrap();
    assert!(wire.is_empty());
    encoder.advance_clock(1000.0, &mut wire).unwrap();
    assert_eq!(Recording::decode(&wire, 1).unwrap().values, [1.5]);
}

#[test]
fn keys_that_do_not_fit_are_refused_rather_than_shed() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut sent = stream(2000, |row| [row as f64]);
    sent.schema.keys = vec!["id".into()];
    sent.keys = (0..2000).map(|_| random.u64(..).to_string()).collect();
    let result = sent.encode(Encoder::new(sent.schema.clone(), &settings(Variant::Predictive, 0.2)).unwrap());
    assert!(matches!(result, Err(Error::TooNarrow { first_row: 0, last_row: 999, allowed: 3200, .. })), "{result:?}");
    shed(&sent, &settings(Variant::Predictive, 0.9));
}

#[test]
fn a_counter_as_key_costs_about_a_byte_or_less() {
    let mut sent = stream(20_000, |_| [1.0]);
    sent.schema.keys = vec!["id".into()];
    sent.keys = (0..20_000).map(|row| (9_007_199_254_740_993_u64 + row).to_string()).collect();
    assert!(shed(&sent, &settings(Variant::Predictive, 0.5)).wire.len() < 20_000);
}

#[test]
fn bad_rows_are_refused_and_the_stream_goes_on() {
    let (mut encoder, mut wire) = (Encoder::new(Schema::of(["a"]), &settings(Variant::Ema, 9.0)).unwrap(), Vec::new());
    encoder.push(&Row::of(&[1.0]), &mut wire).unwrap();
    let error = encoder.push(&Row::of(&[f64::INFINITY]), &mut wire).unwrap_err();
    assert_eq!(error.to_string(), "row 1: `a` is inf, but values must lie within ±1e100");
    assert!(encoder.push(&Row::of(&[1.0, 2.0]), &mut wire).is_err());
    encoder.push(&Row::of(&[2.0]), &mut wire).unwrap();
    encoder.finish(&mut wire).unwrap();
    assert_eq!(Recording::decode(&wire, 9).unwrap().values, [1.0, 2.0]);
}

#[test]
fn rows_that_are_not_in_the_order_of_time_are_refused_but_stragglers_are_not() {
    let settings = Settings::new(Capacity::parse("1kB/s", None).unwrap());
    let mut sent = Recording::generate(1000, 1, 2, 1);
    sent.times_ms[700] = 0.0;
    shed(&sent, &settings);
    sent.times_ms.rotate_left(500);
    let error = sent.encode(Encoder::new(sent.schema.clone(), &settings).unwrap()).unwrap_err();
    assert!(error.to_string().contains("sort the rows by time"), "{error}");
}

#[test]
fn capacities_are_read_as_people_write_them() {
    for text in ["25%", " 25 % ", "0.25"] {
        assert_eq!(Capacity::parse(text, None).unwrap(), Capacity::share(0.25));
    }
    let rates = [
        ("10kB/s", 1e4),
        ("10 KB/s", 1e4),
        ("9600bps", 1200.0),
        ("8 Mbit/s", 1e6),
        ("1KiB/s", 1024.0),
        ("3.6kB/h", 1.0),
    ];
    for (text, bytes_per_second) in rates {
        let expected = Capacity::Rate { bytes_per_second, window_ms: Some(90_000.0) };
        assert_eq!(Capacity::parse(text, Some("1.5min")).unwrap(), expected, "{text}");
    }
    for (capacity, window) in
        [("25", None), ("", None), ("10kB", None), ("nan", None), ("5%", Some("1s")), ("1B/s", Some("soon"))]
    {
        assert!(Capacity::parse(capacity, window).is_err(), "{capacity}");
    }
    for (capacity, window) in
        [("0%", None), ("-1kB/s", None), ("1e999%", None), ("5%", Some("0")), ("1B/s", Some("0s"))]
    {
        assert!(Encoder::new(Schema::of(["a"]), &Settings::new(Capacity::parse(capacity, window).unwrap())).is_err());
    }
}
