//! Parses a rule, and multiplies its condition out into conjunctions.

use super::MAX_EXPANDED_BYTES;
use super::conjunction::{Comparison, Conjunction, Constant, Operand, Operator, Path, Step};
use super::scanner::Scanner;
use crate::catalog::{ANY_CLASS, CLASS, ID};
use crate::{Error, ErrorKind, Result};

const MAX_BYTES: usize = 100_000;
const MAX_VARIABLES: usize = 6;
const MAX_STEPS: usize = 8;
const MAX_NESTING: usize = 50;
const MAX_COMPARISONS: usize = 100;
const MAX_CONJUNCTIONS: usize = 1000;

const OPERATORS: [(&str, Operator); 8] = [
    ("<=", Operator::LessOrEqual),
    (">=", Operator::GreaterOrEqual),
    ("!=", Operator::NotEqual),
    ("<>", Operator::NotEqual),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
];

/// An `or` of `and`s, as indices into the parser's comparisons.
type Alternatives = Vec<Vec<usize>>;

struct Parser<'a> {
    scanner: Scanner<'a>,
    variables: Vec<&'a str>,
    /// The first ones give each variable its class.
    comparisons: Vec<Comparison>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Conjunction>> {
    if text.len() > MAX_BYTES || text.contains('\0') {
        return Err(Error::new(
            ErrorKind::InvalidRule,
            format!("a rule has at most {MAX_BYTES} bytes, none of them zero"),
        ));
    }
    let mut parser = Parser { scanner: Scanner::new(text), variables: Vec::new(), comparisons: Vec::new() };
    parser.declarations()?;
    let mut registered = vec![parser.variable()?];
    while parser.scanner.symbol(",") {
        registered.push(parser.variable()?);
    }
    registered.sort_unstable();
    registered.dedup();
    let has_condition = parser.scanner.keyword("where");
    let alternatives = if has_condition { parser.any_of(0)? } else { vec![Vec::new()] };
    parser.scanner.symbol(";");
    if !parser.scanner.is_done() {
        return Err(parser.scanner.expected(if has_condition {
            "`and`, `or` or the end"
        } else {
            "`where` or the end"
        }));
    }
    let members = alternatives.iter().flat_map(|members| parser.with_classes(members));
    if members.map(Comparison::bytes).sum::<usize>() * registered.len() > MAX_EXPANDED_BYTES {
        return Err(parser.scanner.error(&format!("multiplied out, a rule has at most {MAX_EXPANDED_BYTES} bytes")));
    }
    let pairs = registered.iter().flat_map(|variable| alternatives.iter().map(move |members| (*variable, members)));
    Ok(pairs.map(|(variable, members)| parser.conjunction(variable, members)).collect())
}

