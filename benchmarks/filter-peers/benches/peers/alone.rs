//! What is measured without peers.

use breakeven_filter::{Algorithm, Design, Filter, Options, ProfileSet, Shape, Workload, measure};
use cpu_time::ThreadTime;

/// Each profile tests ten attributes in one way. The time includes writing their text.
pub fn build_million(way: &str) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut profile = |number: usize| {
        let predicate = |attribute| {
            let value = random.u32(..500_000);
            match way {
                "narrow" => format!("a{attribute} between {value} and {}", value + random.u32(..5_000)),
                "equal" => format!("a{attribute} = {}", value % 100),
                "mixed" if attribute == 0 => format!("a0 in ({}, {}, {})", value % 97, value % 89, value % 83),
                "mixed" if attribute < 4 => format!("a{attribute} = 'text {}'", value % 12),
                _ => format!("a{attribute} between {value} and {}", value + random.u32(..500_000)),
            }
        };
        (format!("P{number}"), (0..10).map(predicate).collect::<Vec<_>>().join(" and ").into())
    };
    let start = ThreadTime::now();
    let profiles = (0..1_000_000).map(&mut profile);
    let mut filter = Filter::with_profiles(&ProfileSet::default(), profiles, Options::default()).unwrap();
    let (seconds, held) = (start.elapsed().as_secs_f64(), filter.memory_bytes() / 1_000_000);
    println!("{} profiles in {seconds:.1} s, holding {held} MB, peak {} MB", filter.len(), crate::megabytes("VmHWM:"));

    let replacements: Vec<_> = (0..20_000).map(profile).collect();
    let start = ThreadTime::now();
    replacements.iter().for_each(|(name, profile)| filter.add(name, profile).unwrap());
    println!("replacing one of them: {:.0} µs", start.elapsed().as_secs_f64() * 1e6 / replacements.len() as f64);
}

pub fn compare_algorithms() {
    const EVENTS: usize = 100_000;
    for shape in [Shape::Equality, Shape::Ranges, Shape::ManyMatches] {
        let workload = Workload::generated(shape, 1);
        let (profiles, attributes) = (vec![4, 30, 1_000, 100_000], vec![1, 2, 10]);
        let design = Design { profiles, attributes, events: vec![EVENTS], memory_budget: 64_000_000 };
        let measured = measure(&workload, &design).unwrap();
        for size in
            measured.chunk_by(|left, right| (left.profiles, left.attributes) == (right.profiles, right.attributes))
        {
            let (profiles, attributes) = (size[0].profiles, size[0].attributes);
            let picked = Filter::new(&workload.profiles(profiles, attributes), Options::default()).unwrap().algorithm();
            print!("{:<11} {profiles:>6} × {attributes:<2} auto: {picked:<5}", format!("{shape:?}"));
            for algorithm in Algorithm::ALL {
                match size.iter().find(|each| each.algorithm == algorithm) {
                    Some(each) => {
                        let (nanoseconds, megabytes) =
                            (each.match_ms * 1e6 / EVENTS as f64, each.memory_bytes as f64 / 1e6);
                        print!(" | {algorithm} {:6.1} ms {nanoseconds:7.0} ns {megabytes:4.1} MB", each.build_ms);
                    }
                    None => print!(" | {algorithm} {:<28}", "refused"),
                }
            }
            println!();
        }
    }
}
