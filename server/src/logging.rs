//! The server's log, on standard error.
//!
//! A thread of its own writes it, as `tracing-appender` would, but is not woken for every line.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use tracing_subscriber::EnvFilter;

use crate::error::{Error, Result};

/// Lines that may wait for a slow reader. Further ones are dropped, so that a full pipe never stops the server.
const BACKLOG: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Log")]
pub struct Logging {
    /// What to log: error, warn, info, debug, or a filter such as warn,breakeven=debug
    #[arg(long, env = "BREAKEVEN_LOG", value_name = "LEVEL", default_value = "warn,breakeven=info")]
    log: String,
    /// [default: text on a terminal, else json]
    #[arg(long, env = "BREAKEVEN_LOG_FORMAT", value_name = "FORMAT")]
    log_format: Option<LogFormat>,
}

enum Message {
    Line(Vec<u8>),
    /// Answered once all earlier lines are written.
    Flush(SyncSender<()>),
}

/// Dropping it writes the lines that still wait.
pub struct Log(SyncSender<Message>);

struct Lines(SyncSender<Message>);

impl Logging {
    pub fn start(&self) -> Result<Log> {
        let filter = EnvFilter::try_new(&self.log).map_err(|cause| Error::invalid(format!("--log: {cause}")))?;
        let (sender, messages) = sync_channel(BACKLOG);
        std::thread::spawn(move || {
            while let Ok(first) = messages.recv() {
                let mut output = io::BufWriter::with_capacity(1 << 16, io::stderr());
                for message in std::iter::once(first).chain(messages.try_iter()) {
                    match message {
                        Message::Line(line) => drop(output.write_all(&line)),
                        Message::Flush(done) => drop((output.flush(), done)),
                    }
                }
                drop(output);
                // Under load this gathers lines, in place of waking for each one.
                std::thread::sleep(Duration::from_millis(5));
            }
        });
        let (log, on_terminal) = (Log(sender.clone()), io::stderr().is_terminal());
        let subscriber = tracing_subscriber::fmt().with_env_filter(filter).with_target(false);
        let subscriber = subscriber.with_writer(move || Lines(sender.clone()));
        let started = match self.log_format.map_or(on_terminal, |format| format == LogFormat::Text) {
            true => subscriber.with_ansi(on_terminal).try_init(),
            false => subscriber.json().flatten_event(true).with_span_list(false).try_init(),
        };
        started.map(|()| log).map_err(Error::internal)
    }
}

impl Write for Lines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        drop(self.0.try_send(Message::Line(line.to_vec())));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let (done, written) = sync_channel(0);
        drop(self.0.try_send(Message::Flush(done)));
        let _ = written.recv_timeout(Duration::from_secs(1));
    }
}
