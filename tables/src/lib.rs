//! Reads and writes CSV, Parquet and JSON Lines as people save them.
