//! Takes events through a filter to an output, and notes what looked wrong with them.

use std::io::Read;

use breakeven_filter::{Filter, Matcher, Misfits, Needed};
use serde_json::value::RawValue;

use super::Output;
use super::events::{self, Event, Receiver};
use crate::error::Result;

/// Matches all events of a file, in any format.
pub fn match_file(filter: &Filter, file: &mut dyn Read, output: &mut Output) -> Result<()> {
    run(filter, output, |receiver| events::read(file, &filter.attributes().collect::<Vec<_>>(), receiver))
}

/// Matches events that are parts of `text`.
pub fn match_objects(filter: &Filter, events: &[&RawValue], text: &str, output: &mut Output) -> Result<()> {
    run(filter, output, |receiver| events::read_objects(events, text, receiver))
}

fn run(filter: &Filter, output: &mut Output, read: impl FnOnce(&mut dyn Receiver) -> Result<()>) -> Result<()> {
    let mut run = Run { matcher: filter.matcher(), output, has_objects: false };
    read(&mut run)?;
    if run.has_objects && !run.matcher.has_met_attributes() && !filter.is_empty() {
        let names: Vec<&str> = filter.attributes().map(|attribute| attribute.name).collect();
        let note = format!("no event has any of the attributes {:.400}; in JSON, letter case counts", names.join(", "));
        run.output.notes.push(note);
    }
    run.output.notes.extend(run.matcher.misfits().map(describe));
    Ok(())
}

struct Run<'a, 'o> {
    matcher: Matcher<'a>,
    output: &'a mut Output<'o>,
    has_objects: bool,
}

impl Receiver for Run<'_, '_> {
    fn receive(&mut self, event: Event) -> Result<bool> {
        self.has_objects |= matches!(event, Event::Json(_));
        let matches = match event {
            Event::Json(text) => self.matcher.match_json(text)?,
            Event::Row(cells) => self.matcher.match_event(cells.iter().copied())?,
        };
        self.output.push(matches).map(|()| true)
    }

    fn pause(&mut self) -> Result<()> {
        self.output.flush()
    }

    fn note_absent(&mut self, attributes: &[&str]) {
        if !attributes.is_empty() {
            self.output.notes.push(format!("the events have no column for {:.400}", attributes.join(", ")));
        }
    }
}

fn describe(Misfits { count, attribute, needed }: Misfits) -> String {
    const DECLARE: &str = "It fails their predicates; declare the attribute to have such events refused";
    let (found, needed, remedy) = match needed {
        Needed::Number => ("a text", "numbers", DECLARE),
        Needed::Text => ("a number", "texts", DECLARE),
        Needed::Date => ("another text", "dates such as 2024-03-01", "It was compared as a text; write year-month-day"),
    };
    format!(
        "values of the wrong kind: {count}. The last is {found} in `{attribute}`, which profiles compare with {needed}. \
         {remedy}"
    )
}
