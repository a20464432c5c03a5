//! The recommendation, in words.

use breakeven_engine::answer::{BreakEven, Direction, Event, Forecast, Step};
use breakeven_engine::{Answer, Level, Objective, Plan, Problem, Result};

use crate::canvas::{Canvas, Rect};
use crate::chart::Ruler;
use crate::figures::words::{self, Subject, clipped, percent, plain};

const PADDING: f64 = 16.0;
/// The table further down has them all.
const BREAK_EVENS: usize = 3;
const NAMED_OPERATORS: usize = 3;
const NOTABLE_CHANCE: f64 = 0.1;

/// What to call a plan beside the best one, at the question's level.
pub fn choice(problem: &Problem, plan: &Plan, best: &Plan) -> String {
    let systems = words::systems(plan);
    match problem.question().level {
        Level::System => systems,
        Level::Type => format!("{} ({systems})", problem.key(plan)),
        Level::Plan => {
            let change = |step: &Step| {
                let before = best.steps.iter().find(|before| before.operator == step.operator);
                match before.filter(|before| (&before.system, &before.variant) == (&step.system, &step.variant)) {
                    None => Some(format!("{} on {}", step.operator, words::placement(step))),
                    Some(before) if before.inputs != step.inputs => {
                        Some(format!("{} after {}", step.operator, step.inputs.join(" and ")))
                    }
                    Some(_) => None,
                }
            };
            let changes: Vec<String> = plan.steps.iter().filter_map(change).collect();
            match changes.len() {
                0 => format!("another plan on {systems}"),
                1..=NAMED_OPERATORS => format!("{systems}, with {}", changes.join(", ")),
                count => format!("{systems}, with {} and {} more changes", changes[..2].join(", "), count - 2),
            }
        }
    }
}

/// The ruler along which a break-even lies.
pub fn ruler(problem: &Problem, break_even: &BreakEven) -> Ruler {
    Ruler::over(&problem.process().parameters()[&break_even.parameter])
}

/// How a plan's cost compares with the best one's, which it exceeds by `share`.
fn comparison(objective: Objective, share: f64) -> String {
    let (verb, more, less) = match objective {
        Objective::Time => ("takes", "longer", "less time"),
        Objective::Money => ("costs", "more", "less"),
    };
    match share {
        f64::INFINITY => format!("{verb} {more}"),
        // Only a given plan can do that, since it is priced whatever else the question says.
        ..-1e-9 => format!("{verb} {} {less}, but the question rules it out", percent(-share)),
        _ => format!("{verb} {} {more}", percent(share.max(0.0))),
    }
}

fn sentences(problem: &Problem, subject: &Subject, answer: &Answer, given: Option<&Result<Plan>>) -> Vec<String> {
    let best = &answer.best;
    let more = |share: f64| comparison(subject.objective, share);
    let mut first = subject.fixed(&[]);
    first.extend(
        best.interval_ms.map(|interval| format!("Nine runs in ten should take {}. ", words::time_range(interval))),
    );
    let price = best.money.filter(|_| subject.objective == Objective::Time);
    first.extend(price.map(|money| format!("The price of a run is {}.", plain(money))));
    let mut sentences = vec![first];
    sentences.extend(given.map(|given| match given {
        Ok(plan) if plan.id == best.id => "The given plan is this one.".to_owned(),
        Ok(plan) => {
            let excess = plan.cost(subject.objective) / best.cost(subject.objective) - 1.0;
            format!("The given plan, on {}, {}.", words::systems(plan), more(excess))
        }
        Err(error) => format!("The given plan cannot be used: {}.", error.message),
    }));
    sentences.push(match answer.alternatives.first() {
        None => format!("No other choice of {} can run it.", words::choices(answer.level)),
        Some(second) => {
            let margin = second.margin.map(|margin| format!(": it {}", more(margin))).unwrap_or_default();
            let chance = answer
                .runner_up_chance
                .map(|chance| format!(" The chance that it is really better is {}.", percent(chance)));
            format!("The runner-up is {}{margin}.{}", choice(problem, second, best), chance.unwrap_or_default())
        }
    });
    // A slower plan that shares less with the best one can be the likelier to beat it.
    let chance = |plan: &Plan| plan.chance.unwrap_or(0.0);
    let likeliest = answer.alternatives.iter().skip(1).max_by(|one, other| chance(one).total_cmp(&chance(other)));
    let rival = likeliest.filter(|plan| chance(plan) > answer.runner_up_chance.unwrap_or(0.0).max(NOTABLE_CHANCE));
    sentences.extend(rival.map(|plan| {
        format!("A likelier rival is {}, with a chance of {}.", choice(problem, plan, best), percent(chance(plan)))
    }));
    sentences.extend(nearest(problem, answer).into_iter().map(|break_even| {
        let way = if break_even.direction == Direction::Above { "rises above" } else { "falls below" };
        let (parameter, then) = (clipped(&break_even.parameter), choice(problem, &break_even.plan, best));
        format!("If {parameter} {way} {}, the best is {then}.", ruler(problem, break_even).show(break_even.value))
    }));
    sentences.extend(answer.forecast.iter().map(|forecast| outlook(problem, forecast, best)));
    if answer.extrapolated {
        sentences.push(
            "This time lies beyond the measured data. Measure a run of this size before you rely on it.".to_owned(),
        );
    }
    sentences
}

