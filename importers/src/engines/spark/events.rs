//! The few events and fields that are read. Environment, users, descriptions and error texts are never kept.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

pub(super) enum Event<'a> {
    LogStart,
    ApplicationStart(Moment),
    ExecutorAdded(Moment),
    ExecutionStart(ExecutionEvent<'a>),
    PlanUpdate(ExecutionEvent<'a>),
    DriverUpdates(ExecutionEvent<'a>),
    ExecutionEnd(ExecutionEvent<'a>),
    JobStart(JobStart),
    JobEnd(JobEnd),
    TaskEnd(TaskEnd<'a>),
    Other,
}

impl<'a> Event<'a> {
    pub fn parse(line: &'a str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Named<'a> {
            #[serde(rename = "Event", borrow)]
            name: Cow<'a, str>,
        }
        // Spark writes the name first, which saves a pass over most lines.
        let leading = line.strip_prefix("{\"Event\":\"").and_then(|rest| rest.split_once('"')).map(|(name, _)| name);
        let name = match leading {
            Some(name) => name.into(),
            None => serde_json::from_str::<Named>(line)?.name,
        };
        use serde_json::from_str;
        Ok(match name.rsplit_once("SparkListener").map_or("", |(_, name)| name) {
            "LogStart" => Self::LogStart,
            "ApplicationStart" => Self::ApplicationStart(from_str(line)?),
            "ExecutorAdded" => Self::ExecutorAdded(from_str(line)?),
            "SQLExecutionStart" => Self::ExecutionStart(from_str(line)?),
            "SQLAdaptiveExecutionUpdate" => Self::PlanUpdate(from_str(line)?),
            "DriverAccumUpdates" => Self::DriverUpdates(from_str(line)?),
            "SQLExecutionEnd" => Self::ExecutionEnd(from_str(line)?),
            "JobStart" => Self::JobStart(from_str(line)?),
            "JobEnd" => Self::JobEnd(from_str(line)?),
            "TaskEnd" => Self::TaskEnd(from_str(line)?),
            _ => Self::Other,
        })
    }
}

#[derive(Deserialize)]
pub(super) struct Moment {
    #[serde(rename = "Timestamp")]
    pub time: u64,
    #[serde(rename = "App ID")]
    pub application: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ExecutionEvent<'a> {
    pub execution_id: u64,
    #[serde(default)]
    pub time: u64,
    #[serde(borrow)]
    pub spark_plan_info: Option<&'a RawValue>,
    #[serde(default)]
    pub accum_updates: Vec<(u64, i64)>,
    /// Since Spark 3.4; empty after a success.
    #[serde(borrow)]
    pub error_message: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub(super) struct JobStart {
    #[serde(rename = "Job ID")]
    pub id: u64,
    #[serde(rename = "Submission Time", default)]
    pub time: u64,
    #[serde(rename = "Stage IDs")]
    pub stages: Vec<u64>,
    #[serde(rename = "Properties")]
    pub properties: Option<JobProperties>,
}

#[derive(Deserialize)]
pub(super) struct JobProperties {
    #[serde(rename = "spark.sql.execution.id")]
    pub execution: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct JobEnd {
    #[serde(rename = "Job ID")]
    pub id: u64,
    #[serde(rename = "Completion Time", default)]
    pub time: u64,
    #[serde(rename = "Job Result")]
    pub outcome: Outcome,
}

#[derive(Deserialize)]
pub(super) struct Outcome {
    #[serde(rename = "Result", alias = "Reason")]
    name: String,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        matches!(self.name.as_str(), "JobSucceeded" | "Success")
    }
}

#[derive(Deserialize)]
pub(super) struct TaskEnd<'a> {
    #[serde(rename = "Stage ID")]
    pub stage: u64,
    #[serde(rename = "Stage Attempt ID", default)]
    pub stage_attempt: i64,
    #[serde(rename = "Task End Reason")]
    pub outcome: Outcome,
    #[serde(rename = "Task Info", borrow)]
    pub task: Task<'a>,
}

#[derive(Deserialize)]
pub(super) struct Task<'a> {
    #[serde(rename = "Index")]
    pub index: i64,
    /// Since Spark 3.3. Unlike the index, it stays the same when a stage is tried again.
    #[serde(rename = "Partition ID")]
    pub partition: Option<i64>,
    #[serde(rename = "Launch Time")]
    pub start: u64,
    #[serde(rename = "Finish Time")]
    pub end: u64,
    #[serde(rename = "Accumulables", borrow, default)]
    pub updates: Vec<Update<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Update<'a> {
    #[serde(rename = "ID")]
    pub accumulator: u64,
    #[serde(rename = "Update", borrow)]
    value: Option<&'a RawValue>,
}

impl Update<'_> {
    /// SQL metrics are whole numbers in quotes, and -1 while unset. Spark's internal ones have no quotes.
    pub fn sql_metric(&self) -> Option<f64> {
        self.value?.get().strip_prefix('"')?.strip_suffix('"')?.parse::<u64>().ok().map(|value| value as f64)
    }
}
