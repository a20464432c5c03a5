//! Puts processes and models into the store, and hands them out as documents.

use breakeven_engine::{Model, Process, document};
use breakeven_store::{Condition, Document, Write, Written};
use serde::de::IgnoredAny;

use super::documents::{JSON, Loaded, Stored, YAML, text_of};
use super::fit::logs_of;
use crate::context::Context;
use crate::error::{Error, Result};

/// A stored document as [`JSON`] or [`YAML`]. In the form that it was written in, it comes back byte for byte.
pub async fn read<T: Stored>(context: &Context, name: &str, media_type: &'static str) -> Result<Document> {
    let stored = context.store.get(T::COLLECTION, name).await?;
    if stored.content_type == media_type {
        return Ok(stored);
    }
    let lane = context.lane_for(stored.body.len());
    let convert = move |_: &_| {
        let file: T::File = document::parse(&text_of(&stored.body)?)?;
        let body = match media_type {
            YAML => document::to_yaml(&file)?.into_bytes(),
            _ => serde_json::to_vec(&file).map_err(Error::internal)?,
        };
        Ok(Document { content_type: media_type.to_owned(), body, ..stored })
    };
    lane.run(convert).await
}

pub async fn put_process(
    context: &Context,
    name: &str,
    body: impl AsRef<[u8]> + Send + 'static,
    condition: Condition,
) -> Result<Written> {
    let (_, write) = validated::<Process>(context, name, body).await?;
    Ok(context.store.write_one(write.when(condition)).await?)
}

/// A fitted model that keeps its `fit` section keeps its run logs.
pub async fn put_model(
    context: &Context,
    name: &str,
    body: impl AsRef<[u8]> + Send + 'static,
    condition: Condition,
) -> Result<Written> {
    let (model, write) = validated::<Model>(context, name, body).await?;
    let mut writes = vec![write.when(condition)];
    match Loaded::<Model>::stored(context, name).await {
        Ok(old) if old.file().fit.is_some() && old.file().fit == model.file().fit => {}
        Err(error) if !error.is_about_the_request() => return Err(error),
        _ => writes.push(Write::clear(&logs_of(name))),
    }
    Ok(context.store.write(writes).await?.swap_remove(0))
}

pub async fn delete_model(context: &Context, name: &str, condition: Condition) -> Result<()> {
    let writes = vec![Write::delete(Model::COLLECTION, name).when(condition), Write::clear(&logs_of(name))];
    Ok(context.store.write(writes).await.map(drop)?)
}

async fn validated<T: Stored>(
    context: &Context,
    name: &str,
    body: impl AsRef<[u8]> + Send + 'static,
) -> Result<(Loaded<T>, Write)> {
    let (name, lane) = (name.to_owned(), context.lane_for(body.as_ref().len()));
    let validate = move |_: &_| {
        let loaded = Loaded::parse(body.as_ref(), None)?;
        let text = text_of(body.as_ref())?;
        let content_type = if serde_json::from_str::<IgnoredAny>(&text).is_ok() { JSON } else { YAML };
        Ok((loaded, Write::put(T::COLLECTION, &name, content_type, text)))
    };
    lane.run(validate).await
}
