//! Reads `a = 10 and b in (20, 30) and c between 50 and 80`.

use std::borrow::Cow;

use breakeven_engine::{Code, Error};
use smallvec::SmallVec;

use super::{Comparison, Literal, Predicate};
use crate::{Number, limits};

/// Longer spellings come first, so that `<=` is not read as `<`.
const OPERATORS: [(&str, Comparison); 8] = [
    ("==", Comparison::In),
    ("=", Comparison::In),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("!=", Comparison::NotIn),
    ("<>", Comparison::NotIn),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

/// `true` and `false` stand for each way that spreadsheets and programs write them, in rising order.
const TRUTHS: [[&str; 3]; 2] = [["TRUE", "True", "true"], ["FALSE", "False", "false"]];

pub(crate) fn parse(text: &str) -> Result<Vec<Predicate<'_>>, Error> {
    let mut parser = Parser { text, rest: text.trim_start() };
    let mut predicates = Vec::with_capacity(12);
    loop {
        predicates.push(parser.predicate()?);
        if predicates.len() > limits::PREDICATES {
            return Err(Error::too_large(format!("a profile may have {} predicates at most", limits::PREDICATES)));
        }
        if parser.rest.is_empty() {
            return Ok(predicates);
        }
        if parser.word().eq_ignore_ascii_case("or") {
            return Err(parser.error("profiles have no `or`: use `in (…)`, or one profile for each case"));
        }
        if !parser.keyword("and") && !parser.symbol("&&") {
            return Err(parser.expected("`and`"));
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    /// What is still unread. It never starts with white space.
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn predicate(&mut self) -> Result<Predicate<'a>, Error> {
        let attribute = self.attribute()?;
        let start = self.rest;
        let (comparison, literals) = if let Some(&(_, comparison)) =
            OPERATORS.iter().find(|(sign, _)| self.symbol(sign))
        {
            match TRUTHS.into_iter().find(|spellings| !comparison.is_ordering() && self.keyword(spellings[0])) {
                Some(spellings) => (comparison, spellings.map(|text| Literal::Text(text.into())).into_iter().collect()),
                None => (comparison, SmallVec::from([self.literal()?])),
            }
        } else if self.keyword("between") {
            let low = self.literal()?;
            if !self.keyword("and") {
                return Err(self.expected("`and` and the upper end"));
            }
            (Comparison::Between, SmallVec::from([low, self.literal()?]))
        } else if self.keyword("in") {
            (Comparison::In, self.list()?)
        } else if self.keyword("not") && self.keyword("in") {
            (Comparison::NotIn, self.list()?)
        } else {
            self.rest = start;
            return Err(self.expected("one of <, <=, >, >=, =, !=, in, not in and between"));
        };
        if literals.iter().any(|literal| literal.is_number() != literals[0].is_number()) {
            self.rest = start;
            return Err(self.error(&format!("`{attribute}` is compared with both numbers and texts; use one kind")));
        }
        Ok(Predicate { attribute, comparison, literals })
    }

    fn attribute(&mut self) -> Result<Cow<'a, str>, Error> {
        if self.rest.starts_with(['`', '"']) {
            return self.quoted();
        }
        let word = self.word();
        if word.is_empty() || Number::parse(word).is_some() {
            return Err(self.expected("the name of an attribute"));
        }
        self.advance(word.len());
        Ok(word.into())
    }

    fn list(&mut self) -> Result<SmallVec<Literal<'a>, 2>, Error> {
        let Some((_, close)) = [("(", ")"), ("[", "]")].into_iter().find(|(open, _)| self.symbol(open)) else {
            return Err(self.expected("a list such as (20, 30)"));
        };
        let mut literals: SmallVec<Literal<'a>, 2> = SmallVec::from([self.literal()?]);
        while !self.symbol(close) {
            if !self.symbol(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            literals.push(self.literal()?);
            if literals.len() > limits::LIST_VALUES {
                return Err(Error::too_large(format!("a list may have {} values at most", limits::LIST_VALUES)));
            }
        }
        literals.sort_unstable();
        literals.dedup();
        Ok(literals)
    }

    fn literal(&mut self) -> Result<Literal<'a>, Error> {
        if self.rest.starts_with(['\'', '"']) {
            return self.quoted().map(Literal::Text);
        }
        if let Some((number, length)) = Number::parse_prefix(self.rest.as_bytes())
            && !self.rest[length..].starts_with(is_in_word)
        {
            if !number.is_held_exactly() {
                return Err(self.error("a number may have 52 significant digits, and a size from 1e-126 to 1e126"));
            }
            self.advance(length);
            return Ok(Literal::Number(number));
        }
        Err(self.expected("a number, or a text in quotes such as 'north'"))
    }

    /// Reads up to the closing quote. A doubled quote stands for itself, as in SQL.
    fn quoted(&mut self) -> Result<Cow<'a, str>, Error> {
        let (quote, inside) = self.rest.split_at(1);
        let mut length = 0;
        loop {
            let closing = memchr::memchr(quote.as_bytes()[0], &inside.as_bytes()[length..]);
            length += closing.ok_or_else(|| self.error("this quote is never closed"))?;
            if !inside[length + 1..].starts_with(quote) {
                break;
            }
            length += 2;
        }
        self.advance(length + 2);
        let text = &inside[..length];
        Ok(if text.contains(quote) { text.replace(&quote.repeat(2), quote).into() } else { text.into() })
    }

    fn word(&self) -> &'a str {
        &self.rest[..self.rest.find(|character| !is_in_word(character)).unwrap_or(self.rest.len())]
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        let is_keyword =
            |(word, after): (&str, &str)| word.eq_ignore_ascii_case(keyword) && !after.starts_with(is_in_word);
        let found = self.rest.split_at_checked(keyword.len()).is_some_and(is_keyword);
        if found {
            self.advance(keyword.len());
        }
        found
    }

    fn symbol(&mut self, symbol: &str) -> bool {
        let found = self.rest.starts_with(symbol);
        if found {
            self.advance(symbol.len());
        }
        found
    }

    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    fn expected(&self, what: &str) -> Error {
        let found: String = self.rest.chars().take_while(|character| !character.is_whitespace()).take(30).collect();
        if found.is_empty() {
            self.error(&format!("expected {what}, but the profile ends"))
        } else {
            self.error(&format!("expected {what}, but found `{found}`"))
        }
    }

    fn error(&self, message: &str) -> Error {
        let character = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        Error::new(Code::Syntax, format!("{message} (at character {character})"))
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '-' | '$' | '@')
}
