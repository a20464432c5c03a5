//! A local node's copy of another server's feed, as one more source of its catalog.

use std::collections::BTreeMap;

use crate::catalog::Edit;
use crate::{Resource, Result, Store, Write};

/// The net effect of a run of changes on the copy.
#[derive(Debug, Clone, Default)]
pub struct Mirrored {
    /// Each resource as it now is, or `None` if it was removed.
    pub resources: BTreeMap<String, Option<Resource>>,
    /// Whether these are all that there is.
    pub is_whole: bool,
}

impl Store {
    /// Updates the copy in one transaction with a write that notes how far it has got, which no
    /// [`Cache`](crate::Cache) sees.
    pub async fn mirror(&self, mirrored: Mirrored, progress: Write) -> Result<()> {
        let statements = mirrored.resources.values().flatten().flat_map(Resource::statements).collect();
        let subjects = (!mirrored.is_whole).then(|| mirrored.resources.into_keys().collect());
        let mut writer = self.writer().await?;
        progress.apply(&mut writer.database).await?;
        writer.revise(vec![Edit::new("upstream".to_owned(), subjects, statements)]).await?;
        writer.commit().await
    }
}
