//! The REST API, with routes filed by resource.

mod access;
mod calibrate;
mod catalog;
mod documents;
mod extract;
mod feeds;
mod fit;
mod health;
mod import;
mod matching;
mod node;
mod pages;
mod profile_sets;
mod questions;
mod respond;
mod server;
mod shed;
mod specification;
mod subscriptions;
mod sweeps;
mod watches;

pub use access::Access;
pub use server::serve;
pub use specification::{SPECIFICATION, json_schema};

/// Where a module registers its handlers, for the router and for the OpenAPI document at once.
type Routes<'a> = utoipa_actix_web::service_config::ServiceConfig<'a>;

fn routes(routes: &mut Routes) {
    routes
        .configure(questions::routes)
        .configure(sweeps::routes)
        .configure(documents::routes)
        .configure(fit::routes)
        .configure(import::routes)
        .configure(catalog::routes)
        .configure(subscriptions::routes)
        .configure(watches::routes)
        .configure(node::routes)
        .configure(profile_sets::routes)
        .configure(matching::routes)
        .configure(shed::routes)
        .configure(calibrate::routes)
        .configure(health::routes);
}
