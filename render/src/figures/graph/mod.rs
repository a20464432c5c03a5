//! A plan as a graph, coloured by system.

mod layout;

use breakeven_engine::answer::{Step, Transfer};
use breakeven_engine::{Model, Plan, Result};
use indexmap::IndexMap;

use self::layout::Layout;
use super::words::{self, Subject};
use crate::canvas::{Anchor, Canvas, Colour, DISTINCT, Font, Point, Px, Rect, Stroke, Stroked, Through};
use crate::chart::{Entry, Mark, legend};

const BOX_WIDTH: f64 = 170.0;
const HEAD: f64 = 20.0;
const LINE: f64 = 15.0;
const ROW_GAP: f64 = 28.0;
/// Beyond this, text is too small to read, and the page is made wider in its place.
pub const SMALLEST_SCALE: f64 = 0.7;

pub type SystemColours<'a> = IndexMap<&'a str, Colour>;

fn is_used(system: &str, plans: &[&Plan]) -> bool {
    plans.iter().any(|plan| plan.systems.iter().any(|used| used == system))
}

/// A system has one colour in all plans of a model, unless the model has more systems than there are colours.
pub fn system_colours<'a>(canvas: &Canvas, model: &'a Model, plans: &[&Plan]) -> SystemColours<'a> {
    let mut names: Vec<&str> = model.file().systems.keys().map(String::as_str).collect();
    let has_many = names.len() > DISTINCT;
    names.sort_by_key(|&name| (has_many && !is_used(name, plans), name));
    canvas.palette.by_key(names)
}

pub struct Graph<'a> {
    plan: &'a Plan,
    layout: Layout,
    /// By step, the transfers of its output.
    transfers: Vec<Vec<&'a Transfer>>,
    /// Where each row starts, and then where another would.
    tops: Vec<f64>,
}

impl<'a> Graph<'a> {
    pub fn new(plan: &'a Plan) -> Result<Self> {
        let of = |step: &Step| plan.transfers.iter().filter(|transfer| transfer.operator == step.operator).collect();
        let transfers = plan.steps.iter().map(of).collect();
        let mut graph = Self { plan, layout: Layout::new(plan, BOX_WIDTH)?, transfers, tops: vec![0.0] };
        for row in 0..graph.layout.rows.len() {
            let tallest = graph.layout.rows[row].iter().map(|&slot| graph.box_height(slot)).fold(0.0, f64::max);
            graph.tops.push(graph.tops[row] + tallest + ROW_GAP);
        }
        Ok(graph)
    }

    pub fn width(&self) -> f64 {
        self.layout.width + 4.0
    }

    fn box_height(&self, slot: usize) -> f64 {
        self.transfers.get(slot).map_or(0.0, |transfers| HEAD + 8.0 + LINE * (2 + transfers.len()) as f64)
    }

    fn room(&self, slot: usize) -> Rect {
        let place = &self.layout.slots[slot];
        Rect::new(place.x - BOX_WIDTH / 2.0, self.tops[place.row], BOX_WIDTH, self.box_height(slot))
    }

