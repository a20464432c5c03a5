//! The next runs to measure: those expected to remove the most regret from a diagram per millisecond of running.
//!
//! This is the knowledge gradient for correlated beliefs (Frazier, Powell and Dayanik, 2009), summed over the diagram.

mod belief;

use std::f64::consts::{SQRT_2, TAU};

use breakeven_engine::sweep::SweepRequest;
use breakeven_engine::{Answer, Code, Error, Problem, Question, Result};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use self::belief::Belief;
use crate::summary::rounded;

const STEPS_PER_AXIS: usize = 11;
const USUAL_COUNT: usize = 5;
const MAX_COUNT: usize = 100;
/// Setting a run up is taken to cost this share of the diagram's mean best time, or trifling runs would always win.
const SETUP_SHARE: f64 = 0.05;
/// A winner is settled once it leads by this many standard deviations, which makes it 90% sure.
const SETTLED: f64 = 1.28;
/// A lead of less than this is not worth settling.
const TIE: f64 = 0.02;

/// Which diagram to settle, and with how many runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SuggestRequest {
    /// One axis of the diagram. Absent, it is chosen as for a sweep.
    pub x: Option<String>,
    /// The other axis.
    pub y: Option<String>,
    /// The most runs to suggest: 5 unless stated.
    #[schema(minimum = 1, maximum = 100)]
    pub count: Option<usize>,
}

/// What to measure next.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Suggestions {
    /// The most useful first. There are fewer than asked for if no further run could change the diagram.
    pub runs: Vec<SuggestedRun>,
    /// The share of the diagram in which the fastest system is less than 90% sure.
    pub unsettled: f64,
}

/// One run of the process, on one system as far as the process allows.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SuggestedRun {
    /// The system.
    pub system: String,
    /// The value of every parameter.
    pub at: IndexMap<String, f64>,
    /// How long the model expects it to take. Absent where the model lacks an entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_ms: Option<f64>,
    /// What it would teach.
    pub reason: String,
}

/// Chooses runs one after the other, each given those before it. Systems that lack an entry come first.
pub fn suggest(problem: &Problem<'_>, request: &SuggestRequest) -> Result<Suggestions> {
    let count = request.count.unwrap_or(USUAL_COUNT);
    if !(1..=MAX_COUNT).contains(&count) {
        return Err(Error::invalid(format!("ask for 1 to {MAX_COUNT} runs")).at("count"));
    }
    let points = points(problem, request)?;
    let answers = answers(problem, &points)?;
    let mut beliefs = beliefs(problem, &answers);
    let unsettled =
        (0..points.len()).filter(|&point| is_unsettled(&beliefs, point)).count() as f64 / points.len() as f64;

    let middle = points.len() / 2;
    let missing = missing_entries(problem, &answers[middle], &beliefs).into_iter().take(count);
    let mut runs: Vec<SuggestedRun> = missing
        .map(|(system, reason)| SuggestedRun { system, at: points[middle].clone(), expected_ms: None, reason })
        .collect();
    let best_times = answers.iter().flatten().map(|answer| answer.best.time_ms);
    let setup_ms = SETUP_SHARE * best_times.sum::<f64>() / points.len() as f64;
    while runs.len() < count {
        problem.cancel().check()?;
        let Some((system, point)) = most_telling(&beliefs, setup_ms) else { break };
        runs.push(SuggestedRun {
            system: beliefs[system].system.clone(),
            at: points[point].clone(),
            expected_ms: beliefs[system].time_ms(point),
            reason: reason(&beliefs, system, point),
        });
        beliefs[system].observe(point);
    }
    Ok(Suggestions { runs, unsettled: if beliefs.is_empty() { 1.0 } else { unsettled } })
}

/// A coarse grid over the diagram, at round values that a person can set up.
fn points(problem: &Problem<'_>, request: &SuggestRequest) -> Result<Vec<IndexMap<String, f64>>> {
    let parameters = problem.process().parameters();
    let mut axes: Vec<String> = Vec::new();
    for (field, name) in [("x", &request.x), ("y", &request.y)] {
        name.iter()
            .try_for_each(|name| problem.process().parameter(name).map(drop))
            .map_err(|error| error.at(field))?;
        axes.extend(name.clone().filter(|name| !axes.contains(name)));
    }
    // The engine picks axes by comparing plans, which a model with too few entries does not have.
    let sweep = SweepRequest { x: request.x.clone(), y: request.y.clone(), ..SweepRequest::default() };
    let picked = problem.axes(&sweep).into_iter().flatten().map(|axis| axis.parameter);
    for name in picked.chain(parameters.keys().cloned()) {
        if axes.len() < 2 && !axes.contains(&name) {
            axes.push(name);
        }
    }
    let mut points = vec![problem.at()];
    for name in axes {
        let parameter = &parameters[&name];
        let is_count = parameter.min.fract() == 0.0 && parameter.max - parameter.min >= 2.0 * STEPS_PER_AXIS as f64;
        let value = |step: usize| {
            let value =
                parameter.scale.between(parameter.min, parameter.max, step as f64 / (STEPS_PER_AXIS - 1) as f64);
            let is_wide = parameter.max.abs() >= 2.0 * parameter.min.abs();
            let value = if step.is_multiple_of(STEPS_PER_AXIS - 1) {
                value
            } else {
                rounded(value, if is_wide { 2 } else { 6 })
            };
            if is_count { value.round() } else { value }.clamp(parameter.min, parameter.max)
        };
        let with = |point: &IndexMap<String, f64>, step| {
            point.clone().into_iter().chain([(name.clone(), value(step))]).collect()
        };
        points = points.iter().flat_map(|point| (0..STEPS_PER_AXIS).map(|step| with(point, step))).collect();
    }
    Ok(points)
}

