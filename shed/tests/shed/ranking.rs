use std::ops::Range;

use breakeven_shed::{Capacity, Recording, Settings, Variant};

use crate::support::*;

const RANKED: [Variant; 2] = [Variant::Sma, Variant::Ema];

/// The share of those rows in which the attribute arrived.
fn arrived(sent: &Recording, received: &Recording, attribute: usize, rows: impl Iterator<Item = usize> + Clone) -> f64 {
    let (sent, received) = (column(sent, attribute), column(received, attribute));
    rows.clone().filter(|&row| sent[row] == received[row]).count() as f64 / rows.count() as f64
}

fn wave(row: usize) -> f64 {
    (row as f64 / 20.0).sin()
}

#[test]
fn a_shower_in_the_desert_does_not_displace_the_temperature_whatever_its_unit() {
    let mut random = fastrand::Rng::with_seed(1);
    let sent = stream(6000, |row| [if row % 500 == 100 { 1e6 } else { random.f64() }, 30.0 + wave(row)]);
    for variant in RANKED {
        let received = shed(&sent, &settings(variant, 0.58)).received;
        assert!(arrived(&sent, &received, 1, 1000..6000) > 0.99, "{variant}");
        assert!(arrived(&sent, &received, 0, 1000..6000) < 0.2, "{variant}");
    }
}

#[test]
fn of_two_equally_important_attributes_the_narrower_is_kept() {
    let sent = stream(5000, |row| [wave(row), (1000.0 * wave(row)).round()]);
    for variant in RANKED {
        let received = shed(&sent, &settings(variant, 0.2)).received;
        assert!(arrived(&sent, &received, 1, 1000..5000) > 0.99 && arrived(&sent, &received, 0, 1000..5000) < 0.3);
    }
}

#[test]
fn the_scheme_follows_a_change_after_a_long_calm() {
    let sent =
        stream(
            16_000,
            |row| if row < 10_000 { [wave(row), 1e-3 * wave(row) + 0.1] } else { [1e-3 * wave(row), wave(row)] },
        );
    let with_range = Recording { values: [&[1.0, 1.0], &sent.values[2..]].concat(), ..sent };
    for variant in RANKED {
        let received = shed(&with_range, &settings(variant, 0.58)).received;
        assert!(arrived(&with_range, &received, 0, 2000..10_000) > 0.99, "{variant}");
        assert!(arrived(&with_range, &received, 1, 11_200..16_000) > 0.99, "{variant}");
    }
}

#[test]
fn the_central_shedder_takes_from_the_calm_stream_when_the_lively_one_speeds_up() {
    let is_lively = |row: usize| if row < 4000 { row.is_multiple_of(2) } else { !row.is_multiple_of(4) };
    let mut sent = stream(12_000, |row| [if is_lively(row) { wave(row) } else { 0.01 * wave(row) }]);
    sent.schema.stream_column = Some("sensor".into());
    sent.streams = (0..12_000).map(|row| if is_lively(row) { "lively" } else { "calm" }.into()).collect();
    sent.times_ms = (0..12_000).map(|row| if row < 4000 { 10 * row } else { 20_000 + 5 * row } as f64).collect();
    for variant in RANKED {
        let settings = Settings { variant, ..Settings::new(Capacity::parse("1.4kB/s", Some("4s")).unwrap()) };
        let received = shed(&sent, &settings).received;
        let share = |lively: bool, rows: Range<usize>| {
            arrived(&sent, &received, 0, rows.filter(move |&row| is_lively(row) == lively))
        };
        assert!(share(true, 0..4000) > 0.99 && share(false, 0..4000) > 0.99, "{variant}");
        assert!(share(true, 5000..12_000) > 0.95 && share(false, 5000..12_000) < 0.5, "{variant}");
    }
}

#[test]
fn dropping_tuples_keeps_whole_rows_of_every_stream() {
    let mut sent = stream(6000, |row| [wave(row + 1), wave(row + 7)]);
    sent.schema.stream_column = Some("sensor".into());
    sent.streams = (0..6000).map(|row| (row % 4).to_string()).collect();
    let received = shed(&sent, &settings(Variant::Tuples, 0.27)).received;
    for (sent, received) in sent.rows().zip(received.rows()) {
        assert_eq!(sent.values[0] == received.values[0], sent.values[1] == received.values[1]);
    }
    for stream in 0..4 {
        assert!((arrived(&sent, &received, 0, (stream..6000).step_by(4)) - 0.25).abs() < 0.02);
    }
}
