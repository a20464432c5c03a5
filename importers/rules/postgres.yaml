# PostgreSQL's plan nodes, under the names that EXPLAIN prints as text. The first rule that fits counts.
rules:
  - {operator: [Seq Scan, Sample Scan], into: invoke/read_table, if_filtered: selection}
  - {operator: [Index Scan, Index Only Scan, Tid Scan, Tid Range Scan], into: invoke/read_index, if_filtered: selection}
  - {operator: Bitmap Heap Scan, absorbs: [Bitmap Index Scan, BitmapAnd, BitmapOr], into: invoke/read_index, if_filtered: selection}
  - {operator: Foreign Scan, into: invoke/read_foreign, if_filtered: selection}
  - {operator: [Function Scan, Table Function Scan], into: invoke/read_function, if_filtered: selection}
  - {operator: [Values Scan, Constant Result, WorkTable Scan, Named Tuplestore Scan], into: invoke/read_values, if_filtered: selection}

  - {operator: Hash Join, absorbs: Hash, into: join/hash}
  - {operator: Merge Join, absorbs: [Sort, Incremental Sort], into: join/merge}
  - {operator: Nested Loop, into: join/nested_loop}

  # A sort that only serves a grouping is part of its cost. Groupings get no variant, because the optimizer may pick
  # any variant, and a count of all rows is no substitute for a GROUP BY.
  - {operator: ["*GroupAggregate", Group, Unique], absorbs: [Sort, Incremental Sort, "Partial *"], into: groupby, if_filtered: selection}
  - {operator: ["*HashAggregate", "*MixedAggregate", Aggregate, "* Aggregate"], absorbs: "Partial *", into: groupby, if_filtered: selection}
  - {operator: WindowAgg, absorbs: [Sort, Incremental Sort], into: window, if_filtered: selection}
  - {operator: [Sort, Incremental Sort], into: orderby}
  - {operator: [Append, Merge Append, Recursive Union, SetOp], into: setoperation}
  - {operator: ProjectSet, into: translation}

  - {operator: [Insert, Merge], into: invoke/write_table}
  - {operator: Update, into: invoke/update_table}
  - {operator: Delete, into: invoke/delete_rows}

  - {operator: [Gather, Gather Merge, Limit, Materialize, Memoize, LockRows, Result, Subquery Scan, CTE Scan], into: [], if_filtered: selection}
