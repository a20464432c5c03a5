//! OpenTelemetry traces as OTLP/JSON: one run per trace, one operator per span.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use breakeven_engine::Error;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::json::{MAX_NUMBER, Object, line_of, syntax_error};
use crate::meaning::Attributes;
use crate::names::slug;
use crate::native::{NativeOperator, NativeRun, Record, Volume};
use crate::notes::Notes;
use crate::{Options, Rules, Source};

/// The most spans of one file. Each takes over a kilobyte until the log is written.
const MAX_SPANS: usize = 2_000_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Export<'a> {
    #[serde(borrow, default, alias = "resource_spans", alias = "batches")]
    resource_spans: Vec<ResourceSpans<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ResourceSpans<'a> {
    #[serde(borrow)]
    resource: Option<Resource<'a>>,
    #[serde(borrow, alias = "scope_spans", alias = "instrumentationLibrarySpans")]
    scope_spans: Option<Vec<ScopeSpans<'a>>>,
}

#[derive(Deserialize)]
struct Resource<'a> {
    #[serde(borrow)]
    attributes: Option<Vec<Attribute<'a>>>,
}

#[derive(Deserialize)]
struct ScopeSpans<'a> {
    #[serde(borrow)]
    spans: Option<Vec<WrittenSpan<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenSpan<'a> {
    #[serde(alias = "trace_id")]
    trace_id: Option<String>,
    #[serde(alias = "span_id")]
    span_id: Option<String>,
    #[serde(alias = "parent_span_id")]
    parent_span_id: Option<String>,
    name: Option<String>,
    #[serde(borrow, alias = "start_time_unix_nano")]
    start_time_unix_nano: Option<&'a RawValue>,
    #[serde(borrow, alias = "end_time_unix_nano")]
    end_time_unix_nano: Option<&'a RawValue>,
    #[serde(borrow)]
    attributes: Option<Vec<Attribute<'a>>>,
    #[serde(borrow)]
    status: Option<Object<'a>>,
}

#[derive(Deserialize)]
struct Attribute<'a> {
    #[serde(borrow, default)]
    key: Cow<'a, str>,
    #[serde(borrow)]
    value: Option<&'a RawValue>,
}

struct Span {
    id: String,
    parent: String,
    /// Nanoseconds since 1970, which a float could not hold exactly.
    start: u64,
    end: u64,
    operator: NativeOperator,
}

pub(super) fn read(sources: &[Source], options: &Options, notes: &mut Notes) -> Result<Vec<NativeRun>, Error> {
    let mut traces: IndexMap<String, Vec<Span>> = IndexMap::new();
    let mut spans_seen = 0;
    for source in sources {
        let read = source.text().and_then(|text| read_file(&text, options, &mut traces, notes));
        spans_seen += read.map_err(|error| error.in_file(source.name))?;
    }
    if traces.is_empty() {
        let cause = match spans_seen {
            0 => "found no spans; expected OTLP/JSON traces, with `resourceSpans` at the top",
            _ => "no span has a start and an end time (`startTimeUnixNano`, `endTimeUnixNano`)",
        };
        return Err(Error::invalid(cause).in_file(sources.first().map_or("", |source| source.name)));
    }
    let runs: Vec<NativeRun> = traces.into_iter().map(|(trace, spans)| run(trace, spans, notes)).collect();
    if runs.iter().flat_map(|run| &run.operators).all(|operator| operator.output.rows.is_none()) {
        notes.add("no span has a row count, so only fixed times can be learned; name the attributes that hold rows in a rule file");
    }
    Ok(runs)
}

fn read_file(
    text: &str,
    Options { rules, cancel, .. }: &Options,
    traces: &mut IndexMap<String, Vec<Span>>,
    notes: &mut Notes,
) -> Result<usize, Error> {
    let mut seen = 0;
    for export in serde_json::Deserializer::from_str(text).into_iter::<Export>() {
        for group in export.map_err(|error| syntax_error(&error, 1))?.resource_spans {
            let resource = group.resource.and_then(|resource| resource.attributes).unwrap_or_default();
            for written in group.scope_spans.into_iter().flatten().flat_map(|scope| scope.spans.unwrap_or_default()) {
                cancel.check()?;
                seen += 1;
                if seen > MAX_SPANS {
                    return Err(Error::too_large(format!("a file may have {MAX_SPANS} spans; import it in parts")));
                }
                let place = written.start_time_unix_nano.or(written.end_time_unix_nano).map_or(text, RawValue::get);
                // A span without a trace id belongs with no other.
                let trace = Some(identifier(&written.trace_id)).filter(|id| !id.is_empty());
                let trace = trace.unwrap_or_else(|| format!("span-{}", traces.len() + 1));
                match span(written, &resource, rules, notes).map_err(|error| error.on_line(line_of(text, place)))? {
                    Some(span) => traces.entry(trace).or_default().push(span),
                    None => notes.add("left out: a span that lacks a start or an end time, or ends before it starts"),
                }
            }
        }
    }
    Ok(seen)
}

/// Hex in either case is the same id, and all zeros is none.
fn identifier(id: &Option<String>) -> String {
    id.as_deref().filter(|id| id.bytes().any(|byte| byte != b'0')).unwrap_or_default().to_ascii_lowercase()
}

