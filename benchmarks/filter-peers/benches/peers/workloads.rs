//! The profiles and events, and how each contender spells them.

use fastrand::Rng;

/// Five integers, then five texts. Every event has all ten.
pub const ATTRIBUTES: [&str; 10] =
    ["amount", "age", "score", "weight", "level", "account", "country", "device", "product", "channel"];
pub const INTEGERS: usize = 5;
pub const WORKLOADS: [&str; 5] = ["equality-1", "equality-3", "equality-10", "ranges", "many-matches"];
const EVENTS: usize = 5000;
const RANGE_DOMAIN: i64 = 100_000;

#[derive(Clone, Copy)]
pub enum Test {
    Equal(i64),
    Between(i64, i64),
}

pub type Profile = Vec<(usize, Test)>;

pub enum Cell {
    Integer(i64),
    Text(String),
}

pub struct Workload {
    pub profiles: Vec<Profile>,
    pub events: Vec<Vec<Cell>>,
}

impl Workload {
    pub fn new(name: &str, profiles: usize, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let domain = |attribute: usize| match name {
            "equality-1" if attribute == INTEGERS => profiles as i64,
            "ranges" if attribute < INTEGERS => RANGE_DOMAIN,
            "many-matches" if attribute >= INTEGERS => 4,
            _ => 100,
        };
        let profiles: Vec<Profile> = (0..profiles).map(|_| profile(name, &domain, &mut random)).collect();
        let event = |number: usize| {
            let mut values: Vec<i64> =
                (0..ATTRIBUTES.len()).map(|attribute| random.i64(0..domain(attribute))).collect();
            // Random values would almost never meet an equality, so every other event copies a profile's.
            for &(attribute, test) in random.choice(&profiles).unwrap().iter().filter(|_| number.is_multiple_of(2)) {
                if let Test::Equal(value) = test {
                    values[attribute] = value;
                }
            }
            values.into_iter().enumerate().map(|(attribute, value)| cell(attribute, value)).collect()
        };
        Self { events: (0..EVENTS).map(event).collect(), profiles }
    }
}

fn profile(workload: &str, domain: &dyn Fn(usize) -> i64, random: &mut Rng) -> Profile {
    let attributes = match workload {
        "equality-1" => vec![INTEGERS],
        "equality-3" => random.choose_multiple(0..ATTRIBUTES.len(), 3),
        "equality-10" => (0..ATTRIBUTES.len()).collect(),
        "ranges" => random.choose_multiple(0..INTEGERS, 3),
        _ => vec![random.usize(..INTEGERS), random.usize(INTEGERS..ATTRIBUTES.len())],
    };
    let test = |attribute: usize| {
        let size = domain(attribute);
        let width = match workload {
            "ranges" => random.i64(size / 50..size / 5),
            "many-matches" if attribute < INTEGERS => random.i64(size / 5..3 * size / 5),
            _ => return (attribute, Test::Equal(random.i64(0..size))),
        };
        let low = random.i64(0..size - width);
        (attribute, Test::Between(low, low + width))
    };
    attributes.into_iter().map(test).collect()
}

fn cell(attribute: usize, value: i64) -> Cell {
    if attribute < INTEGERS { Cell::Integer(value) } else { Cell::Text(format!("{}{value}", ATTRIBUTES[attribute])) }
}

impl Cell {
    fn json(&self) -> String {
        match self {
            Self::Integer(integer) => integer.to_string(),
            Self::Text(text) => format!("\"{text}\""),
        }
    }
}

pub fn json(event: &[Cell]) -> String {
    let members: Vec<String> =
        ATTRIBUTES.iter().zip(event).map(|(name, cell)| format!("\"{name}\":{}", cell.json())).collect();
    format!("{{{}}}", members.join(","))
}

/// Both Breakeven and a-tree read this.
pub fn expression(profile: &Profile) -> String {
    let predicate = |&(attribute, test): &(usize, Test)| {
        let name = ATTRIBUTES[attribute];
        match test {
            Test::Equal(value) => format!("{name} = {}", cell(attribute, value).json()),
            Test::Between(low, high) => format!("{name} >= {low} and {name} <= {high}"),
        }
    };
    profile.iter().map(predicate).collect::<Vec<_>>().join(" and ")
}

pub fn quamina_pattern(profile: &Profile) -> String {
    let member = |&(attribute, test): &(usize, Test)| {
        let name = ATTRIBUTES[attribute];
        match test {
            Test::Equal(value) => format!(r#""{name}":[{}]"#, cell(attribute, value).json()),
            Test::Between(low, high) => format!(r#""{name}":[{{"numeric":[">=",{low},"<=",{high}]}}]"#),
        }
    };
    format!("{{{}}}", profile.iter().map(member).collect::<Vec<_>>().join(","))
}
