//! A run in its engine's own words: what every reader produces and the Meaning step consumes.

/// A count of rows with their size. Either may be unknown.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Volume {
    pub rows: Option<f64>,
    /// Bytes per row.
    pub width: Option<f64>,
}

impl Volume {
    pub fn from_bytes(rows: Option<f64>, bytes: Option<f64>) -> Self {
        let width = rows.zip(bytes).map(|(rows, bytes)| bytes / rows).filter(|width| width.is_finite());
        Self { rows, width }
    }

    pub fn bytes(self) -> Option<f64> {
        if self.rows == Some(0.0) {
            Some(0.0)
        } else {
            Some(self.rows? * self.width?).filter(|bytes| bytes.is_finite())
        }
    }

    /// All of `volumes` together: unknown if there are none, or if any is unknown.
    pub fn total(volumes: &[Self]) -> Self {
        if volumes.is_empty() {
            return Self::default();
        }
        Self::from_bytes(volumes.iter().map(|each| each.rows).sum(), volumes.iter().map(|each| each.bytes()).sum())
    }
}

/// A predicate that an operator applied to its own output.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Filter {
    pub rows_tested: Option<f64>,
}

/// What a trace or a log says about each single operator, and a query plan does not.
#[derive(Debug, Clone, Default)]
pub(crate) struct Record {
    pub system: String,
    pub host: Option<String>,
    pub start_ms: Option<f64>,
    pub failed: bool,
    /// The first input, and all later ones together.
    pub inputs: [Volume; 2],
}

#[derive(Debug, Clone, Default)]
pub(crate) struct NativeOperator {
    /// What the rules match.
    pub name: String,
    /// The table or file that it reads or writes.
    pub subject: Option<String>,
    /// Positions of earlier operators. With a `record` this is only the one that came before.
    pub inputs: Vec<usize>,
    /// Earlier operators whose results its expressions use.
    pub subqueries: Vec<usize>,
    /// Its own elapsed time.
    pub time_ms: f64,
    /// The entry of [`NativeRun::stage_times_ms`] in which it has a share.
    pub stage: Option<usize>,
    /// Unknown rows of an operator that passes rows on are its input's.
    pub output: Volume,
    pub filter: Option<Filter>,
    /// A join whose output does not shrink with either side: outer, anti or mark.
    pub keeps_unmatched: bool,
    /// Part of the plan, but never started: its zeros are no measurement.
    pub never_ran: bool,
    pub record: Option<Record>,
}

/// One query or trace, with every operator after its inputs.
#[derive(Debug, Clone, Default)]
pub(crate) struct NativeRun {
    pub operators: Vec<NativeOperator>,
    /// Elapsed times that are known only for several operators together.
    pub stage_times_ms: Vec<f64>,
    /// Planning, or starting the engine.
    pub startup_ms: Option<f64>,
    /// Set if the run raised an error: the time until then.
    pub failed_after_ms: Option<f64>,
    pub start_ms: Option<f64>,
    pub host: Option<String>,
    pub process: Option<String>,
    pub instance: Option<String>,
}

/// The name under which a reader adds the step that hands a query's result to its client.
pub(crate) const REPLY: &str = "reply";

impl NativeRun {
    pub fn push(&mut self, operator: NativeOperator) -> usize {
        self.operators.push(operator);
        self.operators.len() - 1
    }

    /// Ends the plan in a sink. A plan that writes has one already.
    pub fn finish(&mut self, root: usize, writes: bool, time_ms: f64) {
        if writes {
            self.operators[root].time_ms += time_ms;
        } else {
            let output = Volume { rows: Some(0.0), width: None };
            self.push(NativeOperator { name: REPLY.into(), inputs: vec![root], time_ms, output, ..Default::default() });
        }
    }

    pub fn operator_time_ms(&self) -> f64 {
        self.operators.iter().map(|operator| operator.time_ms).sum()
    }

    /// Keeps the operators' shares and makes them add up to `total_ms`.
    pub fn scale_to(&mut self, total_ms: f64) {
        let times: Vec<f64> = self.operators.iter().map(|operator| operator.time_ms).collect();
        for (operator, time_ms) in self.operators.iter_mut().zip(share_out(total_ms, &times)) {
            operator.time_ms = time_ms;
        }
    }
}

/// `total` in proportion to `weights`, or evenly if they say nothing.
pub(crate) fn share_out(total: f64, weights: &[f64]) -> impl Iterator<Item = f64> {
    let sum: f64 = weights.iter().sum();
    let informative = sum > 0.0 && sum.is_finite();
    weights.iter().map(move |weight| if informative { total * (weight / sum) } else { total / weights.len() as f64 })
}
