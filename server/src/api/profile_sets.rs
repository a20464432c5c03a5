//! Stored profile sets, and their single profiles.

use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse, delete, get, patch, put, web};
use breakeven_engine::document;
use breakeven_filter::{Algorithm, Profile, ProfileSet, Selectivity};
use breakeven_store::{Document, Written};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Routes;
use super::extract::{Body, Upload, accepts};
use super::respond::{self, conditional};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::operations::documents::{JSON, YAML};
use crate::operations::matching::sets;

pub fn routes(routes: &mut Routes) {
    routes.service(list_profile_sets).service(get_profile_set).service(put_profile_set).service(delete_profile_set);
    routes.service(get_profile).service(put_profile).service(delete_profile).service(change_profiles);
    routes.service(get_filter);
}

/// The stored profile sets.
#[derive(Serialize, ToSchema)]
struct ProfileSetList {
    /// By name.
    profile_sets: Vec<ProfileSetEntry>,
}

/// A profile set in a list.
#[derive(Serialize, ToSchema)]
struct ProfileSetEntry {
    /// The set's name.
    name: String,
    /// Its `ETag`, for `If-Match`.
    etag: String,
    /// When it last changed, in milliseconds since 1970.
    modified_ms: i64,
}

/// A profile, or `null` to remove the one of that name.
#[derive(Deserialize, ToSchema)]
#[serde(transparent)]
struct ProfileChange(Option<Profile>);

/// A profile set after a write.
#[derive(Serialize, ToSchema)]
struct ProfileCount {
    /// How many profiles it now has.
    profiles: usize,
}

/// How this server matches a profile set.
#[derive(Serialize, ToSchema)]
struct FilterDescription {
    /// How many profiles it has.
    profiles: usize,
    algorithm: Algorithm,
    /// What the profiles and the algorithm's structures take.
    memory_bytes: usize,
    /// The attributes, in the order in which they are now tested.
    order: Vec<Selectivity>,
}

/// List the profile sets
#[utoipa::path(tag = "matching", responses((status = 200, description = "The sets", body = ProfileSetList)))]
#[get("/api/v1/profile-sets")]
async fn list_profile_sets(context: Context) -> Result<HttpResponse> {
    let stored = sets::list(&context).await?.into_iter();
    let entries =
        stored.map(|each| ProfileSetEntry { name: each.name, etag: each.etag, modified_ms: each.modified_ms });
    Ok(HttpResponse::Ok().json(ProfileSetList { profile_sets: entries.collect() }))
}

/// Read a profile set
#[utoipa::path(
    tag = "matching",
    responses(
        (status = 200, description = "The set", content((ProfileSet = "application/json"), (ProfileSet = "application/yaml"))),
        (status = 304, description = "It still has the `ETag` in `If-None-Match`"),
    ),
)]
#[get("/api/v1/profile-sets/{name}")]
async fn get_profile_set(context: Context, request: HttpRequest, name: web::Path<String>) -> Result<HttpResponse> {
    let as_yaml = accepts(&request, YAML);
    let write = move |set: ProfileSet| match as_yaml {
        true => Ok(document::to_yaml(&set)?.into_bytes()),
        false => serde_json::to_vec(&set).map_err(Error::internal),
    };
    let (body, etag) = sets::read(&context, &name, write).await?;
    Ok(respond::document(&request, Document { content_type: if as_yaml { YAML } else { JSON }.to_owned(), etag, body }))
}

/// Store a profile set
///
/// It takes the place of any set of that name. `If-Match` and `If-None-Match: *` are optional.
#[utoipa::path(
    tag = "matching",
    request_body(content((ProfileSet = "application/json"), (ProfileSet = "application/yaml"))),
    responses((status = 200, description = "Replaced", body = ProfileCount), (status = 201, description = "Created", body = ProfileCount)),
)]
#[put("/api/v1/profile-sets/{name}")]
async fn put_profile_set(
    context: Context,
    request: HttpRequest,
    name: web::Path<String>,
    body: Upload,
) -> Result<HttpResponse> {
    let (written, profiles) = sets::put(&context, &name, body.0.into(), &|write| conditional(&request, write)).await?;
    Ok(respond::written(&written).json(ProfileCount { profiles }))
}