    /// Draws it in the middle of `width` from the corner, smaller if need be, and returns its bottom.
    /// The steps that `is_faint` holds for stand back.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        (left, top): Point,
        width: f64,
        colours: &SystemColours,
        is_faint: &dyn Fn(&Step) -> bool,
    ) -> f64 {
        let scale = (width / self.width()).min(1.0);
        let left = left + (width - self.layout.width * scale) / 2.0;
        writeln!(canvas, r#"<g transform="matrix({scale:.4} 0 0 {scale:.4} {} {})">"#, Px(left), Px(top));
        self.layout.edges.iter().for_each(|edge| self.edge(canvas, edge));
        for (position, step) in self.plan.steps.iter().enumerate() {
            let colour = colours.get(step.system.as_str()).copied().unwrap_or(canvas.ink.muted);
            let tip = format!("{} on {}\n{}", step.operator, words::placement(step), step.kind);
            canvas.with_tip(&tip, |canvas| self.step(canvas, position, colour, is_faint(step)));
        }
        writeln!(canvas, "</g>");
        top + (self.tops[self.tops.len() - 1] - ROW_GAP).max(0.0) * scale
    }

    fn edge(&self, canvas: &mut Canvas, edge: &[usize]) {
        let (slots, input, reader) = (&self.layout.slots, edge[0], edge[edge.len() - 1]);
        // Several edges into a box arrive side by side, in the order that they come from.
        let before = |edge: &[usize]| slots[edge[edge.len() - 2]].x;
        let arrivals: Vec<f64> =
            self.layout.edges.iter().filter(|other| other.last() == Some(&reader)).map(|other| before(other)).collect();
        let rank = arrivals.iter().filter(|&&x| x < before(edge)).count();
        let aside =
            (rank as f64 - (arrivals.len() - 1) as f64 / 2.0) * (BOX_WIDTH * 0.8 / arrivals.len() as f64).min(40.0);
        let tip = (slots[reader].x + aside, self.tops[slots[reader].row]);

        let moves = self.plan.steps[input].system != self.plan.steps[reader].system;
        let stroke =
            if moves { Stroke::new(canvas.ink.text, 1.6).dashed(true) } else { Stroke::new(canvas.ink.muted, 1.2) };
        write!(
            canvas,
            r#"<path fill="none"{} d="{}"#,
            Stroked(Some(stroke)),
            Through(&[(slots[input].x, self.room(input).bottom())])
        );
        for pair in edge.windows(2) {
            let (from, top) = (slots[pair[0]].x, self.tops[slots[pair[1]].row]);
            let (to, end) = if pair[1] == reader { (tip.0, top - 6.0) } else { (slots[pair[1]].x, top) };
            let [from, start, middle, to, end] = [from, top - ROW_GAP, (top - ROW_GAP).midpoint(end), to, end].map(Px);
            write!(canvas, "V{start}C{from} {middle} {to} {middle} {to} {end}");
        }
        writeln!(canvas, r#""/>"#);
        canvas.polygon(&[tip, (tip.0 - 3.8, tip.1 - 7.0), (tip.0 + 3.8, tip.1 - 7.0)], stroke.colour, None);
    }

    fn step(&self, canvas: &mut Canvas, position: usize, colour: Colour, is_faint: bool) {
        let (step, room, ink) = (&self.plan.steps[position], self.room(position), canvas.ink);
        let colour = if is_faint { colour.towards(ink.page, 0.75) } else { colour };
        canvas.rect(
            room,
            5.0,
            Some(colour.towards(ink.page, 0.88)),
            Some(Stroke::new(if is_faint { ink.rule } else { colour.for_line(ink) }, 1.2)),
        );
        canvas.rect(Rect { height: HEAD, ..room }, 5.0, Some(colour), None);
        canvas.rect(Rect { top: room.top + HEAD / 2.0, height: HEAD / 2.0, ..room }, 0.0, Some(colour), None);
        let row = |canvas: &mut Canvas, y: f64, text: &str, value: &str, font: Font| {
            let value = font.shorten(value, BOX_WIDTH * 0.55);
            canvas.text((room.left + 7.0, y), &font.shorten(text, BOX_WIDTH - 20.0 - font.width(&value)), font);
            canvas.text((room.right() - 7.0, y), &value, font.anchored(Anchor::End));
        };
        let name = Font::new(12.0, if is_faint { ink.muted } else { colour.contrast() }).bold();
        row(canvas, room.top + HEAD / 2.0, &step.operator, "", name);
        let (y, small) = (room.top + HEAD + 4.0 + LINE / 2.0, canvas.muted(11.0));
        let main = if is_faint { small } else { canvas.font(11.0) };
        row(canvas, y, &step.system, &step.time_ms.map(words::time).unwrap_or_default(), main.bold());
        let times = step.executions.filter(|&count| count != 1.0).map(|count| format!("{}× ", words::plain(count)));
        let count = words::plain(step.rows_out);
        let rows = format!("{}{count} {}", times.unwrap_or_default(), if count == "1" { "row" } else { "rows" });
        row(canvas, y + LINE, step.variant.as_deref().unwrap_or(step.kind.as_str()), &rows, small);
        for (line, transfer) in self.transfers[position].iter().enumerate() {
            row(
                canvas,
                y + LINE * (2 + line) as f64,
                &format!("→ {}", transfer.to),
                &words::time(transfer.time_ms),
                main,
            );
        }
    }
}

/// Explains the colours and edges of the plans.
pub fn key(canvas: &mut Canvas, colours: &SystemColours, plans: &[&Plan]) {
    let used = colours.iter().filter(|(name, _)| is_used(name, plans));
    let mut entries: Vec<Entry> = used.map(|(name, &colour)| Entry::new(Mark::Swatch(colour), *name)).collect();
    if plans.iter().any(|plan| !plan.transfers.is_empty()) {
        entries
            .push(Entry::new(Mark::Line(Stroke::new(canvas.ink.text, 1.6).dashed(true)), "transfer between systems"));
    }
    canvas.top += 22.0;
    legend::across(canvas, &entries);
}

/// A plan's systems and costs, in a sentence.
pub fn summary(plan: &Plan) -> String {
    let startup = (plan.startup_ms > 0.0).then(|| format!(", with {} of start-up", words::time(plan.startup_ms)));
    let caveat = if plan.extrapolations.is_empty() { "" } else { " That lies beyond the measured data." };
    format!("On {}: {}{}.{caveat}", words::systems(plan), words::costs(plan), startup.unwrap_or_default())
}

pub fn draw(canvas: &mut Canvas, subject: &Subject, graph: &Graph, colours: &SystemColours) {
    canvas.widen(graph.width() * SMALLEST_SCALE);
    canvas.heading(&subject.title(&format!("plan {}", graph.plan.id)), &(subject.fixed(&[]) + &summary(graph.plan)));
    canvas.top = graph.draw(canvas, (canvas.margin, canvas.top), canvas.room(), colours, &|_| false);
    key(canvas, colours, &[graph.plan]);
}
