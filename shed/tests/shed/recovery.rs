use breakeven_shed::{Encoder, Recording, Recovery, RecoveryMethod};

use crate::support::*;

fn recover(sent: &Recording, recovery: &Recovery) -> (usize, Recording) {
    let (synopsis, _) = sent.encode(Encoder::synopsis(sent.schema.clone(), recovery).unwrap()).unwrap();
    (synopsis.len(), Recording::decode(&synopsis, usize::MAX).unwrap())
}

#[test]
fn the_matrix_keeps_values_and_the_euclidean_method_rows() {
    let sent = stream(4, |row| [[10.0, 20.0], [10.75, 20.75], [11.25, 20.5], [11.5, 22.0]][row]);
    let recovered = |method| recover(&sent, &Recovery { method, threshold: 1.0, thresholds: Vec::new() }).1.values;
    assert_eq!(recovered(RecoveryMethod::Matrix), [10.0, 20.0, 10.0, 20.0, 11.25, 20.0, 11.25, 22.0]);
    assert_eq!(recovered(RecoveryMethod::Euclidean), [10.0, 20.0, 10.75, 20.75, 10.75, 20.75, 11.5, 22.0]);
}

#[test]
fn every_value_is_recovered_within_its_threshold() {
    let sent = Recording::generate(5000, 3, 3, 8);
    for method in [RecoveryMethod::Matrix, RecoveryMethod::Euclidean] {
        let thresholds = [4.0, 40.0, 0.4];
        let named = vec![("a1".into(), thresholds[1]), ("a2".into(), thresholds[2])];
        let (bytes, recovered) = recover(&sent, &Recovery { method, threshold: thresholds[0], thresholds: named });
        assert!(bytes < sent.values.len(), "{bytes}");
        for (sent, recovered) in sent.rows().zip(recovered.rows()) {
            assert!((0..3).all(|at| sent.values[at].is_nan() == recovered.values[at].is_nan()));
            let errors = (0..3).map(|at| ((sent.values[at] - recovered.values[at]) / thresholds[at]).powi(2));
            let errors = errors.filter(|error| !error.is_nan());
            assert!(if method == RecoveryMethod::Matrix { errors.fold(0.0, f64::max) } else { errors.sum() } <= 1.0);
        }
    }
}

#[test]
fn a_threshold_of_zero_recovers_everything() {
    for sent in (0..20).map(awkward) {
        for method in [RecoveryMethod::Matrix, RecoveryMethod::Euclidean] {
            assert!(is_same(&recover(&sent, &Recovery { method, ..Recovery::default() }).1.values, &sent.values));
        }
    }
}
