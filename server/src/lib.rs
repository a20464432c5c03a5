//! A what-if optimizer for data pipelines.
