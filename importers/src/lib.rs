//! Turns the statistics of PostgreSQL, DuckDB, Spark and OpenTelemetry into run logs.
