//! The plans that no other beats in both time and money.

use breakeven_engine::Plan;

use super::words::{self, Subject};
use crate::canvas::{Canvas, DISTINCT, Quantity, Rect, Stroke, Taken, counted};
use crate::chart::{Entry, Mark, Plot, Ruler, legend};

/// `front` is fastest first.
pub fn draw(canvas: &mut Canvas, subject: &Subject, front: &[Plan], deadline_ms: Option<f64>) {
    let note = format!("{} on the front: no other is both faster and cheaper.", counted(front.len(), "plan"));
    canvas.heading(&subject.title("time against money"), &(subject.fixed(&[]) + &note));
    let keys: Vec<String> = front.iter().map(words::systems).collect();
    let values: Vec<(f64, f64)> = front.iter().map(|plan| (plan.time_ms, plan.money.unwrap_or(0.0))).collect();

    // Of a long front, the legend lists both ends and plans evenly between.
    let count = front.len().min(DISTINCT);
    let listed: Vec<usize> = (0..count).map(|rank| rank * (front.len() - 1) / (count - 1).max(1)).collect();
    let listed_first = listed.iter().copied().chain((0..front.len()).filter(|plan| !listed.contains(plan)));
    let colours = canvas.palette.by_key(listed_first.clone().map(|plan| keys[plan].as_str()));
    let colour = |plan: usize| colours[keys[plan].as_str()];
    let entry = |(rank, &plan): (usize, &usize)| {
        Entry::new(Mark::Numbered(colour(plan), rank + 1), &keys[plan]).detail(words::costs(&front[plan]))
    };
    let mut entries: Vec<Entry> = listed.iter().enumerate().map(entry).collect();
    let limit = Stroke::new(canvas.ink.text, 1.0).dashed(true);
    entries.extend(
        deadline_ms.map(|deadline| Entry::new(Mark::Line(limit), format!("deadline: {}", words::time(deadline)))),
    );

    let room = legend::beside(canvas, &entries);
    let x = Ruler::holding("time", Quantity::Time, values.iter().map(|value| value.0).chain(deadline_ms)).padded();
    let y = Ruler::holding("price of a run", Quantity::Plain, values.iter().map(|value| value.1)).padded();
    let plot = Plot::new(canvas, room, x, y);
    plot.axes(canvas, true);
    if let Some((x, _)) = deadline_ms.map(|deadline| plot.point(deadline, 0.0)) {
        canvas.line(&[(x, plot.area.top), (x, plot.area.bottom())], limit);
    }
    // Stairs, because nothing lies between two plans: each tread is the least price within a time.
    let stairs = values.windows(2).flat_map(|pair| [pair[0], (pair[1].0, pair[0].1), pair[1]]);
    plot.line(canvas, stairs.collect(), canvas.ink.muted, 1.2);
    for plan in listed_first.rev() {
        let (time, money) = values[plan];
        let tip = format!("{}\n{}\nplan {}", keys[plan], words::costs(&front[plan]), front[plan].id);
        canvas.with_tip(&tip, |canvas| Mark::Circle(colour(plan)).draw(canvas, plot.point(time, money)));
    }
    let mut taken = Taken::default();
    for (rank, &plan) in listed.iter().enumerate() {
        let (x, y) = plot.point(values[plan].0, values[plan].1);
        let rooms = [(16.0, -15.0), (-16.0, 15.0)].map(|(right, down)| Rect::around((x + right, y + down), 20.0, 18.0));
        if let Some(room) = rooms.map(|room| room.within(plot.area)).into_iter().find(|&room| taken.claim(room)) {
            Mark::Numbered(colour(plan), rank + 1).draw(canvas, room.centre());
        }
    }
}
