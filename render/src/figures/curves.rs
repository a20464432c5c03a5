//! Each choice's cost along one parameter, with the break-evens.

use breakeven_engine::Level;
use breakeven_engine::sweep::{Cells, Curves};

use super::regions::Overlay;
use super::words::{self, Subject};
use crate::canvas::{Anchor, Canvas, Colour, DISTINCT, Font, Rect, Stroke, Taken, counted};
use crate::chart::{Entry, Mark, Plot, Ruler, legend};
use crate::request::Format;

/// The room above the plot, for the strip of winners and the break-evens' values.
const HEAD: f64 = 42.0;
const STRIP: f64 = 18.0;
const MOST_POINTS: usize = 400;
const HOVER_STRIPS: usize = 100;

/// The position of the cheapest curve at a value.
fn winner(curves: &Curves, at: usize) -> Option<usize> {
    let winners = curves.curves.iter().enumerate().filter(|(_, curve)| curve.wins);
    let costs = winners.filter_map(|(position, curve)| Some((position, curve.costs[at]?)));
    costs.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(position, _)| position)
}

/// `beyond` is 1 along the axis where the best plan lies beyond the measured data.
pub fn draw(canvas: &mut Canvas, subject: &Subject, curves: &Curves, level: Level, beyond: Option<&Cells<u16>>) {
    let (parameter, values) = (&curves.x.parameter, &curves.x.values);
    let note = match curves.break_evens.len() {
        0 => "The answer does not change along this axis.".to_owned(),
        count => format!("The strip on top shows what wins, with {}.", counted(count, "break-even")),
    };
    let title = subject.title(&format!("{} by {}", subject.cost(), words::clipped(parameter)));
    canvas.heading(&title, &(subject.fixed(&[parameter]) + &note));

    // Those that win most come first, and so get the clearest colours.
    let winners: Vec<Option<usize>> = (0..values.len()).map(|at| winner(curves, at)).collect();
    let mut order: Vec<usize> = (0..curves.curves.len()).collect();
    order.sort_by_cached_key(|&curve| {
        std::cmp::Reverse((curves.curves[curve].wins, winners.iter().filter(|&&winner| winner == Some(curve)).count()))
    });
    let colours = canvas.palette.assign(order.iter().map(|&curve| curves.curves[curve].key.as_str()));
    let mut entries = Vec::new();
    for (rank, &curve) in order.iter().take(DISTINCT).enumerate() {
        let curve = &curves.curves[curve];
        if rank == 0 || curve.wins != curves.curves[order[rank - 1]].wins {
            let heading = format!("{} {}", subject.best(), if curve.wins { "somewhere" } else { "nowhere" });
            entries.push(Entry::new(Mark::Heading, words::capitalized(&heading)));
        }
        let (name, detail) = words::split_label(&curve.label, level, &subject.systems);
        let mark = if curve.wins {
            Mark::Numbered(colours[rank], rank + 1)
        } else {
            Mark::Line(Stroke::new(colours[rank].for_line(canvas.ink), 1.5))
        };
        entries.push(Entry::new(mark, name).detail(detail));
    }
    if order.len() > DISTINCT {
        entries.push(Entry::new(
            Mark::Line(Stroke::new(colours[DISTINCT], 1.5)),
            format!("{} more", order.len() - DISTINCT),
        ));
    }

    let beyond = beyond.and_then(Overlay::hatching);
    entries.extend(beyond.iter().map(Overlay::entry));

    let room = legend::beside(canvas, &entries);
    let costs = curves.curves.iter().flat_map(|curve| curve.costs.iter().flatten().copied());
    let y = Ruler::holding(subject.cost(), subject.quantity(), costs).padded();
    let plot =
        Plot::new(canvas, Rect { top: room.top + HEAD, height: room.height - HEAD, ..room }, Ruler::of(&curves.x), y);
    write!(canvas, r#"<g opacity=".45">"#);
    beyond.iter().for_each(|overlay| overlay.draw(canvas, &plot));
    writeln!(canvas, "</g>");
    plot.axes(canvas, true);
    break_evens(canvas, &plot, curves);
    for (rank, &curve) in order.iter().enumerate().rev() {
        let costs = &curves.curves[curve].costs;
        canvas.with_tip(&curves.curves[curve].label, |canvas| {
            line(canvas, &plot, values, |at| costs[at], colours[rank], 1.5)
        });
    }
    let mut taken = Taken::default();
    for (rank, &curve) in order.iter().enumerate().filter(|&(_, &curve)| curves.curves[curve].wins) {
        let wins = |at: usize| winners[at] == Some(curve);
        let won = |at: usize| curves.curves[curve].costs[at].filter(|_| wins(at) || wins(at.saturating_sub(1)));
        line(canvas, &plot, values, won, colours[rank], 4.0);
        strip(canvas, &plot, values.len(), wins, (colours[rank], rank), &mut taken);
    }
    if canvas.format == Format::Html {
        hover(canvas, subject, &plot, curves);
    }
}

/// Draws a curve, with gaps where it has no cost.
fn line(
    canvas: &mut Canvas,
    plot: &Plot,
    values: &[f64],
    cost: impl Fn(usize) -> Option<f64>,
    colour: Colour,
    width: f64,
) {
    let points: Vec<Option<(f64, f64)>> = (0..values.len()).map(|at| Some((values[at], cost(at)?))).collect();
    let stride = values.len().div_ceil(MOST_POINTS);
    for piece in points.split(Option::is_none).filter(|piece| !piece.is_empty()) {
        plot.line(canvas, piece.iter().step_by(stride).chain(piece.last()).flatten().copied().collect(), colour, width);
    }
}

/// Colours the strip above the plot where one curve wins.
fn strip(
    canvas: &mut Canvas,
    plot: &Plot,
    count: usize,
    wins: impl Fn(usize) -> bool,
    (colour, rank): (Colour, usize),
    taken: &mut Taken,
) {
    let edge = |at: usize| plot.at_shares(((at as f64 - 0.5) / (count - 1) as f64).clamp(0.0, 1.0), 0.0).0;
    let positions: Vec<usize> = (0..count).filter(|&at| wins(at)).collect();
    for run in positions.chunk_by(|one, other| one + 1 == *other) {
        let (left, right) = (edge(run[0]), edge(run[run.len() - 1] + 1));
        let room = Rect::new(left, plot.area.top - STRIP - 3.0, right - left, STRIP);
        canvas.rect(room, 0.0, Some(colour), Some(Stroke::new(canvas.ink.page, 0.6)));
        if rank < DISTINCT && room.width >= 15.0 && taken.claim(room) {
            let font = Font::new(11.0, colour.contrast()).bold().anchored(Anchor::Middle);
            canvas.text(room.centre(), &(rank + 1).to_string(), font);
        }
    }
}

fn break_evens(canvas: &mut Canvas, plot: &Plot, curves: &Curves) {
    let (font, mut taken) = (canvas.font(12.0).anchored(Anchor::Middle), Taken::default());
    let head = Rect { top: plot.area.top - HEAD, height: 16.0, ..plot.area };
    for break_even in &curves.break_evens {
        let (x, label) = (plot.point(break_even.value, 0.0).0, plot.x.show(break_even.value));
        let room = Rect::around((x, head.centre().1), font.width(&label) + 8.0, head.height).within(head);
        let is_labelled = taken.claim(room);
        // Those without a label stand back, or many of them would hide the curves.
        let (top, colour) =
            if is_labelled { (head.bottom(), canvas.ink.muted) } else { (plot.area.top, canvas.ink.rule) };
        canvas.line(&[(x, top), (x, plot.area.bottom())], Stroke::new(colour, 0.8).dashed(true));
        if is_labelled {
            canvas.text(room.centre(), &label, font);
        }
    }
}

/// Unseen strips, whose tips list the cheapest choices there.
fn hover(canvas: &mut Canvas, subject: &Subject, plot: &Plot, curves: &Curves) {
    let width = plot.area.width / HOVER_STRIPS as f64;
    for strip in 0..HOVER_STRIPS {
        let at = (2 * strip + 1) * curves.x.values.len() / (2 * HOVER_STRIPS);
        let mut costs: Vec<(f64, &str)> =
            curves.curves.iter().filter_map(|curve| Some((curve.costs[at]?, curve.label.as_str()))).collect();
        costs.sort_by(|one, other| one.0.total_cmp(&other.0));
        let line =
            |(cost, label): &(f64, &str)| format!("\n{}: {}", subject.quantity().show(*cost), words::clipped(label));
        let tip = format!("{} = {}", words::clipped(&curves.x.parameter), plot.x.show(curves.x.values[at]))
            + &costs.iter().take(5).map(line).collect::<String>();
        canvas.with_tip(&tip, |canvas| {
            write!(canvas, r#"<g pointer-events="fill">"#);
            canvas.rect(Rect { left: plot.area.left + strip as f64 * width, width, ..plot.area }, 0.0, None, None);
            write!(canvas, "</g>");
        });
    }
}
