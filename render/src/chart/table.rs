//! A table whose columns share the page's width.

use crate::canvas::{Anchor, Canvas, Colour, Font, Rect, Stroke};

const PADDING: f64 = 16.0;
const SWATCH: f64 = 16.0;
const MOST_LINES: usize = 4;
const MOST_ROWS: usize = 40;

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    pub swatch: Option<Colour>,
    pub bold: bool,
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), swatch: None, bold: false }
    }
}

impl Cell {
    fn indent(&self) -> f64 {
        if self.swatch.is_some() { SWATCH } else { 0.0 }
    }
}

pub struct Table {
    /// Each heading, and whether its column holds numbers.
    columns: Vec<(String, bool)>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// The columns at the positions `numbers` are aligned right.
    pub fn new(headings: &[&str], numbers: &[usize]) -> Self {
        let column = |(position, &heading): (usize, &&str)| (heading.to_owned(), numbers.contains(&position));
        Self { columns: headings.iter().enumerate().map(column).collect(), rows: Vec::new() }
    }

    pub fn push<const N: usize>(&mut self, row: [String; N]) {
        self.rows.push(row.map(Cell::from).into());
    }

    /// Columns that need less than an equal share keep what they need, and the others share the rest.
    /// What is left over goes between them.
    fn widths(&self, font: Font, room: f64) -> Vec<f64> {
        let needed = |column: usize| {
            let cells = self.rows.iter().take(MOST_ROWS).map(|row| &row[column]);
            let widths = cells.map(|cell| Font { bold: cell.bold, ..font }.width(&cell.text) + cell.indent());
            widths.fold(font.bold().width(&self.columns[column].0), f64::max) + PADDING + 1.0
        };
        let mut widths: Vec<f64> = (0..self.columns.len()).map(needed).collect();
        let mut narrowest_first: Vec<usize> = (0..widths.len()).collect();
        narrowest_first.sort_by(|&one, &other| widths[one].total_cmp(&widths[other]));
        let mut left = room;
        for (done, &column) in narrowest_first.iter().enumerate() {
            widths[column] = widths[column].min(left / (widths.len() - done) as f64);
            left -= widths[column];
        }
        widths
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let widths = self.widths(canvas.font(12.0), canvas.room());
        let headings: Vec<Cell> =
            self.columns.iter().map(|column| Cell { bold: true, ..column.0.as_str().into() }).collect();
        self.row(canvas, &headings, &widths, canvas.muted(11.0), canvas.ink.muted);
        for row in self.rows.iter().take(MOST_ROWS) {
            self.row(canvas, row, &widths, canvas.font(12.0), canvas.ink.rule);
        }
        if self.rows.len() > MOST_ROWS {
            canvas.top += 6.0;
            canvas.paragraph(&format!("and {} more", self.rows.len() - MOST_ROWS), canvas.muted(12.0), 1);
        }
    }

    fn row(&self, canvas: &mut Canvas, cells: &[Cell], widths: &[f64], font: Font, rule: Colour) {
        let (mut left, top) = (canvas.margin, canvas.top + 5.0);
        let mut bottom = top + font.line_height();
        // A last column of numbers ends at the margin.
        let ends_in_number = self.columns.last().is_some_and(|column| column.1);
        let spare = canvas.room() - widths.iter().sum::<f64>();
        let gap = if ends_in_number {
            (spare + PADDING) / (widths.len() - 1).max(1) as f64
        } else {
            spare / widths.len() as f64
        };
        for ((cell, &width), &(_, is_number)) in cells.iter().zip(widths).zip(&self.columns) {
            let font = Font { bold: cell.bold, ..font };
            if cell.swatch.is_some() {
                canvas.rect(Rect::new(left, top + 2.5, 11.0, 11.0), 2.0, cell.swatch, None);
            }
            let lines = font.wrap(&cell.text, width - PADDING - cell.indent(), MOST_LINES);
            bottom = bottom.max(match is_number {
                true => canvas.lines((left + width - PADDING, top), &lines, font.anchored(Anchor::End)),
                false => canvas.lines((left + cell.indent(), top), &lines, font),
            });
            left += width + gap;
        }
        canvas.top = bottom + 5.0;
        canvas.line(&[(canvas.margin, canvas.top), (canvas.width - canvas.margin, canvas.top)], Stroke::new(rule, 0.8));
    }
}
