//! Evaluates a conjunction as SQL over the atoms.
//!
//! Each variable is bound through an index, by an equality with a bound variable or else by its own most selective
//! test, and every comparison is then checked on the binding. Constants are arguments, so rules of one shape share
//! a prepared statement.

use super::conjunction::{Comparison, Conjunction, Constant, Operand, Operator, Path, Step};
use crate::catalog::{CLASS, ID};
use crate::database::{Connection, Value};
use crate::{Error, ErrorKind, Result};

/// A selected resource, with the resources of one binding of all variables that proves it.
pub(crate) struct Match {
    pub resource: String,
    pub witnesses: Vec<String>,
}

impl Conjunction {
    /// All that this selects.
    pub async fn search(&self, database: &mut Connection) -> Result<Vec<Match>> {
        let mut query = Query::new(self);
        let (subject, joins) = query.start();
        let candidates =
            format!("(SELECT DISTINCT {subject} AS value FROM (SELECT 1) AS one{joins} LIMIT {ALL}) AS list");
        query.verify(database, &candidates).await
    }

    /// How many candidates a search would try, counted up to `most`.
    pub async fn breadth(&self, database: &mut Connection, most: i64) -> Result<i64> {
        let mut query = Query::new(self);
        let ((_, joins), most) = (query.start(), query.argument(most));
        let sql = format!("SELECT COUNT(*) FROM (SELECT 1 FROM (SELECT 1) AS one{joins} LIMIT {most}) AS counted");
        database.integer(&sql, query.arguments).await
    }

    /// Those of some resources that this selects.
    pub async fn verify(&self, database: &mut Connection, candidates: Value) -> Result<Vec<Match>> {
        let mut query = Query::new(self);
        let candidates = format!("LIST({})", query.argument(candidates));
        query.verify(database, &candidates).await
    }

    /// At least the resources that this selects with `variable` bound to one of the given ones.
    /// `None` when no short chain of equalities leads from that variable to the registered one.
    pub async fn partners(
        &self,
        database: &mut Connection,
        variable: usize,
        resources: Value,
    ) -> Result<Option<Vec<String>>> {
        let mut query = Query::new(self);
        let mut from = format!("LIST({})", query.argument(resources));
        query.bound[variable] = Some("list.value".to_owned());
        while query.bound[0].is_none() {
            if !query.bind_by_equality(&mut from) || query.aliases > MAX_JOINS {
                return Ok(None);
            }
        }
        let sql = format!("SELECT DISTINCT {} FROM {from}", query.subject(0));
        Ok(Some(database.run_limited(&sql, query.arguments).await?.iter_mut().map(|row| row.text()).collect()))
    }

    /// A variable's test that an index answers best, with its rank: an equality, a numeric bound, or its class.
    fn narrowest_test(&self, variable: usize) -> Option<(u8, &[Step], Operator, &Constant)> {
        let ranked = self.tests(variable).filter_map(|(steps, operator, constant)| {
            let rank = match operator {
                Operator::Equal if steps[0].name == CLASS => 2,
                Operator::Equal => 0,
                Operator::NotEqual | Operator::Contains => return None,
                _ => constant.number().map(|_| 1)?,
            };
            Some((rank, steps, operator, constant))
        });
        ranked.min_by_key(|test| test.0)
    }

    /// A path from the registered variable to another that has a narrower test, as in `d.theme = t and t.name = 'x'`.
    /// Going back along it finds each link once, where a join of two values could find their product.
    fn narrower_referent(&self) -> Option<(&[Step], usize)> {
        let rank = |variable| self.narrowest_test(variable).map(|test| test.0);
        let leads =
            |(from, to): &(&Path, &Path)| from.variable == 0 && to.steps[0].name == ID && rank(to.variable) < rank(0);
        self.ties().find(leads).map(|(from, to)| (&from.steps[..], to.variable))
    }

    /// The equalities of two paths, each both ways round.
    fn ties(&self) -> impl Iterator<Item = (&Path, &Path)> {
        let ties = self.comparisons.iter().filter_map(|Comparison { left, operator, right }| match right {
            Operand::Path(right) if *operator == Operator::Equal => Some([(left, right), (right, left)]),
            _ => None,
        });
        ties.flatten()
    }
}

