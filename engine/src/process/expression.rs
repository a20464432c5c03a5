//! Arithmetic over parameters.

use super::Formula;
use crate::algebra::Curve;
use crate::error::{Code, Error, Result};

const MAX_LENGTH: usize = 2_000;
const MAX_NESTING: usize = 32;
const FUNCTIONS: [&str; 5] = ["min", "max", "sqrt", "log", "nlogn"];

/// A parsed [`Formula`].
///
/// ```
/// let rows = breakeven_engine::process::Expression::parse("orders * (1 - recent)", &["orders", "recent"])?;
/// assert_eq!(rows.value(&[1000.0, 0.25]), 750.0);
/// # Ok::<(), breakeven_engine::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Expression(pub(crate) Syntax);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Syntax {
    Number(f64),
    Parameter(usize),
    Sum(Vec<Syntax>),
    Product(Vec<Syntax>),
    Min(Vec<Syntax>),
    Max(Vec<Syntax>),
    Apply(Curve, Box<Syntax>),
}

impl Expression {
    /// Parses `text`, in which only `parameters` may be named.
    pub fn parse(text: &str, parameters: &[&str]) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            return Err(Error::too_large(format!("a formula may have {MAX_LENGTH} characters at most")));
        }
        // A name need not be an identifier as long as it stands alone.
        if let Some(index) = parameters.iter().position(|name| *name == text.trim()) {
            return Ok(Self(Syntax::Parameter(index)));
        }
        let mut parser = Parser { text, rest: text, parameters, nesting: 0 };
        let syntax = parser.sum()?;
        if parser.rest.trim().is_empty() { Ok(Self(syntax)) } else { Err(parser.expected("an operator (+ - * /)")) }
    }

    pub(crate) fn of(formula: &Formula, parameters: &[&str]) -> Result<Self> {
        match formula {
            Formula::Number(value) if value.is_finite() => Ok(Self(Syntax::Number(*value))),
            Formula::Number(value) => Err(Error::invalid(format!("{value} is not a finite number"))),
            Formula::Text(text) => Self::parse(text, parameters),
        }
    }

    /// Its value, given the parameters' in the order that it was parsed with.
    pub fn value(&self, parameters: &[f64]) -> f64 {
        let mut algebra = crate::algebra::Algebra::at(parameters);
        algebra.expression(self).factor
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    parameters: &'a [&'a str],
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<Syntax> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(Error::too_large(format!("a formula may nest {MAX_NESTING} deep at most")));
        }
        let mut terms = vec![self.product()?];
        while let Some(sign) = self.take(['+', '-']) {
            let term = self.product()?;
            terms.push(if sign == '-' { negated(term) } else { term });
        }
        self.nesting -= 1;
        Ok(if terms.len() == 1 { terms.remove(0) } else { Syntax::Sum(terms) })
    }

    fn product(&mut self) -> Result<Syntax> {
        let mut factors = vec![self.signed()?];
        while let Some(sign) = self.take(['*', '/']) {
            let factor = self.signed()?;
            factors.push(if sign == '/' { Syntax::Apply(Curve::Reciprocal, Box::new(factor)) } else { factor });
        }
        Ok(if factors.len() == 1 { factors.remove(0) } else { Syntax::Product(factors) })
    }

    fn signed(&mut self) -> Result<Syntax> {
        if self.take(['+', '-']) == Some('-') { self.atom().map(negated) } else { self.atom() }
    }

    fn atom(&mut self) -> Result<Syntax> {
        if self.take(['(']).is_some() {
            let inner = self.sum()?;
            return self.close().map(|()| inner);
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return self.number();
        }
        let name = self.take_while(|_, c| c.is_alphanumeric() || c == '_' || c == '.');
        if name.is_empty() {
            return Err(self.expected("a number, a parameter or `(`"));
        }
        if self.take(['(']).is_some() {
            return self.call(name);
        }
        let index = self.parameters.iter().position(|known| *known == name);
        index.map(Syntax::Parameter).ok_or_else(|| Error::unknown("parameter", name, self.parameters.iter().copied()))
    }

    fn number(&mut self) -> Result<Syntax> {
        let digits = self.take_while(|before, c| {
            c.is_ascii_digit() || "._eE".contains(c) || ("+-".contains(c) && before.ends_with(['e', 'E']))
        });
        let value = digits.replace('_', "").parse::<f64>().ok().filter(|value| value.is_finite());
        let value = value.ok_or_else(|| Error::new(Code::Syntax, format!("`{digits}` is not a finite number")))?;
        Ok(Syntax::Number(if self.take(['%']).is_some() { value / 100.0 } else { value }))
    }

    fn call(&mut self, name: &str) -> Result<Syntax> {
        let mut arguments = vec![self.sum()?];
        while self.take([',']).is_some() {
            arguments.push(self.sum()?);
        }
        self.close()?;
        let curve = match name {
            "min" => return Ok(Syntax::Min(arguments)),
            "max" => return Ok(Syntax::Max(arguments)),
            "sqrt" => Curve::Sqrt,
            "log" => Curve::Log,
            "nlogn" => Curve::NLogN,
            _ => return Err(Error::unknown("function", name, FUNCTIONS)),
        };
        if arguments.len() > 1 {
            return Err(Error::new(Code::Syntax, format!("`{name}` takes one argument")));
        }
        Ok(Syntax::Apply(curve, Box::new(arguments.remove(0))))
    }

    fn close(&mut self) -> Result<()> {
        self.take([')']).map(drop).ok_or_else(|| self.expected("`)`"))
    }

    fn take<const N: usize>(&mut self, signs: [char; N]) -> Option<char> {
        self.rest = self.rest.trim_start();
        let sign = self.rest.chars().next().filter(|c| signs.contains(c))?;
        self.rest = &self.rest[1..];
        Some(sign)
    }

    fn take_while(&mut self, belongs: impl Fn(&str, char) -> bool) -> &'a str {
        let end = self.rest.char_indices().find(|&(at, c)| !belongs(&self.rest[..at], c));
        let (taken, rest) = self.rest.split_at(end.map_or(self.rest.len(), |(at, _)| at));
        self.rest = rest;
        taken
    }

    fn expected(&self, what: &str) -> Error {
        let position = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        Error::new(Code::Syntax, format!("expected {what} at character {position} of `{}`", self.text))
    }
}

fn negated(syntax: Syntax) -> Syntax {
    Syntax::Product(vec![Syntax::Number(-1.0), syntax])
}
