//! The REST API, with routes filed by resource.

mod calibrate;
mod catalog;
mod extract;
mod feeds;
mod fit;
mod import;
mod matching;
mod node;
mod respond;
mod shed;
mod subscriptions;
mod watches;

use actix_web::{App, HttpServer};
use utoipa_actix_web::AppExt;

use crate::context::Context;
use crate::error::{Error, Result};

/// Where a module registers its handlers, for the router and for the OpenAPI document at once.
type Routes<'a> = utoipa_actix_web::service_config::ServiceConfig<'a>;

fn routes(routes: &mut Routes) {
    routes
        .configure(fit::routes)
        .configure(import::routes)
        .configure(catalog::routes)
        .configure(subscriptions::routes)
        .configure(watches::routes)
        .configure(node::routes)
        .configure(matching::routes)
        .configure(shed::routes)
        .configure(calibrate::routes);
}

pub fn serve(listener: std::net::TcpListener, context: Context) -> Result<actix_web::dev::Server> {
    let app = move || App::new().app_data(context.clone()).into_utoipa_app().configure(routes).into_app();
    Ok(HttpServer::new(app).h1_allow_half_closed(false).listen(listener).map_err(Error::internal)?.run())
}
