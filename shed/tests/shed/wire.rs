use breakeven_shed::{Capacity, Recording, Settings, Variant};

use crate::support::*;

fn small_wire(variant: Variant) -> Vec<u8> {
    let mut sent = Recording::generate(300, 3, 3, 1);
    sent.schema.keys = vec!["id".into()];
    sent.keys = (0..300).map(|row| row.to_string()).collect();
    shed(&sent, &Settings { variant, ..Settings::new(Capacity::Share { share: 0.08, window_rows: Some(100) }) }).wire
}

#[test]
fn any_cut_change_or_addition_is_noticed() {
    let wire = small_wire(Variant::Predictive);
    for at in 0..wire.len() {
        assert!(Recording::decode(&wire[..at], usize::MAX).is_err(), "cut at {at}");
        let mut changed = wire.clone();
        changed[at] ^= 1 << (at % 8);
        assert!(Recording::decode(&changed, usize::MAX).is_err(), "changed at {at}");
    }
    assert!(Recording::decode(&[wire.as_slice(), &[0]].concat(), usize::MAX).is_err());
}

/// The predictions are part of the format, so any change to them must come with a new version.
#[test]
fn a_wire_of_version_1_keeps_its_meaning() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shed");
    let recording = Recording::decode(&std::fs::read(folder.join("version-1.wire")).unwrap(), usize::MAX).unwrap();
    let expected: Vec<_> = csv::Reader::from_path(folder.join("version-1.csv")).unwrap().into_records().collect();
    assert_eq!(recording.len(), expected.len());
    for (row, expected) in recording.rows().zip(expected.into_iter().map(Result::unwrap)) {
        let values: Vec<f64> = expected.iter().skip(2).map(|cell| cell.parse().unwrap_or(f64::NAN)).collect();
        assert!(row.stream == &expected[0] && row.keys[0] == expected[1] && is_same(row.values, &values), "{row:?}");
    }
}

#[test]
fn another_version_is_named() {
    let mut wire = small_wire(Variant::Tuples);
    wire[4] = 2;
    let message = Recording::decode(&wire, 1).unwrap_err().to_string();
    assert_eq!(message, "not a readable wire file: it has version 2, and this program reads version 1");
}

#[test]
fn any_payload_under_a_right_checksum_gives_finite_values_or_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut decoded = 0;
    for _ in 0..4000 {
        let (flags, keys) = (random.u8(..4), random.u8(..4) / 3);
        let mut wire = [b"BESH\x01".as_slice(), &[flags, keys, 3]].concat();
        (0..flags / 2 + keys + 3).for_each(|column| wire.extend([1, b'a' + column]));
        let length = random.u8(..128);
        wire.extend([0xf4, 0x03, length]);
        let style = random.u8(..3);
        wire.extend((0..length).map(|_| if style == 0 && random.bool() { 0xff } else { random.u8(..) }));
        wire.extend(crc32fast::hash(&wire).to_le_bytes());
        wire.push(0);
        if let Ok(recording) = Recording::decode(&wire, usize::MAX) {
            assert!(recording.len() == 500 && !recording.values.iter().any(|value| value.is_infinite()));
            decoded += 1;
        }
    }
    assert!(decoded > 1000, "{decoded}");
}
