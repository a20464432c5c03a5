//! The axes of a grid.

use super::{Axis, DEFAULT_RESOLUTION, MAX_RESOLUTION, SweepRequest};
use crate::error::{Code, Error, Result};
use crate::optimizer::Problem;
use crate::process::Scale;

impl SweepRequest {
    /// Refuses a resolution that is out of range.
    pub fn check(&self) -> Result<()> {
        let fields =
            [("resolution", self.resolution), ("x_resolution", self.x_resolution), ("y_resolution", self.y_resolution)];
        for (field, cells) in fields {
            if let Some(cells) = cells.filter(|cells| !(2..=MAX_RESOLUTION).contains(cells)) {
                let code = if cells < 2 { Code::Invalid } else { Code::TooLarge };
                return Err(Error::new(code, format!("an axis has 2 to {MAX_RESOLUTION} cells, not {cells}")).at(field));
            }
        }
        Ok(())
    }
}

impl Problem<'_> {
    /// The x and y axes of a sweep. One that is not named is chosen by sensitivity.
    pub fn axes(&self, request: &SweepRequest) -> Result<[Axis; 2]> {
        let [x, y] = self.axis_parameters(request, 2)?[..] else { return Err(too_few(2)) };
        Ok([self.x_axis(request, x)?, self.axis(y, "y", request.y_resolution, request.y_range, request)?])
    }

    /// The x axis alone.
    pub(crate) fn single_axis(&self, request: &SweepRequest) -> Result<(usize, Axis)> {
        let [x] = self.axis_parameters(request, 1)?[..] else { return Err(too_few(1)) };
        Ok((x, self.x_axis(request, x)?))
    }

    fn x_axis(&self, request: &SweepRequest, parameter: usize) -> Result<Axis> {
        self.axis(parameter, "x", request.x_resolution, request.x_range, request)
    }

    fn axis_parameters(&self, request: &SweepRequest, count: usize) -> Result<Vec<usize>> {
        request.check()?;
        let mut named = Vec::new();
        for (field, name) in [("x", &request.x), ("y", &request.y)].into_iter().take(count) {
            named.push(
                name.as_deref()
                    .map(|name| self.process.parameter(name))
                    .transpose()
                    .map_err(|error| error.at(field))?,
            );
        }
        if matches!(named[..], [Some(x), Some(y)] if x == y) {
            return Err(Error::invalid("x and y must be different parameters").at("y"));
        }
        let mut others = if named.contains(&None) { self.by_sensitivity()? } else { Vec::new() };
        others.retain(|other| !named.contains(&Some(*other)));
        let mut others = others.into_iter();
        Ok(named.into_iter().filter_map(|named| named.or_else(|| others.next())).collect())
    }

    fn axis(
        &self,
        parameter: usize,
        field: &str,
        own: Option<usize>,
        range: Option<[f64; 2]>,
        request: &SweepRequest,
    ) -> Result<Axis> {
        let (name, declared) = self.process.parameters().get_index(parameter).ok_or_else(|| too_few(2))?;
        let count = own.or(request.resolution).unwrap_or(DEFAULT_RESOLUTION);
        let [min, max] = range.unwrap_or([declared.min, declared.max]);
        check_range([min, max], declared.scale).map_err(|error| error.at(format!("{field}_range")))?;
        let mut values: Vec<f64> =
            (0..count).map(|at| declared.scale.between(min, max, at as f64 / (count - 1) as f64)).collect();
        // Tiles rely on rising values, which rounding could break in a very narrow range.
        values.sort_by(f64::total_cmp);
        Ok(Axis { parameter: name.clone(), scale: declared.scale, unit: declared.unit.clone(), values })
    }
}

pub(crate) fn check_range([min, max]: [f64; 2], scale: Scale) -> Result<()> {
    if !(min <= max && (max - min).is_finite()) {
        return Err(Error::invalid("give two finite numbers, the lower one first"));
    }
    if scale == Scale::Log && min <= 0.0 {
        return Err(Error::invalid("this parameter has a log scale, so its range must lie above 0"));
    }
    Ok(())
}

fn too_few(count: usize) -> Error {
    let cause = match count {
        1 => "this needs a process with a parameter; add one to its `parameters`, or draw a diagram of kind `graph`",
        _ => {
            "this needs a process with two parameters; add to its `parameters`, or draw a diagram of kind `curves` or `graph`"
        }
    };
    Error::invalid(cause).at("x")
}
