//! `breakeven serve`.

use breakeven_store::{Options, Store};

use super::block_on;
use super::print::Printer;
use crate::api;
use crate::context::{Context, Limits};
use crate::error::{Error, Result};
use crate::operations::{catalog, node, watches};

/// Serve the REST API and the browser viewer
#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on. Any but a loopback address needs a token
    #[arg(long, env = "BREAKEVEN_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    /// sqlite://PATH or postgres://… [default: a SQLite file in the user's data folder]
    #[arg(long, env = "BREAKEVEN_STORE", value_name = "URL", hide_env_values = true)]
    store: Option<String>,
    /// Run as a local node of the server at this URL
    #[arg(long, env = "BREAKEVEN_UPSTREAM", value_name = "URL", hide_env_values = true)]
    upstream: Option<String>,
    /// The token that the upstream server needs
    #[arg(long, env = "BREAKEVEN_UPSTREAM_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    upstream_token: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

impl Serve {
    pub fn run(self, printer: Printer) -> Result<()> {
        block_on(async {
            let listener = std::net::TcpListener::bind(&self.listen).map_err(Error::internal)?;
            let url = format!("http://{}", listener.local_addr().map_err(Error::internal)?);
            let context = Context::new(open_store(self.store, self.limits.history).await?, self.limits);
            watches::spawn(context.clone());
            node::spawn(context.clone(), self.upstream, self.upstream_token).await?;
            let server = api::serve(listener, context)?;
            printer.print(&serde_json::json!({"url": url}), || format!("Listening on {url}"))?;
            server.await.map_err(Error::internal)
        })
    }
}

/// Opens the store at `url`, or else the one in the user's data folder.
pub async fn open_store(url: Option<String>, history: u32) -> Result<Store> {
    let in_data_folder = || Some(format!("sqlite://{}", dirs::data_dir()?.join("breakeven/store.sqlite").display()));
    let url = url.or_else(in_data_folder).ok_or_else(|| Error::invalid("there is no data folder; give --store"))?;
    Ok(Store::open(&url, Options { describe: catalog::describe, history }).await?)
}