/// A limit that is never reached keeps both planners from moving the outer query's tests into a subquery.
const ALL: i64 = i64::MAX;
/// SQLite joins at most 64 tables.
const MAX_JOINS: usize = 60;

struct Query<'a> {
    conjunction: &'a Conjunction,
    arguments: Vec<Value>,
    aliases: usize,
    /// For each variable that is bound, the SQL for its resource.
    bound: Vec<Option<String>>,
}

impl<'a> Query<'a> {
    fn new(conjunction: &'a Conjunction) -> Self {
        Self { conjunction, arguments: Vec::new(), aliases: 0, bound: vec![None; conjunction.variables] }
    }

    /// The SQL for the candidates of a search, and the joins that lead to them.
    fn start(&mut self) -> (String, String) {
        let mut joins = String::new();
        let subject = match self.conjunction.narrower_referent() {
            Some((steps, variable)) => {
                let referent = self.bind_by_test(variable, &mut joins);
                self.backward(steps, format!("@.key = {referent}"), &mut joins)
            }
            None => self.bind_by_test(0, &mut joins),
        };
        (subject, joins)
    }

    async fn verify(mut self, database: &mut Connection, candidates: &str) -> Result<Vec<Match>> {
        let conjunction = self.conjunction;
        self.bound[0] = Some("list.value".to_owned());
        let (own, joined): (Vec<_>, Vec<_>) =
            conjunction.comparisons.iter().partition(|comparison| self.is_bound(comparison));
        let is_cheap = joined.is_empty()
            && own
                .iter()
                .all(|comparison| comparison.left.steps.len() <= 2 && matches!(comparison.right, Operand::Constant(_)));
        let own = self.all_hold(&own);

        let mut witnesses = "list.value".to_owned();
        if !joined.is_empty() {
            let (mut joins, earlier) = (String::new(), self.aliases);
            while let Some(unbound) = self.bound.iter().position(Option::is_none) {
                if !self.bind_by_equality(&mut joins) {
                    self.bound[unbound] = Some(self.bind_by_test(unbound, &mut joins));
                }
            }
            if self.aliases - earlier > MAX_JOINS {
                let message =
                    format!("the paths that join a rule's variables have at most {MAX_JOINS} properties in all");
                return Err(Error::new(ErrorKind::Limit, message));
            }
            // No id holds a line break.
            let binding = self.bound.iter().flatten().cloned().collect::<Vec<_>>().join(" || '\n' || ");
            witnesses =
                format!("(SELECT {binding} FROM (SELECT 1) AS one{joins} WHERE {} LIMIT 1)", self.all_hold(&joined));
        }
        let sql = format!("SELECT {witnesses} FROM {candidates} WHERE {own}");
        let rows = if is_cheap {
            database.run(&sql, self.arguments).await?
        } else {
            database.run_limited(&sql, self.arguments).await?
        };
        let matches = rows.into_iter().filter_map(|mut row| {
            let witnesses: Vec<String> = row.text().lines().map(str::to_owned).collect();
            Some(Match { resource: witnesses.first()?.clone(), witnesses })
        });
        Ok(matches.collect())
    }

    fn argument(&mut self, value: impl Into<Value>) -> String {
        self.arguments.push(value.into());
        format!("${}", self.arguments.len())
    }

    fn subject(&self, variable: usize) -> String {
        self.bound[variable].clone().unwrap_or_default()
    }

    fn is_bound(&self, comparison: &Comparison) -> bool {
        let is_bound = |path: &Path| self.bound[path.variable].is_some();
        is_bound(&comparison.left) && !matches!(&comparison.right, Operand::Path(path) if !is_bound(path))
    }

    /// Joins the atoms of one step that meet a condition, in which `@` stands for their alias, and returns that.
    fn join(&mut self, step: &Step, condition: &str, joins: &mut String) -> String {
        self.aliases += 1;
        let alias = format!("a{}", self.aliases);
        let mut condition = format!("{condition} AND @.name = {}", self.argument(&step.name));
        if !step.predicate.is_empty() {
            condition += &format!(" AND @.predicate = {}", self.argument(&step.predicate));
        }
        *joins += &format!(" CROSS JOIN atoms {alias} ON [{}]", condition.replace('@', &alias));
        alias
    }

