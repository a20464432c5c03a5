//! Every algorithm against a plain evaluation, while profiles are added, removed and added again.

use std::sync::RwLock;

use breakeven_filter::{Algorithm, Filter, Intersection, Options, Order, ProfileSet};
use fastrand::Rng;
use indexmap::IndexMap;

use crate::{names, options};

/// The values of an attribute are 0, 1, 2, …, each kind writing them in its own, rising way.
fn write(attribute: usize, value: i64, quote: char) -> String {
    match attribute % 6 {
        0 => (value - 3).to_string(),
        1 => format!("{}.{:02}0", value / 100, value % 100),
        2 => format!("{quote}{value:04}{quote}"),
        3 => ((1_i64 << 53) - 2 + value).to_string(),
        4 => (i128::from(i64::MIN) - 500 + 199 * i128::from(value)).to_string(),
        _ => format!("{quote}région {value:04}{quote}"),
    }
}

#[derive(Clone)]
struct Predicate {
    attribute: usize,
    operator: &'static str,
    values: Vec<i64>,
}

impl Predicate {
    fn holds(&self, value: i64) -> bool {
        match self.operator {
            "<" => value < self.values[0],
            "<=" => value <= self.values[0],
            ">" => value > self.values[0],
            ">=" => value >= self.values[0],
            "between" => (self.values[0]..=self.values[1]).contains(&value),
            "=" | "in" => self.values.contains(&value),
            _ => !self.values.contains(&value),
        }
    }

    fn text(&self) -> String {
        let values: Vec<String> = self.values.iter().map(|&value| write(self.attribute, value, '\'')).collect();
        let operand =
            if self.operator.ends_with("in") { format!("({})", values.join(", ")) } else { values.join(" and ") };
        format!("x{} {} {operand}", self.attribute, self.operator)
    }
}

struct World {
    random: Rng,
    attributes: usize,
    domain: i64,
    predicates: usize,
    operators: &'static [&'static str],
    profiles: IndexMap<String, Vec<Predicate>>,
}

const ALL: &[&str] = &["<", "<=", ">", ">=", "between", "=", "in", "!=", "not in"];
const POINTS: &[&str] = &["=", "=", "=", "in", ">="];
const NARROW: &[&str] = &["between", "between", "between", "between", "between", "between", "!=", "<"];
const RANGES: &[&str] = &["<", ">=", "between", "!="];

impl World {
    fn new(seed: u64, attributes: usize, predicates: usize) -> Self {
        let mut random = Rng::with_seed(seed);
        let (domain, operators) = ([3, 12, 40, 3000][seed as usize % 4], [ALL, POINTS, RANGES][seed as usize % 3]);
        Self { random: random.fork(), attributes, domain, predicates, operators, profiles: IndexMap::new() }
    }

    /// Makes a profile of that name, and returns its text.
    fn add(&mut self, name: &str) -> String {
        let random = &mut self.random;
        let predicates: Vec<Predicate> = (0..random.usize(1..=self.predicates))
            .map(|_| {
                let operator = *random.choice(self.operators).unwrap();
                let count =
                    if operator.ends_with("in") { random.usize(1..6) } else { 1 + usize::from(operator == "between") };
                let mut values: Vec<i64> = (0..count).map(|_| random.i64(0..self.domain)).collect();
                if operator == "between" && self.operators == NARROW {
                    values[1] = values[0] + random.i64(0..20);
                }
                Predicate { attribute: random.usize(..self.attributes), operator, values }
            })
            .collect();
        let text = predicates.iter().map(Predicate::text).collect::<Vec<_>>().join(" and ");
        self.profiles.shift_remove(name);
        self.profiles.insert(name.to_owned(), predicates);
        text
    }

    fn set(&mut self, count: usize) -> ProfileSet {
        let profiles =
            (0..count).map(|number| (format!("P{number}"), self.add(&format!("P{number}")).into())).collect();
        ProfileSet { profiles, ..ProfileSet::default() }
    }