/// The break-evens that lie closest to the point, as shares of their axes.
fn nearest<'a>(problem: &Problem, answer: &'a Answer) -> Vec<&'a BreakEven> {
    let distance = |break_even: &BreakEven| {
        let ruler = ruler(problem, break_even);
        (ruler.share(break_even.value) - ruler.share(answer.at[&break_even.parameter])).abs()
    };
    let mut break_evens: Vec<&BreakEven> = answer.break_evens.iter().collect();
    break_evens.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
    break_evens.truncate(BREAK_EVENS);
    break_evens
}

fn outlook(problem: &Problem, forecast: &Forecast, best: &Plan) -> String {
    let event = match forecast.event {
        Event::BreakEven => "the answer changes",
        Event::MemoryLimit => "this plan outgrows a limit",
        Event::Deadline => "this plan misses the deadline",
    };
    let then = forecast.plan.as_ref().map(|plan| format!("; the best is then {}", choice(problem, plan, best)));
    format!("At the given growth, {event} in {} months{}.", plain(forecast.months), then.unwrap_or_default())
}

pub fn draw(canvas: &mut Canvas, problem: &Problem, subject: &Subject, answer: &Answer, given: Option<&Result<Plan>>) {
    let (systems, time) = (words::systems(&answer.best), words::time(answer.best.time_ms));
    let headline = match answer.best.money.filter(|_| subject.objective == Objective::Money) {
        Some(money) => format!("Run it on {systems}: a price of {} a run, in about {time}.", plain(money)),
        None => format!("Run it on {systems}: about {time}."),
    };
    let (large, normal, width) = (canvas.font(20.0).bold(), canvas.font(14.0), canvas.room() - 2.0 * PADDING - 4.0);
    let mut blocks = vec![(large.wrap(&headline, width, 4), large)];
    blocks.extend(
        sentences(problem, subject, answer, given).iter().map(|sentence| (normal.wrap(sentence, width, 5), normal)),
    );
    blocks.retain(|(lines, _)| !lines.is_empty());

    let height: f64 = blocks.iter().map(|(lines, font)| lines.len() as f64 * font.line_height() + 5.0).sum();
    let panel = Rect::new(canvas.margin, canvas.top, canvas.room(), height + 2.0 * PADDING - 5.0);
    canvas.rect(panel, 0.0, Some(canvas.ink.panel), None);
    canvas.rect(Rect { width: 4.0, ..panel }, 0.0, Some(canvas.ink.text), None);
    let mut top = panel.top + PADDING;
    for (lines, font) in &blocks {
        top = canvas.lines((panel.left + 4.0 + PADDING, top), lines, *font) + 5.0;
    }
    canvas.top = panel.bottom();
}
