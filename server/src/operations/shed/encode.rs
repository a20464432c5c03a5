//! A table to a wire and, if asked, the source's synopsis.

use base64::prelude::{BASE64_STANDARD, Engine};
use breakeven_engine::Cancel;
use breakeven_shed::{
    Capacity, Encoder, Recovery, RecoveryMethod, Report, Schema, Settings, Variant, parse_duration_ms,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::items;
use super::stream::{self, Columns};
use crate::error::{Error, Result};

/// How to shed a stream.
#[derive(clap::Args, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ShedRequest {
    /// What the channel carries: a share of rows × attributes × 8 bytes (25%), or a rate (10kB/s)
    #[arg(long, value_name = "SHARE|RATE", required_unless_present = "decode")]
    #[param(required = true)]
    pub capacity: Option<String>,
    /// The attributes, separated by commas. Absent: all that hold numbers
    #[arg(long, value_name = "A,B")]
    pub attributes: Option<String>,
    /// The column that tells apart the streams that share the channel
    #[arg(long, value_name = "COLUMN")]
    pub stream_column: Option<String>,
    /// Attributes that are never shed and may hold text, separated by commas
    #[arg(long, value_name = "A,B")]
    pub keys: Option<String>,
    /// For a rate: the column with each row's time, as dates or numbers
    #[arg(long, value_name = "COLUMN")]
    pub time_column: Option<String>,
    /// The unit of a time column of numbers: ns, us, ms (if absent), s, min, h or d
    #[arg(long, value_name = "UNIT")]
    pub time_unit: Option<String>,
    /// The capacity holds in each window: rows for a share, a time such as 10s for a rate. Absent: 1000 rows or 1s,
    /// or more if that carries under 2 kB
    #[arg(long, value_name = "ROWS|TIME")]
    pub window: Option<String>,
    /// The method: predictive (if absent), tuples, sma or ema
    #[arg(long, value_name = "NAME")]
    pub variant: Option<Variant>,
    /// How much an attribute's squared error counts where that is not 1, such as temp=4,humid=0.5
    #[arg(long, value_name = "A=N,B=N")]
    pub weights: Option<String>,
    /// Has the source keep a synopsis, from which values are recovered within this error in their own unit: one
    /// number, or by attribute (0.5,pressure=2)
    #[arg(long, value_name = "N,A=N", requires = "synopsis")]
    pub threshold: Option<String>,
    /// What the synopsis keeps: single values (matrix, if absent) or whole rows (euclidean)
    #[arg(long, value_name = "METHOD", requires = "synopsis")]
    pub recovery: Option<RecoveryMethod>,
}

/// What went through the channel, and what it cost in accuracy.
#[derive(Serialize, ToSchema)]
pub struct ShedResponse {
    pub variant: Variant,
    #[serde(flatten)]
    pub report: Report,
    /// Every byte that the receiver sees, in Base64.
    #[serde(serialize_with = "as_base64")]
    #[schema(value_type = String, content_encoding = "base64")]
    pub wire: Vec<u8>,
    /// The source's synopsis, in Base64, if `threshold` or `recovery` was given. It is decoded like a wire.
    #[serde(serialize_with = "as_base64", skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Option<String>, content_encoding = "base64")]
    pub synopsis: Vec<u8>,
}

fn as_base64<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

