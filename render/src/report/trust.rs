//! How good the model is, and where it is guessing.

use breakeven_engine::model::{EntryFile, SystemFile};
use breakeven_engine::sweep::Grid;
use breakeven_engine::{Answer, Model};

use crate::canvas::{Canvas, counted};
use crate::chart::Table;
use crate::figures::regions;
use crate::figures::words::{percent, plain};

pub fn draw(canvas: &mut Canvas, model: &Model, answer: &Answer, grid: Option<&Grid>) {
    let file = model.file();
    let mut text = file.description.as_ref().map(|description| format!("{} ", description.trim())).unwrap_or_default();
    match &file.fit {
        None => {
            text += "The model does not say what it was fitted to, so its error is unknown and times have no intervals."
        }
        Some(fit) => {
            text += &format!("The model was fitted to {}.", counted(fit.runs as usize, "execution"));
            text.extend(
                fit.median_error
                    .map(|error| format!(" On executions that were held out, its median error is {}.", percent(error))),
            );
            match grid.and_then(|grid| grid.extrapolated.as_ref()).map(regions::share) {
                Some(0.0) => text += " The whole diagram lies within the measured data.",
                Some(share) => {
                    text += &format!(" In {} of the diagram, which is hatched, it is guessing.", percent(share))
                }
                None => {}
            }
            if !answer.extrapolated {
                text += " The recommended plan lies within the measured data.";
            }
        }
    }
    canvas.paragraph(&text, canvas.font(13.0), 12);

    if file.fit.is_some() {
        let mut table =
            Table::new(&["System", "Entries", "Executions", "Typical spread", "Most rows measured"], &[1, 2, 3, 4]);
        file.systems.iter().for_each(|(name, system)| table.push(summary(name, system)));
        canvas.top += 12.0;
        table.draw(canvas);
    }
    if !answer.best.extrapolations.is_empty() {
        let mut table = Table::new(&["Operator", "System", "Entry", "Size", "Here", "Measured"], &[4, 5]);
        for beyond in &answer.best.extrapolations {
            let names =
                [beyond.operator.as_deref().unwrap_or("the whole run"), &beyond.system, &beyond.entry, &beyond.size];
            let ([operator, system, entry, size], [least, most]) =
                (names.map(str::to_owned), beyond.measured.map(plain));
            table.push([operator, system, entry, size, plain(beyond.value), format!("{least} to {most}")]);
        }
        canvas.top += 26.0;
        canvas.heading("Where the recommended plan is a guess", "");
        table.draw(canvas);
    }
    if !answer.excluded.is_empty() {
        let mut table = Table::new(&["System", "Why"], &[]);
        for exclusion in &answer.excluded {
            let extent = if exclusion.partly { " (considered for the other operators)" } else { "" };
            table.push([exclusion.system.clone(), format!("{}{extent}", exclusion.reason)]);
        }
        canvas.top += 26.0;
        canvas.heading("Systems that were left out", "");
        table.draw(canvas);
    }
}

fn summary(name: &str, system: &SystemFile) -> [String; 5] {
    // An operator's own entries come from executions that its kind's entry counts already.
    let whole = system.processes.values().filter_map(|costs| costs.whole.as_ref());
    let entries: Vec<&EntryFile> = system.operators.values().chain(whole).collect();
    let runs = entries.iter().filter_map(|entry| entry.runs).reduce(u64::saturating_add);
    let mut spreads: Vec<f64> = entries.iter().filter_map(|entry| entry.spread).collect();
    spreads.sort_by(f64::total_cmp);
    let spread = spreads.get(spreads.len() / 2).map(|spread| format!("±{}", percent(spread.exp_m1())));
    let ranges = entries.iter().flat_map(|entry| ["in", "in2", "out"].map(|size| entry.measured.get(size)));
    let most_rows = ranges.flatten().map(|range| range[1]).reduce(f64::max).map(plain);
    let [runs, spread, most_rows] =
        [runs.map(|runs| runs.to_string()), spread, most_rows].map(|cell| cell.unwrap_or_else(|| "–".to_owned()));
    [name.to_owned(), entries.len().to_string(), runs, spread, most_rows]
}
