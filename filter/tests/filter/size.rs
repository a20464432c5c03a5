//! How memory grows, and what `auto` picks.

use breakeven_engine::Code;
use breakeven_filter::{Algorithm, Filter, Options, Shape, Workload};

use crate::{names, options};

fn ranges(profiles: usize, attributes: usize, options: Options) -> Result<Filter, breakeven_engine::Error> {
    Filter::new(&Workload::generated(Shape::Ranges, 1).profiles(profiles, attributes), options)
}

#[test]
fn an_index_grows_linearly() {
    let [small, large] =
        [2_000, 20_000].map(|count| ranges(count, 10, options(Algorithm::Index)).unwrap().memory_bytes());
    assert!(large < 11 * small && large < 20_000 * 450, "{small} and {large}");
}

#[test]
fn a_tree_is_refused_past_its_budget() {
    let options = Options { memory_budget: 200_000, ..options(Algorithm::Tree) };
    assert_eq!(ranges(100, 10, options).unwrap_err().code, Code::TooLarge);

    let set = Workload::generated(Shape::Ranges, 1).profiles(100, 10);
    let mut filter = ranges(0, 10, options).unwrap();
    filter.add("first", &"z = 1".into()).unwrap();
    let (refused, _) = set.profiles.iter().find(|(name, profile)| filter.add(name, profile).is_err()).unwrap();
    assert!(!filter.contains(refused) && filter.contains("P0"));
    assert_eq!(names(&filter, r#"{"z": 1}"#), ["first"]);
}

#[test]
fn equal_subtrees_are_shared() {
    // Unshared, this tree would have 2^40 leaves.
    let predicates: Vec<String> = (0..40).map(|attribute| format!("a{attribute} in (1, 3)")).collect();
    let filter =
        Filter::parse(format!("profiles:\n  P: {}", predicates.join(" and ")), options(Algorithm::Tree)).unwrap();
    assert!(filter.memory_bytes() < 10_000);
}

#[test]
fn auto_picks_each_algorithm_somewhere() {
    let picked = [(2, 5), (2000, 1), (2000, 3), (2000, 10)]
        .map(|(profiles, attributes)| ranges(profiles, attributes, Options::default()).unwrap().algorithm());
    assert_eq!(picked, [Algorithm::Scan, Algorithm::Tree, Algorithm::Index, Algorithm::Index]);
}

#[test]
fn removed_profiles_free_their_memory() {
    let mut filter = Filter::default();
    for number in 0..20_000 {
        filter.add(&format!("P{number}"), &format!("user = 'someone called {number}'").into()).unwrap();
        filter.remove(&format!("P{}", number - 50));
    }
    assert!(filter.memory_bytes() < 50_000, "{}", filter.memory_bytes());
    assert_eq!(names(&filter, r#"{"user": "someone called 19950"}"#), ["P19950"]);
}