    /// Follows a path from its bound variable, and returns the alias of the atoms at its end.
    fn forward(&mut self, path: &Path, joins: &mut String) -> String {
        let (mut subject, mut alias) = (self.subject(path.variable), String::new());
        for (index, step) in path.steps.iter().enumerate() {
            let link = if index + 1 < path.steps.len() { " AND @.is_link = 1" } else { "" };
            alias = self.join(step, &format!("@.subject = {subject}{link}"), joins);
            subject = format!("{alias}.key");
        }
        alias
    }

    /// Follows a path back from the atoms at its end that meet a condition, and returns the SQL for its start.
    fn backward(&mut self, steps: &[Step], mut condition: String, joins: &mut String) -> String {
        let mut subject = String::new();
        for step in steps.iter().rev() {
            subject = format!("{}.subject", self.join(step, &condition, joins));
            condition = format!("@.key = {subject} AND @.is_link = 1");
        }
        subject
    }

    /// Binds a variable that an equality ties to a bound one, the lowest if there are several.
    fn bind_by_equality(&mut self, joins: &mut String) -> bool {
        let ties = self.conjunction.ties();
        let usable = ties.filter(|(from, to)| self.bound[from.variable].is_some() && self.bound[to.variable].is_none());
        let Some((from, to)) = usable.min_by_key(|(_, to)| to.variable) else { return false };
        let condition = format!("@.key = {}.key", self.forward(from, joins));
        self.bound[to.variable] = Some(self.backward(&to.steps, condition, joins));
        true
    }

    /// Finds a variable's candidates by its narrowest test.
    fn bind_by_test(&mut self, variable: usize, joins: &mut String) -> String {
        // Every variable has a class, or is an id.
        let Some((_, steps, operator, constant)) = self.conjunction.narrowest_test(variable) else {
            return "NULL".to_owned();
        };
        let condition = self.compare_with_constant(operator, constant, "@");
        self.backward(steps, condition, joins)
    }

    fn compare_with_constant(&mut self, operator: Operator, constant: &Constant, atom: &str) -> String {
        let symbol = symbol(operator);
        match (operator, constant.number()) {
            (Operator::Contains, _) => format!("instr({atom}.value, {}) > 0", self.argument(&constant.text)),
            (Operator::Equal | Operator::NotEqual, _) => {
                format!("{atom}.key {symbol} {}", self.argument(&constant.text))
            }
            (_, Some(number)) => format!("{atom}.number {symbol} {}", self.argument(Some(number))),
            (_, None) => format!("{atom}.number IS NULL AND {atom}.key {symbol} {}", self.argument(&constant.text)),
        }
    }

    fn all_hold(&mut self, comparisons: &[&Comparison]) -> String {
        comparisons.iter().map(|comparison| self.holds(comparison)).collect::<Vec<_>>().join(" AND ")
    }

    fn holds(&mut self, Comparison { left, operator, right }: &Comparison) -> String {
        let mut joins = String::new();
        let (left, symbol) = (self.forward(left, &mut joins), symbol(*operator));
        let condition = match right {
            Operand::Constant(constant) => self.compare_with_constant(*operator, constant, &left),
            Operand::Path(right) => {
                let right = self.forward(right, &mut joins);
                match operator {
                    Operator::Contains => format!("instr({left}.value, {right}.value) > 0"),
                    Operator::Equal | Operator::NotEqual => format!("{left}.key {symbol} {right}.key"),
                    _ => format!(
                        "{left}.number {symbol} {right}.number OR
                         ({left}.number IS NULL AND {right}.number IS NULL AND {left}.key {symbol} {right}.key)"
                    ),
                }
            }
        };
        // Not EXISTS, which planners turn into joins; and CASE, so that the look-up goes by the subject's index.
        format!("(SELECT 1 FROM (SELECT 1) AS one{joins} WHERE CASE WHEN {condition} THEN 1 END = 1 LIMIT 1) = 1")
    }
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Equal | Operator::Contains => "=",
        Operator::NotEqual => "<>",
        Operator::Less => "<",
        Operator::LessOrEqual => "<=",
        Operator::Greater => ">",
        Operator::GreaterOrEqual => ">=",
    }
}
