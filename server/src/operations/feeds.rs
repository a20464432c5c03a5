//! Reads a subscription's or a watch's feed, waiting for changes if need be.

use std::time::Duration;

use breakeven_store::{FeedKind, Page};
use tokio::time::{Instant, sleep_until};

use crate::context::Context;
use crate::error::Result;

/// The changes after a revision. If there are none yet, it waits for some, or for the server to stop.
pub async fn read(
    context: &Context,
    kind: FeedKind,
    name: &str,
    after: i64,
    limit: u32,
    wait: Duration,
) -> Result<Page> {
    let (mut growth, deadline) = (context.store.growth(kind, name), Instant::now() + wait);
    loop {
        let page = context.store.changes(kind, name, after, limit).await?;
        if !page.changes.is_empty() || page.snapshot || wait.is_zero() {
            return Ok(page);
        }
        tokio::select! {
            _ = growth.changed() => {}
            () = sleep_until(deadline) => return Ok(page),
            () = context.stopped() => return Ok(page),
        }
    }
}
