//! `breakeven serve`.

use std::net::{TcpListener, ToSocketAddrs};
use std::path::PathBuf;

use breakeven_store::{Options, Store};

use super::block_on;
use super::print::Printer;
use crate::api::{self, Access};
use crate::context::{Context, Limits};
use crate::error::{Error, Result};
use crate::logging::Logging;
use crate::operations::{catalog, node, samples, watches};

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
    /// Serve the viewer from this folder, in place of the built-in one
    #[arg(long, env = "BREAKEVEN_VIEWER", value_name = "FOLDER")]
    viewer: Option<PathBuf>,
    #[command(flatten)]
    access: Access,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    logging: Logging,
}

impl Serve {
    pub fn run(self, printer: Printer) -> Result<()> {
        let cannot_listen = |cause| Error::invalid(format!("cannot listen on {}: {cause}; see --listen", self.listen));
        let addresses: Vec<_> = self.listen.to_socket_addrs().map_err(cannot_listen)?.collect();
        let access = self.access.listening_on(&addresses)?;
        let listener = TcpListener::bind(&addresses[..]).map_err(cannot_listen)?;
        let url = format!("http://{}", listener.local_addr().map_err(cannot_listen)?);
        let _log = self.logging.start()?;
        block_on(async {
            let context = Context::new(open_store(self.store, self.limits.history).await?, self.limits);
            samples::seed(&context.store).await?;
            watches::spawn(context.clone());
            node::spawn(context.clone(), self.upstream, self.upstream_token).await?;
            stop_on_signal(context.clone()).map_err(Error::internal)?;
            let server = api::serve(listener, context.clone(), access, self.viewer)?;
            tracing::info!(url, version = env!("CARGO_PKG_VERSION"), "listening");
            printer.print(&serde_json::json!({"url": url}), || format!("Listening on {url}"))?;
            server.await.map_err(Error::internal)?;
            drop(tokio::time::timeout(std::time::Duration::from_secs(5), context.store.close()).await);
            tracing::info!("stopped");
            Ok(())
        })
    }
}

/// SIGTERM or Ctrl-C lets the running requests finish. A second Ctrl-C does not wait.
fn stop_on_signal(context: Context) -> std::io::Result<()> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_shutdown()?;
    tokio::spawn(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
        tracing::info!("finishing the running requests");
        context.stop();
        if tokio::signal::ctrl_c().await.is_ok() {
            std::process::exit(130);
        }
    });
    Ok(())
}

/// Opens the store at `url`, or else the one in the user's data folder.
async fn open_store(url: Option<String>, history: u32) -> Result<Store> {
    let in_data_folder = || Some(format!("sqlite://{}", dirs::data_dir()?.join("breakeven/store.sqlite").display()));
    let url = url.or_else(in_data_folder).ok_or_else(|| Error::invalid("there is no data folder; give --store"))?;
    Ok(Store::open(&url, Options { describe: catalog::describe, history, ..Options::default() }).await?)
}
