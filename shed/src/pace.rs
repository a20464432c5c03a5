//! Spreads a window's bits over its rows, without knowing the later ones.

/// What one row's values may cost, in bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// On average, if the window is to end just under its capacity.
    pub(crate) usual: f64,
    /// At the very most.
    pub(crate) most: f64,
}

/// Keeps track of what rows need before any value is sent.
#[derive(Default)]
pub(crate) struct Pace {
    outline_bits: f64,
}

impl Pace {
    pub(crate) fn observe_outline(&mut self, bits: f64) {
        // A stream's name comes once, and says little about the rows to come.
        self.outline_bits += (bits.min(4.0 * self.outline_bits + 16.0) + 1e-9 - self.outline_bits) / 128.0;
    }

    /// `rows_left` counts this row, and `rows` all of the window.
    pub(crate) fn allowance(&self, bits_left: f64, rows_left: f64, rows: f64) -> Allowance {
        // Planning for a few rows more than will come leaves a cushion, so that the last rows are neither starved
        // nor flooded by the luck of those before them.
        let cushion = 0.9 * rows.sqrt();
        let later = rows_left - 1.0;
        let reserve = self.outline_bits * later + (3.0 * later).min(48.0 + 2.0 * (self.outline_bits * later).sqrt());
        let free = bits_left - reserve;
        Allowance { usual: (free / (rows_left + cushion)).max(0.0), most: free }
    }
}

/// Foresees how many more rows a window of time will bring, from the streams' rate so far.
#[derive(Default)]
pub(crate) struct Arrivals {
    previous_window_rows: Option<f64>,
    recent_rows: f64,
    recent_time: f64,
}

impl Arrivals {
    /// `new_rows` of the window's `rows` came in the last `elapsed`, and it is now `now`; times are shares of the
    /// window.
    pub(crate) fn still_to_come(&mut self, rows: usize, new_rows: usize, elapsed: f64, now: f64) -> f64 {
        self.recent_rows += new_rows as f64 - self.recent_rows / 32.0;
        self.recent_time += elapsed - self.recent_time / 32.0;
        let (prior_rows, prior_time) = self.previous_window_rows.map_or((0.0, 0.0), |rows| (0.1 * rows, 0.1));
        let steady = (rows as f64 + prior_rows) / (now + prior_time);
        // The recent rate is noisy, so it counts only when it shows a real burst.
        let rate = steady.max(0.7 * self.recent_rows / self.recent_time);
        let expected = (rate * (1.0 - now)).min(1e9);
        expected + expected.sqrt()
    }

    pub(crate) fn close_window(&mut self, rows: usize) {
        self.previous_window_rows = Some(rows as f64);
    }
}
