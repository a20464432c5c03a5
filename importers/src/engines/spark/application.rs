//! What is known of one application so far, as its events go by.

use std::collections::{BTreeMap, HashMap, HashSet};

use breakeven_engine::Error;

use super::events::{Event, ExecutionEvent, JobStart, TaskEnd};
use super::plan;
use crate::native::NativeRun;
use crate::notes::Notes;

/// A start and an end, in milliseconds.
pub(super) type Interval = (u64, u64);

#[derive(Default)]
pub(super) struct Stage {
    /// Accumulators, summed over the tasks that count.
    pub totals: HashMap<u64, f64>,
    pub tasks: Vec<Interval>,
    finished: HashSet<(i64, i64)>,
}

#[derive(Default)]
pub(super) struct Execution {
    pub start: u64,
    /// The latest plan: adaptive execution replaces it as stages finish.
    pub plan: String,
    pub stages: BTreeMap<u64, Stage>,
    pub driver_values: HashMap<u64, f64>,
    /// Tasks that failed, were killed or repeated another's work.
    pub wasted: Vec<Interval>,
    last_job_failed: bool,
}

#[derive(Default)]
pub(super) struct Application {
    id: Option<String>,
    start: Option<u64>,
    first_executor: Option<u64>,
    startup_logged: bool,
    executions: HashMap<u64, Execution>,
    /// Each running job's start, and its execution if it has one.
    jobs: HashMap<u64, (u64, Option<u64>)>,
    execution_of_stage: HashMap<u64, u64>,
}

impl Application {
    /// Takes in an event, and gives back the run that it ends.
    pub fn apply(&mut self, event: Event, notes: &mut Notes) -> Result<Option<NativeRun>, Error> {
        let plan_of = |event: &ExecutionEvent| event.spark_plan_info.map_or_else(String::new, |plan| plan.get().into());
        match event {
            Event::ApplicationStart(moment) => (self.id, self.start) = (moment.application, Some(moment.time)),
            Event::ExecutorAdded(moment) => self.first_executor = self.first_executor.or(Some(moment.time)),
            Event::ExecutionStart(event) => {
                self.executions.insert(
                    event.execution_id,
                    Execution { start: event.time, plan: plan_of(&event), ..Default::default() },
                );
            }
            Event::PlanUpdate(event) => {
                if let Some(execution) = self.executions.get_mut(&event.execution_id) {
                    execution.plan = plan_of(&event);
                }
            }
            Event::DriverUpdates(event) => {
                if let Some(execution) = self.executions.get_mut(&event.execution_id) {
                    let set = event.accum_updates.iter().filter(|(_, value)| *value >= 0);
                    execution.driver_values.extend(set.map(|&(accumulator, value)| (accumulator, value as f64)));
                }
            }
            Event::ExecutionEnd(event) => return self.end_execution(&event, notes),
            Event::JobStart(job) => self.start_job(job),
            Event::JobEnd(job) => match self.jobs.remove(&job.id) {
                Some((_, Some(id))) => {
                    self.executions
                        .entry(id)
                        .and_modify(|execution| execution.last_job_failed = !job.outcome.succeeded());
                }
                Some((start, None)) if !job.outcome.succeeded() => {
                    return Ok(Some(self.failure(format!("job{}", job.id), start, job.time)));
                }
                Some((_, None)) => notes.add("left out: a job outside any SQL execution, which has no operators"),
                None => {}
            },
            Event::TaskEnd(task) => self.end_task(&task),
            Event::LogStart | Event::Other => {}
        }
        Ok(None)
    }

    pub fn end(self, notes: &mut Notes) {
        self.executions.iter().for_each(|_| notes.add("left out: a query that was still running where the log stops"));
    }

    fn start_job(&mut self, job: JobStart) {
        let execution = job.properties.and_then(|properties| properties.execution?.parse().ok());
        self.jobs.insert(job.id, (job.time, execution));
        if let Some(execution) = execution {
            self.execution_of_stage.extend(job.stages.iter().map(|&stage| (stage, execution)));
        }
    }

    fn end_task(&mut self, event: &TaskEnd) {
        let Some(execution) = self.execution_of_stage.get(&event.stage).and_then(|id| self.executions.get_mut(id))
        else {
            return;
        };
        let task = &event.task;
        let interval = (task.start, task.end.max(task.start));
        let work = task
            .partition
            .filter(|&partition| partition >= 0)
            .map_or((event.stage_attempt, task.index), |partition| (-1, partition));
        if !event.outcome.succeeded() || !execution.stages.entry(event.stage).or_default().finished.insert(work) {
            return execution.wasted.push(interval);
        }
        let stage = execution.stages.entry(event.stage).or_default();
        stage.tasks.push(interval);
        for (accumulator, value) in
            task.updates.iter().filter_map(|update| Some((update.accumulator, update.sql_metric()?)))
        {
            *stage.totals.entry(accumulator).or_default() += value;
        }
    }

    fn end_execution(&mut self, event: &ExecutionEvent, notes: &mut Notes) -> Result<Option<NativeRun>, Error> {
        let Some(execution) = self.executions.remove(&event.execution_id) else { return Ok(None) };
        // Adaptive execution cancels jobs that it no longer needs, so a failed job is the weaker sign.
        if event.error_message.map_or(execution.last_job_failed, |message| message.get() != "\"\"") {
            return Ok(Some(self.failure(event.execution_id.to_string(), execution.start, event.time)));
        }
        if execution.stages.is_empty() {
            notes.add("left out: a command that ran no stage of its own");
            return Ok(None);
        }
        let mut run = plan::run(&execution, event.time)?;
        self.place(&mut run, event.execution_id.to_string(), execution.start);
        if !std::mem::replace(&mut self.startup_logged, true) {
            run.startup_ms =
                self.first_executor.zip(self.start).map(|(ready, start)| ready.saturating_sub(start) as f64);
        }
        Ok(Some(run))
    }

    fn failure(&self, number: String, start: u64, end: u64) -> NativeRun {
        let mut run = NativeRun { failed_after_ms: Some(end.saturating_sub(start) as f64), ..Default::default() };
        self.place(&mut run, number, start);
        run
    }

    /// Queries compete for executors within their application only, so that is their host.
    fn place(&self, run: &mut NativeRun, number: String, start: u64) {
        run.instance = Some(format!("{}-{number}", self.id.as_deref().unwrap_or("spark")));
        (run.host, run.start_ms) = (self.id.clone(), Some(start as f64));
    }
}
