//! Runs work off the threads that serve requests, a limited number at once.

use std::sync::Arc;
use std::time::Duration;

use breakeven_engine::Cancel;
use tokio::sync::Semaphore;

use crate::error::{Code, Error, Result};

/// A queue of jobs of like size.
pub struct Lane {
    running: Arc<Semaphore>,
    admitted: Arc<Semaphore>,
    capacity: usize,
    patience: Duration,
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Lane {
    pub fn new(running: usize, waiting: usize, patience: Duration) -> Self {
        let capacity = running + waiting;
        let [running, admitted] = [running, capacity].map(|places| Arc::new(Semaphore::new(places)));
        Self { running, admitted, capacity, patience }
    }

    /// Waits for a turn and runs `work`, or refuses at once if the queue is full. Dropping the future, as the
    /// server does when a client leaves, cancels the work.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce(&Cancel) -> Result<T> + Send + 'static) -> Result<T> {
        let busy = |_| Error::new(Code::Busy, format!("{} jobs are running or waiting; try again", self.capacity));
        let admitted = self.admitted.clone().try_acquire_owned().map_err(busy)?;
        let running = self.running.clone().acquire_owned().await.map_err(Error::internal)?;
        let guard = CancelOnDrop(Cancel::default());
        let (cancel, span) = (guard.0.clone(), tracing::Span::current());
        let job = tokio::task::spawn_blocking(move || {
            // The job holds its place until it has really stopped.
            let _places = (admitted, running);
            span.in_scope(|| work(&cancel))
        });
        let seconds = self.patience.as_secs();
        let too_long =
            |_| Error::too_large(format!("the job was stopped after {seconds} s, the server's --job-seconds"));
        tokio::time::timeout(self.patience, job).await.map_err(too_long)?.map_err(Error::internal)?
    }

    /// The jobs that are running or waiting.
    pub fn jobs(&self) -> usize {
        self.capacity - self.admitted.available_permits()
    }
}