/// Sheds the table in `bytes`. `file` is the name that errors give.
pub fn encode(bytes: &[u8], file: &str, request: &ShedRequest, cancel: &Cancel) -> Result<ShedResponse> {
    let capacity = request.capacity.as_deref();
    let capacity =
        capacity.ok_or_else(|| Error::invalid("give a share such as 25% or a rate such as 10kB/s").at("capacity"))?;
    let capacity = Capacity::parse(capacity, request.window.as_deref())?;
    let columns = Columns {
        attributes: request.attributes.as_deref(),
        keys: request.keys.as_deref(),
        stream: request.stream_column.as_deref(),
        time: request.time(capacity)?,
    };
    let (variant, weights) =
        (request.variant.unwrap_or_default(), Numbers::parse(request.weights.as_deref(), "weights")?);
    if weights.for_all.is_some() {
        return Err(Error::invalid("name the attribute of each weight, as in temp=4").at("weights"));
    }
    let thresholds = Numbers::parse(request.threshold.as_deref(), "threshold")?;
    let encoders_for = |schema: &Schema| {
        let settings = Settings { capacity, variant, weights: weights.named_as_in(schema) };
        let mut encoders = vec![(Encoder::new(schema.clone(), &settings)?, Vec::new())];
        if request.threshold.is_some() || request.recovery.is_some() {
            let (method, threshold) = (request.recovery.unwrap_or_default(), thresholds.for_all.unwrap_or(0.0));
            let recovery = Recovery { method, threshold, thresholds: thresholds.named_as_in(schema) };
            encoders.push((Encoder::synopsis(schema.clone(), &recovery)?, Vec::new()));
        }
        breakeven_shed::Result::Ok(encoders)
    };
    let mut encoders = Vec::new();
    let found = stream::read(bytes, file, &columns, &|| Ok(cancel.check()?), &mut |schema, row| {
        if encoders.is_empty() {
            encoders = encoders_for(schema)?;
        }
        encoders.iter_mut().try_for_each(|(encoder, wire)| encoder.push(row, wire)).map(|()| true)
    })?;
    let mut finished =
        encoders.into_iter().map(|(encoder, mut wire)| encoder.finish(&mut wire).map(|report| (report, wire)));
    let (report, wire) = finished.next().ok_or_else(|| Error::internal("no row was read"))??;
    if found.has_numbers_as_times && request.time_unit.is_none() && report.windows == 1 && report.error > 0.0 {
        let cause = "read as milliseconds, all times fall into one window; say their unit, such as ms, s or d";
        return Err(Error::invalid(cause).at("time_unit"));
    }
    let synopsis = finished.next().transpose()?.map(|(_, synopsis)| synopsis).unwrap_or_default();
    Ok(ShedResponse { variant, report, wire, synopsis })
}

impl ShedRequest {
    /// The time column and its unit. A share does not read it.
    fn time(&self, capacity: Capacity) -> Result<Option<(&str, f64)>> {
        let Capacity::Rate { .. } = capacity else { return Ok(None) };
        let needed = || Error::invalid("a rate needs the column that holds each row's time").at("time_column");
        let unit = self.time_unit.as_deref().unwrap_or("ms");
        let unknown = || Error::invalid(format!("`{unit}` is not one of ns, us, ms, s, min, h, d")).at("time_unit");
        let unit_ms = parse_duration_ms(&format!("1 {unit}")).map_err(|_| unknown())?;
        Ok(Some((self.time_column.as_deref().ok_or_else(needed)?, unit_ms)))
    }
}

/// A list such as `0.5,pressure=2`.
#[derive(Default)]
struct Numbers<'a> {
    for_all: Option<f64>,
    named: Vec<(&'a str, f64)>,
}

impl<'a> Numbers<'a> {
    fn parse(list: Option<&'a str>, field: &str) -> Result<Self> {
        let mut numbers = Self::default();
        for item in items(list) {
            let refuse = |cause: &str| Error::invalid(format!("`{item}` {cause}")).at(field);
            let (name, number) =
                item.rsplit_once('=').map_or((None, item), |(name, number)| (Some(name.trim()), number));
            let number = number.trim().parse().map_err(|_| refuse("is neither a number nor ATTRIBUTE=NUMBER"))?;
            match name {
                Some(name) => numbers.named.push((name, number)),
                None if numbers.for_all.is_none() && numbers.named.is_empty() => numbers.for_all = Some(number),
                None => return Err(refuse("names no attribute; only the first number may, and decimals take a point")),
            }
        }
        Ok(numbers)
    }

    /// Names match whatever their letter case, as they do in the table.
    fn named_as_in(&self, schema: &Schema) -> Vec<(String, f64)> {
        let spelled = |name: &str| {
            super::find(&schema.attributes, name).map_or(name.to_owned(), |at| schema.attributes[at].clone())
        };
        self.named.iter().map(|&(name, number)| (spelled(name), number)).collect()
    }
}