/// The plan of each system at each point, or why nothing can run there.
fn answers(problem: &Problem<'_>, points: &[IndexMap<String, f64>]) -> Result<Vec<Result<Answer>>> {
    let answer = |at: &IndexMap<String, f64>| {
        let asked = problem.question().clone();
        let question = Question { at: at.clone(), plan: None, best_only: true, per_system: Some(true), ..asked };
        let there = Problem::new(problem.process(), problem.model(), &question);
        match there.and_then(|there| there.cancelled_by(problem.cancel()).answer()) {
            Err(error) if error.code != Code::NoPlan => Err(error),
            outcome => Ok(outcome),
        }
    };
    points.iter().map(answer).collect()
}

fn beliefs(problem: &Problem<'_>, answers: &[Result<Answer>]) -> Vec<Belief> {
    let belief = |(system, file): (&String, _)| {
        let plan = |answer: &Result<Answer>| {
            let own = answer
                .as_ref()
                .ok()?
                .per_system
                .iter()
                .find(|own| own.system == *system && own.plan.systems.contains(system));
            own.map(|own| own.plan.clone())
        };
        let plans: Vec<_> = answers.iter().map(plan).collect();
        plans.iter().any(Option::is_some).then(|| Belief::new(system, file, problem.process().name(), plans))
    };
    problem.model().file().systems.iter().filter_map(belief).collect()
}

/// The systems that only the lack of a measurement keeps out, wholly or from some operators.
fn missing_entries(problem: &Problem<'_>, answer: &Result<Answer>, beliefs: &[Belief]) -> Vec<(String, String)> {
    let question = problem.question();
    let is_wanted = |system: &&String| {
        !question.without.contains(system) && question.only.as_ref().is_none_or(|only| only.contains(system))
    };
    match answer {
        Ok(answer) => (answer.excluded.iter().filter(|exclusion| exclusion.reason.contains("no entr")))
            .map(|exclusion| (exclusion.system.clone(), format!("it is kept out: {}", exclusion.reason)))
            .collect(),
        Err(_) if !beliefs.is_empty() => Vec::new(),
        Err(cause) => (problem.model().file().systems.keys().filter(is_wanted))
            .map(|system| (system.clone(), format!("nothing can run yet: {}", cause.message)))
            .collect(),
    }
}

/// The fastest of the other systems at a point, and how far it is from this one in ln(time).
fn rival(beliefs: &[Belief], system: usize, point: usize) -> Option<(usize, f64)> {
    let others = (0..beliefs.len()).filter(|&other| other != system);
    let (rival, time) =
        others.filter_map(|other| Some((other, beliefs[other].time_ms(point)?))).min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((rival, (beliefs[system].time_ms(point)? / time).ln()))
}

fn is_unsettled(beliefs: &[Belief], point: usize) -> bool {
    (0..beliefs.len()).any(|system| {
        rival(beliefs, system, point).is_some_and(|(rival, gap)| {
            let doubt = (beliefs[system].variance(point) + beliefs[rival].variance(point)).sqrt();
            gap >= 0.0 && gap + TIE < SETTLED * doubt
        })
    })
}

/// The system and the point.
fn most_telling(beliefs: &[Belief], setup_ms: f64) -> Option<(usize, usize)> {
    let mut best = (0.0, None);
    for (system, belief) in beliefs.iter().enumerate() {
        let gaps: Vec<Option<f64>> =
            (0..belief.plans.len()).map(|point| Some(rival(beliefs, system, point)?.1.abs())).collect();
        for (measured, time_ms) in (0..gaps.len()).filter_map(|point| Some((point, belief.time_ms(point)?))) {
            let shifts = belief.shifts(measured);
            let gain: f64 =
                gaps.iter().zip(&shifts).filter_map(|(gap, shift)| Some(expected_gain((*gap)?, shift.abs()))).sum();
            if gain > 1e-9 && gain / (time_ms + setup_ms) > best.0 {
                best = (gain / (time_ms + setup_ms), Some((system, measured)));
            }
        }
    }
    best.1
}

/// The expected regret removed where a prediction that is `gap` from its rival's moves by a normal `shift`.
fn expected_gain(gap: f64, shift: f64) -> f64 {
    let score = gap / shift;
    if score < 8.0 {
        shift * (-score * score / 2.0).exp() / TAU.sqrt() - gap * 0.5 * libm::erfc(score / SQRT_2)
    } else {
        0.0
    }
}

fn reason(beliefs: &[Belief], system: usize, point: usize) -> String {
    let outside = beliefs[system].plans[point].as_ref().and_then(|plan| plan.extrapolations.first());
    let shifts = beliefs[system].shifts(point);
    let contests = (0..shifts.len()).filter_map(|at| {
        rival(beliefs, system, at).map(|(rival, gap)| (rival, expected_gain(gap.abs(), shifts[at].abs())))
    });
    let against = contests.max_by(|a, b| a.1.total_cmp(&b.1)).map_or("", |(rival, _)| &beliefs[rival].system);
    match outside {
        Some(outside) => {
            let [least, most] = outside.measured.map(|size| rounded(size, 3));
            format!(
                "against {against}; `{}` has only been measured with {} from {least} to {most}",
                outside.entry, outside.size
            )
        }
        None => format!("against {against}; the runs so far leave it too close to call"),
    }
}
