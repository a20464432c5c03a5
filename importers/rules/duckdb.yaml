# DuckDB's operator types. The scan of a table function goes by the function's name. The first rule that fits counts.
rules:
  - {operator: [TABLE_SCAN, SEQ_SCAN], into: invoke/read_table, if_filtered: selection}
  - {operator: INDEX_SCAN, into: invoke/read_index, if_filtered: selection}
  - {operator: "READ_CSV*", into: invoke/read_csv, if_filtered: selection}
  - {operator: [READ_PARQUET, PARQUET_SCAN], into: invoke/read_parquet, if_filtered: selection}
  - {operator: ["READ_JSON*", "READ_NDJSON*"], into: invoke/read_json, if_filtered: selection}
  - {operator: [ARROW_SCAN, PANDAS_SCAN], into: invoke/read_frame, if_filtered: selection}
  - {operator: [POSTGRES_SCAN, SQLITE_SCAN, MYSQL_SCAN], into: invoke/read_foreign, if_filtered: selection}
  - {operator: [RANGE, GENERATE_SERIES, "PRAGMA_*", "DUCKDB_*"], into: invoke/read_function, if_filtered: selection}
  - {operator: [DUMMY_SCAN, COLUMN_DATA_SCAN, CHUNK_SCAN, EMPTY_RESULT, "REC*_CTE_SCAN"], into: invoke/read_values}

  - {operator: FILTER, into: selection}
  - {operator: HASH_JOIN, into: join/hash}
  - {operator: [PIECEWISE_MERGE_JOIN, IE_JOIN, ASOF_JOIN, POSITIONAL_JOIN], into: join/merge}
  - {operator: [NESTED_LOOP_JOIN, BLOCKWISE_NL_JOIN, CROSS_PRODUCT], into: join/nested_loop}
  - {operator: ["*HASH_GROUP_BY", UNGROUPED_AGGREGATE, PARTITIONED_AGGREGATE], into: groupby}
  - {operator: [ORDER_BY, TOP_N], into: orderby}
  - {operator: [WINDOW, STREAMING_WINDOW], into: window}
  - {operator: [UNION, RECURSIVE_CTE, REC_CTE], into: setoperation}
  - {operator: [UNNEST, INOUT_FUNCTION, PIVOT], into: translation}
  - {operator: "*_SAMPLE", into: selection}

  - {operator: ["*CREATE_TABLE_AS", INSERT, BATCH_INSERT, MERGE_INTO], into: invoke/write_table}
  - {operator: UPDATE, into: invoke/update_table}
  - {operator: [DELETE, DELETE_OPERATOR], into: invoke/delete_rows}
  - {operator: "*COPY_TO_FILE", into: invoke/write_file}

  # PostgreSQL computes expressions inside its other nodes. Counting projections the same way keeps the two comparable.
  - {operator: [PROJECTION, "*LIMIT", LIMIT_PERCENT, EXPRESSION_SCAN, CTE, CTE_SCAN, DELIM_SCAN, "*DELIM_JOIN"], into: []}
