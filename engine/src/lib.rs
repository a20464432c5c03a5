//! Processes, cost models, and the search for the best plan at a point or over a grid.