fn nanoseconds(value: Option<&RawValue>) -> Result<u64, Error> {
    let text = value.map_or("0", |value| value.get().trim_matches('"'));
    let whole = text
        .parse()
        .ok()
        .or_else(|| text.parse().ok().filter(|time| (0.0..=MAX_NUMBER).contains(time)).map(|time: f64| time as u64));
    whole.ok_or_else(|| Error::invalid(format!("a span's time must be nanoseconds since 1970, not `{text:.40}`")))
}

fn span(written: WrittenSpan, resource: &[Attribute], rules: &Rules, notes: &mut Notes) -> Result<Option<Span>, Error> {
    let (start, end) = (nanoseconds(written.start_time_unix_nano)?, nanoseconds(written.end_time_unix_nano)?);
    if start == 0 || end < start {
        return Ok(None);
    }
    let own = written.attributes.unwrap_or_default();
    type Column = fn(&Attributes) -> &Vec<String>;
    let text = |column: Column| {
        let mut keys = rules.attributes().into_iter().flat_map(column);
        let attribute = keys.find_map(|key| own.iter().chain(resource).find(|attribute| attribute.key == *key))?;
        let value: Object = serde_json::from_str(attribute.value?.get()).ok()?;
        let number = || value.values_except("").next().map(Cow::from);
        let text = ["stringValue", "intValue", "string_value", "int_value"]
            .iter()
            .find_map(|key| value.text(key))
            .or_else(number)?;
        Some((&attribute.key, text.into_owned()))
    };
    let mut number = |column: Column| {
        let (key, text) = text(column)?;
        let number = text.trim().parse().ok().filter(|number| (0.0..=MAX_NUMBER).contains(number));
        if number.is_none() {
            notes.add(format!("the attribute `{key}` does not hold a count; left empty"));
        }
        number
    };
    let mut volume = |rows: Column, bytes: Column| Volume::from_bytes(number(rows), number(bytes));
    let inputs = [volume(|all| &all.rows_in, |all| &all.bytes_in), volume(|all| &all.rows_in2, |all| &all.bytes_in2)];
    let output = volume(|all| &all.rows_out, |all| &all.bytes_out);
    let code = written.status.and_then(|status| status.raw("code"));
    let record = Record {
        system: text(|all| &all.system)
            .map(|(_, name)| name)
            .filter(|name| !name.trim().is_empty())
            .unwrap_or("unknown_service".into()),
        host: text(|all| &all.host).map(|(_, name)| name),
        start_ms: Some(milliseconds(start)),
        failed: code.is_some_and(|code| matches!(code.get().trim_matches('"'), "2" | "STATUS_CODE_ERROR")),
        inputs,
    };
    let operator =
        NativeOperator { name: written.name.unwrap_or_default(), output, record: Some(record), ..Default::default() };
    Ok(Some(Span {
        id: identifier(&written.span_id),
        parent: identifier(&written.parent_span_id),
        start,
        end,
        operator,
    }))
}

fn milliseconds(nanoseconds: u64) -> f64 {
    (nanoseconds / 1_000_000) as f64 + (nanoseconds % 1_000_000) as f64 / 1e6
}

fn run(trace: String, mut spans: Vec<Span>, notes: &mut Notes) -> NativeRun {
    // An exporter that retries sends a span twice.
    let mut distinct = HashSet::new();
    spans.retain(|span| {
        let is_new = span.id.is_empty() || distinct.insert((span.id.clone(), span.start, span.end));
        if !is_new {
            notes.add("left out: a second copy of a span");
        }
        is_new
    });

    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    let mut children: HashMap<&str, Vec<(u64, u64)>> = HashMap::new();
    for span in spans.iter().filter(|span| !span.parent.is_empty() && span.parent != span.id) {
        children.entry(&span.parent).or_default().push((span.start, span.end));
    }
    let own: Vec<u64> =
        spans.iter().map(|span| uncovered(span, &children.remove(span.id.as_str()).unwrap_or_default())).collect();
    let root = spans.iter().find(|span| span.parent.is_empty()).or(spans.first());
    let mut run =
        NativeRun { process: root.map(|root| slug(&root.operator.name)), instance: Some(trace), ..Default::default() };

    // A trace shows calls, not data flow. The order in which the spans end is the nearest thing to it.
    let mut timed: Vec<(Span, u64)> = spans.into_iter().zip(own).rev().collect();
    timed.sort_by_key(|(span, _)| span.end);
    for (position, (span, own)) in timed.into_iter().enumerate() {
        run.push(NativeOperator {
            inputs: position.checked_sub(1).into_iter().collect(),
            time_ms: milliseconds(own),
            ..span.operator
        });
    }
    run
}

/// The nanoseconds of a span that none of its children, sorted by start, covers.
fn uncovered(span: &Span, children: &[(u64, u64)]) -> u64 {
    let (mut reached, mut own) = (span.start, 0);
    for &(start, end) in children {
        own += start.clamp(reached, span.end) - reached;
        reached = end.clamp(reached, span.end);
    }
    own + (span.end - reached)
}