    /// An event, often on or beside the bounds of some profile, and its matches.
    fn event(&mut self) -> (String, Vec<String>) {
        let random = &mut self.random;
        let mut values: Vec<Option<i64>> =
            (0..self.attributes).map(|_| (random.u8(..6) > 0).then(|| random.i64(0..=self.domain))).collect();
        for predicate in random.choice(self.profiles.values()).into_iter().flatten() {
            values[predicate.attribute] =
                Some((random.choice(&predicate.values).unwrap() + random.i64(-2..=2) / 2).max(0));
        }
        let member = |(attribute, value): (usize, &Option<i64>)| {
            Some(format!(r#""x{attribute}":{}"#, write(attribute, (*value)?, '"')))
        };
        let members: Vec<String> = values.iter().enumerate().filter_map(member).collect();
        let holds = |predicate: &Predicate| values[predicate.attribute].is_some_and(|value| predicate.holds(value));
        let matching = self.profiles.iter().filter(|(_, predicates)| predicates.iter().all(holds));
        (format!("{{{}}}", members.join(",")), matching.map(|(name, _)| name.clone()).collect())
    }

    fn check(&mut self, filters: &[Filter], events: usize) -> usize {
        let mut total = 0;
        for _ in 0..events {
            let (event, expected) = self.event();
            for filter in filters {
                assert_eq!(names(filter, &event), expected, "{} on {event}", filter.algorithm());
                assert_eq!(filter.len(), self.profiles.len());
            }
            total += expected.len();
        }
        total
    }

    fn churn(&mut self, filters: &mut [Filter], names: usize, steps: usize) -> usize {
        let mut total = 0;
        for step in 0..steps {
            let name = format!("P{}", self.random.usize(..names));
            // Phases of growing and of shrinking, so that segments merge and the table is compacted.
            if self.random.u8(..10) < if (step * 4 / steps).is_multiple_of(2) { 8 } else { 2 } {
                let profile = self.add(&name).into();
                filters.iter_mut().for_each(|filter| filter.add(&name, &profile).unwrap());
            } else {
                let was_present = self.profiles.shift_remove(&name).is_some();
                filters.iter_mut().for_each(|filter| assert_eq!(filter.remove(&name), was_present));
            }
            total += self.check(filters, 1);
        }
        total
    }
}

fn filters(set: &ProfileSet, algorithms: &[Algorithm], seed: u64) -> Vec<Filter> {
    let order = [Order::Survivors, Order::A1, Order::A2][seed as usize / 2 % 3];
    let intersection = [Intersection::Stepwise, Intersection::AtOnce][seed as usize / 4 % 2];
    algorithms.iter().map(|&each| Filter::new(set, Options { order, intersection, ..options(each) }).unwrap()).collect()
}

#[test]
fn all_algorithms_agree_while_profiles_come_and_go() {
    for seed in 0..24 {
        let mut world = World::new(seed, 1 + seed as usize / 4, 4);
        let all = [Algorithm::Scan, Algorithm::Tree, Algorithm::Index, Algorithm::Auto];
        let mut filters = filters(&world.set(seed as usize), &all, seed);
        assert!(world.churn(&mut filters, 30, 300) > 50);
    }
}

#[test]
fn a_large_index_agrees() {
    for seed in 0..12 {
        let mut world = World::new(seed, 6, 5);
        let mut filters = filters(&world.set(6000), &[Algorithm::Scan, Algorithm::Index], seed);
        assert!(world.check(&filters, 60) + world.churn(&mut filters, 6000, 100) > 100);
    }
}

#[test]
fn an_index_of_narrow_ranges_agrees() {
    for attributes in [1, 2] {
        let mut world = World { operators: NARROW, domain: 3000, ..World::new(0, attributes, 2 * attributes - 1) };
        let filters = filters(&world.set(12_000), &[Algorithm::Index], 0);
        assert!(world.check(&filters, 200) > 100);
    }
}

#[test]
fn an_index_of_many_rare_attributes_agrees() {
    for seed in 0..6 {
        let mut world = World::new(seed, 300, 3);
        let filters = filters(&world.set(3000), &[Algorithm::Index], seed);
        assert!(world.check(&filters, 60) > 30);
    }
}

#[test]
fn threads_match_while_another_adds_and_removes() {
    let mut world = World::new(6, 4, 3);
    let filter = RwLock::new(Filter::new(&world.set(500), Options::default()).unwrap());
    let events: Vec<_> = (0..100).map(|_| world.event()).collect();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                for (event, expected) in events.iter().cycle().take(5000) {
                    let filter = filter.read().unwrap();
                    let mut matcher = filter.matcher();
                    assert!(
                        matcher.match_json(event).unwrap().names().filter(|name| name.starts_with('P')).eq(expected)
                    );
                }
            });
        }
        for number in 0..1500 {
            filter.write().unwrap().add(&format!("new{number}"), &world.add("new").into()).unwrap();
            filter.write().unwrap().remove(&format!("new{}", number - 20));
        }
    });
}
