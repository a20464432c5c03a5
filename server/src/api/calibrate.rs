//! Calibration of the built-in operators.

use actix_web::{post, web};

use super::Routes;
use super::extract::Body;
use crate::context::Context;
use crate::error::Result;
use crate::operations::calibrate::{Calibration, CalibrationRequest, calibrate};

pub fn routes(routes: &mut Routes) {
    routes.service(calibrate_operators);
}

/// Calibrate the built-in operators
///
/// Times `filter` and `shed` on the server's machine and fits their entries, which takes several seconds. Nothing
/// is stored: `PUT` the answer's `model` to keep it.
#[utoipa::path(
    tag = "shedding",
    request_body = CalibrationRequest,
    responses(
        (status = 200, description = "The entries, and the model that holds them.", body = Calibration),
    ),
)]
#[post("/api/v1/calibrations")]
async fn calibrate_operators(
    context: Context,
    Body(request): Body<CalibrationRequest>,
) -> Result<web::Json<Calibration>> {
    context.heavy.run(move |cancel| calibrate(request, cancel, &|_| ())).await.map(web::Json)
}
