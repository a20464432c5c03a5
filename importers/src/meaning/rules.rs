//! The rule files: the built-in ones, and a user's on top of them.

use std::sync::LazyLock;

use breakeven_engine::Error;
use serde::Deserialize;

use crate::Engine;

const MAX_RULES: usize = 10_000;
const MAX_OPERATORS_PER_RULE: usize = 32;

/// A neutral operator, written `kind` or `kind/variant`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Target {
    pub kind: String,
    pub variant: Option<String>,
}

impl Target {
    pub fn plain(kind: &str) -> Self {
        Self { kind: kind.into(), variant: None }
    }

    pub fn invoke(variant: String) -> Self {
        Self { kind: "invoke".into(), variant: Some(variant) }
    }

    /// Whether it takes several inputs.
    pub fn combines(&self) -> bool {
        matches!(self.kind.as_str(), "join" | "setoperation")
    }

    /// Whether it exchanges rows with the world outside the process.
    pub fn is_endpoint(&self) -> bool {
        matches!(self.kind.as_str(), "invoke" | "receive" | "reply")
    }
}

fn neutral_kinds() -> impl Iterator<Item = &'static str> {
    breakeven_engine::Kind::ALL.iter().map(|kind| kind.as_str()).chain(["transfer", "startup"])
}

impl TryFrom<String> for Target {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (kind, variant) =
            text.split_once('/').map_or((text.as_str(), None), |(kind, variant)| (kind, Some(variant)));
        if !neutral_kinds().any(|known| known == kind) {
            return Err(Error::unknown("kind", kind, neutral_kinds().collect::<Vec<_>>()).message);
        }
        if variant == Some("") {
            return Err(format!("`{text}` has no variant after its slash"));
        }
        Ok(Self { kind: kind.into(), variant: variant.map(Into::into) })
    }
}

/// A field that holds one text or a list of them.
fn one_or_many<'de, D: serde::Deserializer<'de>, T: TryFrom<String, Error: std::fmt::Display>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a name or a list of names")]
    enum Texts {
        One(String),
        Many(Vec<String>),
    }
    let texts = match Texts::deserialize(deserializer)? {
        Texts::One(text) => vec![text],
        Texts::Many(texts) => texts,
    };
    texts.into_iter().map(|text| T::try_from(text).map_err(serde::de::Error::custom)).collect()
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    #[serde(deserialize_with = "one_or_many")]
    operator: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    absorbs: Vec<String>,
    /// Empty: the time goes to the operator's input.
    #[serde(deserialize_with = "one_or_many")]
    pub into: Vec<Target>,
    pub if_filtered: Option<Target>,
}

impl Rule {
    pub fn absorbs(&self, name: &str) -> bool {
        self.absorbs.iter().any(|pattern| fits(pattern, name))
    }
}

/// Whether `name` fits `pattern`, in which `*` stands for any text. Letter case does not matter.
fn fits(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.as_bytes(), name.trim().as_bytes());
    let (mut in_pattern, mut in_name, mut last_star) = (0, 0, None);
    while in_name < name.len() {
        match (pattern.get(in_pattern), last_star) {
            (Some(b'*'), _) => {
                in_pattern += 1;
                last_star = Some((in_pattern, in_name));
            }
            (Some(byte), _) if byte.eq_ignore_ascii_case(&name[in_name]) => {
                (in_pattern, in_name) = (in_pattern + 1, in_name + 1)
            }
            (_, Some((after_star, taken))) => {
                (in_pattern, in_name) = (after_star, taken + 1);
                last_star = Some((in_pattern, in_name));
            }
            (_, None) => return false,
        }
    }
    pattern[in_pattern..].iter().all(|&byte| byte == b'*')
}

/// The span attributes that hold each column. The first one that a span has counts.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Attributes {
    #[serde(deserialize_with = "one_or_many")]
    pub system: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub host: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub rows_in: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub rows_in2: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub rows_out: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub bytes_in: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub bytes_in2: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub bytes_out: Vec<String>,
}

/// A user's rules, which come before the built-in ones. The default has only the built-in ones.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    rules: Vec<Rule>,
    attributes: Attributes,
}

fn built_in(engine: Engine) -> &'static Rules {
    static PARSED: LazyLock<[Rules; 4]> = LazyLock::new(|| {
        Engine::ALL.map(|engine| Rules::parse(Rules::built_in_text(engine)).expect("the built-in rules are valid"))
    });
    &PARSED[engine as usize]
}

/// A 1:1 rule for each neutral kind, so that those names mean themselves.
static NEUTRAL: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rule = |kind: &str| Rule {
        operator: vec![kind.into()],
        absorbs: vec![],
        into: vec![Target::plain(kind)],
        if_filtered: None,
    };
    neutral_kinds().map(rule).collect()
});

impl Rules {
    /// Reads a rule file, in YAML or JSON.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let parsed: Self = breakeven_engine::document::parse(text)?;
        if parsed.rules.len() > MAX_RULES {
            return Err(Error::too_large(format!("a file may hold {MAX_RULES} rules")).at("rules"));
        }
        if let Some(position) = parsed.rules.iter().position(|rule| rule.into.len() > MAX_OPERATORS_PER_RULE) {
            let message = format!("a rule may make {MAX_OPERATORS_PER_RULE} operators");
            return Err(Error::too_large(message).at(format!("rules[{position}].into")));
        }
        Ok(parsed)
    }

    /// The rule file that is built in for an engine.
    pub fn built_in_text(engine: Engine) -> &'static str {
        match engine {
            Engine::Postgres => include_str!("../../rules/postgres.yaml"),
            Engine::Duckdb => include_str!("../../rules/duckdb.yaml"),
            Engine::Spark => include_str!("../../rules/spark.yaml"),
            Engine::Otlp => include_str!("../../rules/otlp.yaml"),
        }
    }

    /// The user's attributes, then the built-in ones.
    pub(crate) fn attributes(&self) -> [&Attributes; 2] {
        [&self.attributes, &built_in(Engine::Otlp).attributes]
    }

    /// The first rule for a name. An engine's `FILTER` is a selection, while a plain `filter` is the neutral kind.
    pub(super) fn find(&self, name: &str, engine: Option<Engine>) -> Option<&Rule> {
        fn first<'a>(rules: &'a [Rule], name: &str) -> Option<&'a Rule> {
            rules.iter().find(|rule| rule.operator.iter().any(|pattern| fits(pattern, name)))
        }
        first(&self.rules, name)
            .or_else(|| NEUTRAL.iter().find(|rule| rule.operator[0] == name))
            .or_else(|| first(&built_in(engine?).rules, name))
            .or_else(|| first(&NEUTRAL, name))
            .or_else(|| {
                Engine::ALL.iter().filter(|_| engine.is_none()).find_map(|&each| first(&built_in(each).rules, name))
            })
    }
}
