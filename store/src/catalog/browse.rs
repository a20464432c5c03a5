//! Reads the catalog.

use std::collections::BTreeSet;

use serde::Serialize;
use tokio::sync::OwnedSemaphorePermit;

use super::classes::Hierarchy;
use super::resource::{Resource, describe};
use super::statement::{CLASS, local_name};
use crate::database::{Connection, Value, values};
use crate::rules::in_time;
use crate::{Error, Result, Rule, Store};

/// The catalog at one moment.
pub struct Catalog {
    database: Connection,
    _place: Option<OwnedSemaphorePermit>,
}

/// A class that has resources.
#[derive(Debug, Clone, Serialize, utoipa::ToSchema)]
pub struct Class {
    /// Its IRI.
    pub id: String,
    /// Its local name.
    pub name: String,
    /// How many resources have this class or a subclass of it.
    pub resources: i64,
    /// Its direct superclasses.
    pub superclasses: Vec<String>,
}

/// A resource with its place in the catalog.
#[derive(Debug, Clone, Serialize, utoipa::ToSchema)]
pub struct ResourceDetails {
    /// The resource.
    pub resource: Resource,
    /// What describes it: `catalog/NAME`, `models/NAME` or `upstream`.
    pub sources: Vec<String>,
    /// The first 1,000 resources that reference it.
    pub referenced_by: Vec<String>,
}

/// A part of what a rule selects.
#[derive(Debug, Clone, Serialize, utoipa::ToSchema)]
pub struct SearchResults {
    /// By id.
    pub resources: Vec<Resource>,
    /// How many resources the rule selects in all.
    pub total: usize,
}

impl Store {
    /// At most `limit` of the resources that a rule selects, after the first `offset`.
    pub async fn search(&self, rule: Rule, offset: usize, limit: usize) -> Result<SearchResults> {
        let mut catalog = self.catalog().await?;
        let search = async move {
            let ids = catalog.search(&rule).await?;
            let rest = ids.get(offset..).unwrap_or_default();
            Ok(SearchResults { resources: catalog.describe(&rest[..rest.len().min(limit)]).await?, total: ids.len() })
        };
        self.aside(search).await
    }

    /// The catalog as it is now. It holds a connection until it is dropped.
    pub async fn catalog(&self) -> Result<Catalog> {
        let place = self.0.searches.clone().acquire_owned().await.ok();
        Ok(Catalog { database: self.0.pool.snapshot().await?, _place: place })
    }
}

impl Catalog {
    /// The ids of the resources that a rule selects, in order.
    pub async fn search(&mut self, rule: &Rule) -> Result<Vec<String>> {
        let search = async {
            let mut ids = BTreeSet::new();
            for conjunction in &rule.conjunctions {
                ids.extend(conjunction.search(&mut self.database).await?.into_iter().map(|found| found.resource));
            }
            Ok(ids.into_iter().collect())
        };
        in_time(search).await
    }

    /// Those of these resources that exist, by id.
    pub async fn describe(&mut self, ids: &[String]) -> Result<Vec<Resource>> {
        Ok(describe(&mut self.database, ids).await?.into_values().collect())
    }

    /// One resource, which must exist.
    pub async fn details(&mut self, id: &str) -> Result<ResourceDetails> {
        let resource = describe(&mut self.database, &[id]).await?.remove(id);
        let resource = resource.ok_or_else(|| Error::not_found("the catalog", id))?;
        let sources = "SELECT DISTINCT source || '' FROM atoms WHERE subject = $1 AND source <> '' ORDER BY 1";
        let referrers = "SELECT DISTINCT subject || '' FROM atoms WHERE key = $1 AND is_link = 1 ORDER BY 1 LIMIT 1000";
        let sources = self.database.texts(sources, values![id]).await?;
        Ok(ResourceDetails { resource, sources, referenced_by: self.database.texts(referrers, values![id]).await? })
    }

    /// The classes that have resources, by id.
    pub async fn classes(&mut self) -> Result<Vec<Class>> {
        let stated = "SELECT DISTINCT key FROM atoms WHERE name = '#type' AND is_link = 1";
        let stated = self.database.texts(stated, values![]).await?;
        let Hierarchy(mut parents) = Hierarchy::above(&mut self.database, Value::list(stated)).await?;
        let count = "SELECT list.value, (SELECT COUNT(*) FROM atoms a WHERE a.key = list.value AND a.name = $2)
                     FROM LIST($1) ORDER BY 1";
        let rows = self.database.run(count, values![Value::list(parents.keys()), CLASS]).await?;
        let classes = rows.into_iter().map(|mut row| {
            let id = row.text();
            let superclasses = parents.remove(&id).unwrap_or_default();
            Class { name: local_name(&id).to_owned(), id, resources: row.integer(), superclasses }
        });
        Ok(classes.collect())
    }
}