impl Parser<'_> {
    fn declarations(&mut self) -> Result<()> {
        if !self.scanner.keyword("search") {
            return Err(self.scanner.expected("`search`"));
        }
        loop {
            let mut class = self.scanner.name("a class")?;
            if class == "http://www.w3.org/2000/01/rdf-schema#Resource" {
                class = ANY_CLASS.to_owned();
            }
            let start = self.scanner;
            let name = self
                .scanner
                .word()
                .filter(|name| name.starts_with(char::is_alphabetic) && !name.eq_ignore_ascii_case("register"));
            let name = name.ok_or_else(|| start.expected(&format!("a variable for `{class}`")))?;
            if self.variables.contains(&name) {
                return Err(start.error(&format!("the variable `{name}` is declared twice")));
            }
            if self.variables.len() == MAX_VARIABLES {
                return Err(start.error(&format!("a rule has at most {MAX_VARIABLES} variables")));
            }
            let left = Path { variable: self.variables.len(), steps: vec![Step::derived(CLASS)] };
            let right = Operand::Constant(Constant::id(&class));
            self.comparisons.push(Comparison { left, operator: Operator::Equal, right });
            self.variables.push(name);
            if self.scanner.keyword("register") {
                return Ok(());
            }
            if !self.scanner.symbol(",") {
                return Err(self.scanner.expected("`,` or `register`"));
            }
        }
    }

    fn variable(&mut self) -> Result<usize> {
        let start = self.scanner;
        let name = self.scanner.word().ok_or_else(|| start.expected("a variable"))?;
        self.variables.iter().position(|known| *known == name).ok_or_else(|| {
            let known = self.variables.join("`, `");
            start.error(&format!("`{name}` is not a variable (the rule declares `{known}`, and a text goes in quotes)"))
        })
    }

    fn any_of(&mut self, depth: usize) -> Result<Alternatives> {
        let mut alternatives = self.all_of(depth)?;
        while self.scanner.keyword("or") {
            alternatives.extend(self.all_of(depth)?);
            self.check_size(alternatives.len(), 0)?;
        }
        Ok(alternatives)
    }

    fn all_of(&mut self, depth: usize) -> Result<Alternatives> {
        let mut alternatives = self.term(depth)?;
        while self.scanner.keyword("and") {
            let others = self.term(depth)?;
            let longest = |alternatives: &Alternatives| alternatives.iter().map(Vec::len).max().unwrap_or(0);
            self.check_size(alternatives.len() * others.len(), longest(&alternatives) + longest(&others))?;
            let pairs =
                alternatives.iter().flat_map(|first| others.iter().map(move |second| [&first[..], second].concat()));
            alternatives = pairs.collect();
        }
        Ok(alternatives)
    }

    fn check_size(&self, conjunctions: usize, comparisons: usize) -> Result<()> {
        if conjunctions <= MAX_CONJUNCTIONS && comparisons <= MAX_COMPARISONS {
            return Ok(());
        }
        Err(self.scanner.error(&format!(
            "multiplied out, a condition has at most {MAX_CONJUNCTIONS} alternatives of {MAX_COMPARISONS} comparisons"
        )))
    }

    fn term(&mut self, depth: usize) -> Result<Alternatives> {
        if depth > MAX_NESTING {
            return Err(self.scanner.error(&format!("parentheses nest at most {MAX_NESTING} deep")));
        }
        if self.scanner.symbol("(") {
            let alternatives = self.any_of(depth + 1)?;
            return if self.scanner.symbol(")") { Ok(alternatives) } else { Err(self.scanner.expected("`)`")) };
        }
        let comparison = self.comparison()?;
        self.comparisons.push(comparison);
        Ok(vec![vec![self.comparisons.len() - 1]])
    }

    fn comparison(&mut self) -> Result<Comparison> {
        let start = self.scanner;
        let left = self.operand(Constant::literal)?;
        let operator = match OPERATORS.iter().find(|(symbol, _)| self.scanner.symbol(symbol)) {
            Some((_, operator)) => *operator,
            None if self.scanner.keyword("contains") => Operator::Contains,
            None => return Err(self.scanner.expected("=, !=, <, <=, >, >= or `contains`")),
        };
        let right = self.operand(if operator == Operator::Contains { Constant::id } else { Constant::literal })?;
        match (left, operator.mirrored(), right) {
            (Operand::Path(left), _, right) => Ok(Comparison { left, operator, right }),
            (right, Some(operator), Operand::Path(left)) => Ok(Comparison { left, operator, right }),
            _ => Err(start.error("expected a path, such as `p.name`, on the left of this comparison")),
        }
    }

    fn operand(&mut self, constant: fn(&str) -> Constant) -> Result<Operand> {
        if let Some(text) = self.scanner.quoted()?.or_else(|| self.scanner.number().map(str::to_owned)) {
            return Ok(Operand::Constant(constant(&text)));
        }
        if let Some(iri) = self.scanner.iri()? {
            return Ok(Operand::Constant(Constant::id(iri)));
        }
        if let Some(flag) = ["true", "false"].into_iter().find(|flag| self.scanner.keyword(flag)) {
            return Ok(Operand::Constant(constant(flag)));
        }
        if { self.scanner }.word().is_none() {
            return Err(self.scanner.expected("a path, a number or a text in straight quotes"));
        }
        let (variable, mut steps) = (self.variable()?, Vec::new());
        while self.scanner.symbol(".") {
            if steps.len() == MAX_STEPS {
                return Err(self.scanner.error(&format!("a path has at most {MAX_STEPS} properties")));
            }
            steps.push(Step::new(&self.scanner.name("a property")?));
        }
        if steps.is_empty() {
            steps.push(Step::derived(ID));
        }
        Ok(Operand::Path(Path { variable, steps }))
    }

    fn with_classes(&self, members: &[usize]) -> impl Iterator<Item = &Comparison> {
        (0..self.variables.len()).chain(members.iter().copied()).map(|index| &self.comparisons[index])
    }

    /// One alternative with the classes, renumbered so that the registered variable is 0, and sorted.
    fn conjunction(&self, registered: usize, members: &[usize]) -> Conjunction {
        let renumber = |path: &mut Path| {
            path.variable =
                if path.variable == registered { 0 } else { path.variable + usize::from(path.variable < registered) };
        };
        let mut comparisons: Vec<_> = self.with_classes(members).cloned().collect();
        for comparison in &mut comparisons {
            renumber(&mut comparison.left);
            if let Operand::Path(path) = &mut comparison.right {
                renumber(path);
            }
        }
        comparisons.sort_unstable();
        comparisons.dedup();
        Conjunction { variables: self.variables.len(), comparisons }
    }
}