/// Delete a profile set
#[utoipa::path(tag = "matching", responses((status = 204, description = "Deleted")))]
#[delete("/api/v1/profile-sets/{name}")]
async fn delete_profile_set(context: Context, request: HttpRequest, name: web::Path<String>) -> Result<HttpResponse> {
    sets::delete(&context, &name, &|write| conditional(&request, write)).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Add, replace and remove several profiles
///
/// The body has profiles by name, and `null` for each one to remove. Either all changes are made or none.
/// `If-Match` takes the set's `ETag`.
#[utoipa::path(
    tag = "matching",
    request_body = IndexMap<String, ProfileChange>,
    responses((status = 200, description = "Changed", body = ProfileCount)),
)]
#[patch("/api/v1/profile-sets/{name}/profiles")]
async fn change_profiles(
    context: Context,
    request: HttpRequest,
    name: web::Path<String>,
    body: Body<IndexMap<String, ProfileChange>>,
) -> Result<HttpResponse> {
    let changes = body.0.into_iter().map(|(profile, change)| (profile, change.0)).collect();
    let changed = sets::change(&context, &name, changes, &|write| conditional(&request, write)).await?;
    Ok(HttpResponse::Ok().insert_header((header::ETAG, changed.etag)).json(ProfileCount { profiles: changed.profiles }))
}

/// Read one profile
#[utoipa::path(tag = "matching", responses((status = 200, description = "The profile", body = Profile)))]
#[get("/api/v1/profile-sets/{name}/profiles/{profile}")]
async fn get_profile(context: Context, path: web::Path<(String, String)>) -> Result<HttpResponse> {
    let (name, profile) = path.into_inner();
    let absent = no_profile(&name, &profile);
    let (found, etag) =
        sets::read(&context, &name, move |mut set| set.profiles.swap_remove(&profile).ok_or(absent)).await?;
    Ok(HttpResponse::Ok().insert_header((header::ETAG, etag)).json(found))
}

/// Add or replace one profile
///
/// Every batch of events that is sent after the answer sees it. `If-Match` takes the set's `ETag`.
#[utoipa::path(
    tag = "matching",
    request_body = Profile,
    responses((status = 200, description = "Replaced", body = ProfileCount), (status = 201, description = "Added", body = ProfileCount)),
)]
#[put("/api/v1/profile-sets/{name}/profiles/{profile}")]
async fn put_profile(
    context: Context,
    request: HttpRequest,
    path: web::Path<(String, String)>,
    body: Body<Profile>,
) -> Result<HttpResponse> {
    let (name, profile) = path.into_inner();
    let changed =
        sets::change(&context, &name, [(profile, Some(body.0))].into(), &|write| conditional(&request, write)).await?;
    let written = Written { etag: changed.etag, created: changed.added > 0 };
    Ok(respond::written(&written).json(ProfileCount { profiles: changed.profiles }))
}

/// Remove one profile
#[utoipa::path(tag = "matching", responses((status = 204, description = "Removed")))]
#[delete("/api/v1/profile-sets/{name}/profiles/{profile}")]
async fn delete_profile(
    context: Context,
    request: HttpRequest,
    path: web::Path<(String, String)>,
) -> Result<HttpResponse> {
    let (name, profile) = path.into_inner();
    let changed =
        sets::change(&context, &name, [(profile.clone(), None)].into(), &|write| conditional(&request, write)).await?;
    if changed.removed == 0 {
        return Err(no_profile(&name, &profile));
    }
    Ok(HttpResponse::NoContent().insert_header((header::ETAG, changed.etag)).finish())
}

/// Describe how a profile set is matched
#[utoipa::path(tag = "matching", responses((status = 200, description = "The filter", body = FilterDescription)))]
#[get("/api/v1/profile-sets/{name}/filter")]
async fn get_filter(context: Context, name: web::Path<String>) -> Result<HttpResponse> {
    let live = sets::filter(&context, &name).await?;
    let describe = move |_: &_| {
        let filter = live.filter.read();
        let (memory_bytes, order) = (filter.memory_bytes(), filter.attribute_order());
        Ok(FilterDescription { profiles: filter.len(), algorithm: filter.algorithm(), memory_bytes, order })
    };
    Ok(HttpResponse::Ok().json(context.heavy.run(describe).await?))
}

fn no_profile(set: &str, profile: &str) -> Error {
    Error::new(Code::NotFound, format!("the profile set `{set}` has no profile `{profile}`"))
}
