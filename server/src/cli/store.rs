//! `breakeven store`.

use std::path::Path;

use breakeven_store::Options;
use serde_json::json;

use super::block_on;
use super::print::Printer;
use crate::error::{Error, Result};

/// Look after a server's store
#[derive(clap::Args)]
pub struct Store {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Copy a whole store into a new one, such as from SQLite into PostgreSQL
    Copy {
        /// The store to read: sqlite://PATH or postgres://…
        #[arg(long, env = "BREAKEVEN_STORE", value_name = "URL", hide_env_values = true)]
        from: String,
        /// The store to fill, which no server has used yet
        #[arg(long, value_name = "URL")]
        to: String,
    },
}

impl Store {
    pub fn run(self, printer: Printer) -> Result<()> {
        let Action::Copy { from, to } = self.action;
        // Opening would create it, and a mistyped path would be copied as an empty store.
        if let Some(path) = from.strip_prefix("sqlite://").map(Path::new) {
            path.metadata().map_err(|cause| Error::io(path, cause))?;
        }
        let (documents, feeds) = block_on(async {
            let source = breakeven_store::Store::open(&from, Options::default()).await?;
            let target = breakeven_store::Store::open(&to, Options::default()).await?;
            let counts = source.copy_into(&target).await?;
            target.close().await;
            Ok(counts)
        })?;
        printer.print(&json!({"documents": documents, "feeds": feeds}), || {
            format!("Copied {documents} documents and {feeds} feeds.")
        })
    }
}
