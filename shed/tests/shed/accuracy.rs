use breakeven_shed::{Recording, Settings, Variant};

use crate::{support::*, weather};

#[test]
fn on_the_weather_stream_the_default_leaves_a_fifth_of_the_deadbands_error_or_less() {
    let Some(weather) = weather::read() else { return };
    for (share, deadband) in [(0.03, 0.860), (0.1, 0.246), (0.25, 0.080)] {
        let outcome = shed(&weather, &settings(Variant::default(), share));
        assert!(outcome.wire.len() as f64 <= share * weather.values.len() as f64 * 8.0);
        assert!(naive_error(&weather, &outcome.received) <= deadband / 5.0);
    }
}

#[test]
fn the_report_gives_the_receivers_error_and_the_default_has_the_least() {
    let sent = Recording::generate(6000, 3, 6, 7);
    for share in [0.02, 0.08, 0.25] {
        let errors = Variant::ALL.map(|variant| {
            let outcome = shed(&sent, &settings(variant, share));
            assert!((outcome.report.error - naive_error(&sent, &outcome.received)).abs() < 1e-9);
            outcome.report.error
        });
        assert!(errors[1..].iter().all(|other| errors[0] < other / 2.0), "{share}: {errors:?}");
    }
}

#[test]
fn a_wide_channel_loses_nothing() {
    for seed in 0..40 {
        let sent = awkward(seed);
        for variant in Variant::ALL {
            let outcome = shed(&sent, &settings(variant, 2.0));
            assert!(is_same(&outcome.received.values, &sent.values), "seed {seed}, {variant}: {:?}", outcome.report);
        }
    }
}

#[test]
fn short_decimals_arrive_exactly_long_before_they_would_fit_as_they_are() {
    let sent = Recording::generate(5000, 4, 8, 3);
    assert!(is_same(&shed(&sent, &settings(Variant::Predictive, 0.25)).received.values, &sent.values));
}

#[test]
fn the_error_does_not_depend_on_the_unit() {
    let errors = [1.0, 1e-9, 1e-40, 1e7, 1e30].map(|unit| {
        let mut random = fastrand::Rng::with_seed(1);
        let sent = stream(8000, |row| [((row as f64 / 40.0).sin() + 0.2 * random.f64()) * unit, random.f64()]);
        shed(&sent, &settings(Variant::Predictive, 0.08)).report.error
    });
    assert!(errors.iter().all(|error| (error / errors[0] - 1.0).abs() < 0.25), "{errors:?}");
}

#[test]
fn later_rows_do_not_change_earlier_ones() {
    let sent = Recording::generate(4000, 3, 4, 11);
    let mut altered = sent.clone();
    let kept = 2345 * 4;
    altered.values[kept..].iter_mut().for_each(|value| *value = *value * 3.0 + 50.0);
    for variant in Variant::ALL {
        let [a, b] = [&sent, &altered].map(|sent| shed(sent, &settings(variant, 0.06)).received.values);
        assert!(is_same(&a[..kept], &b[..kept]), "{variant}");
    }
}

#[test]
fn a_heavier_attribute_arrives_more_exactly() {
    let sent = Recording::generate(6000, 2, 3, 5);
    for variant in [Variant::Predictive, Variant::Sma, Variant::Ema] {
        let errors = ["a0", "a2"].map(|name| {
            let settings = Settings {
                weights: vec![(name.into(), 100.0)],
                ..settings(variant, if variant == Variant::Predictive { 0.06 } else { 0.18 })
            };
            shed(&sent, &settings).report.attributes[2].error
        });
        assert!(errors[1] < errors[0] / 3.0, "{variant}: {errors:?}");
    }
}

#[test]
fn one_wild_reading_does_not_blur_the_rest() {
    let wave = |row: usize| (row as f64 / 30.0).sin();
    let sent = stream(6000, |row| [if row == 1500 { 1e30 } else { wave(row) }, wave(3 * row)]);
    let received = column(&shed(&sent, &settings(Variant::Predictive, 0.1)).received, 0);
    assert!((1501..6000).all(|row| (received[row] - wave(row)).abs() < 0.05));
}

#[test]
fn a_smooth_stream_is_followed_from_its_first_rows() {
    let sent = stream(6000, |row| [17.0, 31.0].map(|period| (1000.0 * (row as f64 / period).cos()).round() / 100.0));
    let report = shed(&sent, &settings(Variant::Predictive, 0.03)).report;
    assert!(
        report.error < 0.05 && report.attributes.iter().all(|attribute| attribute.largest_error < 6.0),
        "{report:?}"
    );
}

#[test]
fn what_was_never_negative_is_not_rebuilt_as_negative() {
    let mut random = fastrand::Rng::with_seed(2);
    let sent = stream(5000, |_| [(random.f64() - 0.7).max(0.0)]);
    assert!(shed(&sent, &settings(Variant::Predictive, 0.03)).received.values.iter().all(|value| *value >= 0.0));
}

#[test]
fn the_channel_goes_to_the_stream_that_needs_it() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut sent = stream(8000, |row| [if row % 2 == 0 { random.f64() } else { 0.5 }]);
    sent.schema.stream_column = Some("sensor".into());
    sent.streams = (0..8000).map(|row| ["busy", "still"][row % 2].into()).collect();
    let streams = shed(&sent, &settings(Variant::Predictive, 0.05)).report.streams;
    assert!(streams[0].bytes > 10 * streams[1].bytes, "{streams:?}");
}
