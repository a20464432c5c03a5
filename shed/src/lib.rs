//! Fits data streams into a narrow channel.
