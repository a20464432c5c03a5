//! How much an attribute of a stream varies, once single spikes are smoothed away.

/// Values in the simple average; the exponential one has the same centre of mass.
const SPAN: usize = 8;
/// The variance looks back over about this many rows.
const MEMORY_ROWS: f64 = 128.0;

#[derive(Clone, Copy)]
pub(super) enum Average {
    Simple,
    Exponential,
}

/// The recent variance of a moving average.
#[derive(Clone, Copy, Default)]
pub(super) struct Importance {
    recent: [f64; SPAN],
    count: usize,
    smoothed: f64,
    mean: f64,
    pub(super) variance: f64,
}

impl Importance {
    #[inline]
    pub(super) fn observe(&mut self, value: f64, average: Average) {
        if self.count == 0 {
            *self = Self { recent: [value; SPAN], count: 0, smoothed: value, mean: value, variance: 0.0 };
        }
        self.count += 1;
        self.smoothed = match average {
            Average::Simple => {
                self.recent[self.count % SPAN] = value;
                self.recent.iter().sum::<f64>() / SPAN as f64
            }
            // The tiny terms keep averages of zeros from fading into slow subnormal numbers.
            Average::Exponential => self.smoothed + (value + 1e-130 - self.smoothed) * (2.0 / (SPAN + 1) as f64),
        };
        let deviation = self.smoothed + 1e-130 - self.mean;
        self.mean += deviation / MEMORY_ROWS;
        self.variance += (deviation * deviation + 1e-260 - self.variance) / MEMORY_ROWS;
    }
}
