//! Measurements for calibration.

use breakeven_filter::{Algorithm, Design, Shape, Workload, measure};

#[test]
fn every_algorithm_is_measured_where_it_can_be_built() {
    let design = Design { profiles: vec![5, 300], attributes: vec![6], events: vec![1, 16], memory_budget: 1_000_000 };
    let measured = measure(&Workload::generated(Shape::ManyMatches, 1), &design).unwrap();
    assert_eq!(measured.len(), 2 * (3 + 2));
    assert!(measured.iter().all(|each| each.algorithm != Algorithm::Tree || each.profiles == 5));
    assert!(measured.iter().all(|each| each.build_ms > 0.0 && each.memory_bytes > 0));
    let largest: Vec<_> = measured.iter().filter(|each| (each.profiles, each.events) == (300, 16)).collect();
    assert!(largest[0].matches > 0 && largest[0].matches == largest[1].matches);
}

#[test]
fn own_data_is_not_stretched() {
    let set = Workload::generated(Shape::Equality, 1).profiles(20, 3);
    let design = Design { profiles: vec![50, 100], attributes: vec![9], events: vec![4], memory_budget: 1_000_000 };
    let measured = measure(&Workload::own(set.clone(), vec!["{}".to_owned()]), &design).unwrap();
    assert_eq!(measured.iter().map(|each| (each.profiles, each.attributes)).collect::<Vec<_>>(), [(20, 3); 3]);
    assert!(measure(&Workload::own(set, Vec::new()), &design).is_err());
}
