# Spark SQL's plan nodes. The first rule that fits counts.
rules:
  - {operator: ["Scan parquet*", "BatchScan parquet*"], into: invoke/read_parquet}
  - {operator: ["Scan csv*", "BatchScan csv*"], into: invoke/read_csv}
  - {operator: ["Scan json*", "BatchScan json*"], into: invoke/read_json}
  - {operator: ["Scan orc*", "BatchScan orc*"], into: invoke/read_orc}
  - {operator: "Scan JDBC*", into: invoke/read_foreign}
  - {operator: [Scan, "Scan ExistingRDD*", "Scan In-memory*", InMemoryTableScan], into: invoke/read_frame}
  - {operator: [LocalTableScan, "Scan OneRowRelation*"], into: invoke/read_values}
  - {operator: Range, into: invoke/read_function}
  - {operator: ["Scan *", "BatchScan*"], into: invoke/read_table}

  - {operator: [Filter, Sample], into: selection}
  - {operator: "SortMergeJoin*", absorbs: Sort, into: join/merge}
  - {operator: ["BroadcastHashJoin*", "ShuffledHashJoin*"], into: join/hash}
  - {operator: [BroadcastNestedLoopJoin, CartesianProduct], into: join/nested_loop}
  # A grouping runs once before its shuffle and once after.
  - {operator: [HashAggregate, ObjectHashAggregate], absorbs: "*Aggregate", into: groupby}
  - {operator: SortAggregate, absorbs: [Sort, "*Aggregate"], into: groupby}
  - {operator: "Window*", absorbs: [Sort, WindowGroupLimit], into: window}
  - {operator: [Sort, TakeOrderedAndProject], into: orderby}
  - {operator: Union, into: setoperation}
  - {operator: [Generate, Expand, "Map*", "FlatMap*", "*EvalPython*"], into: translation}

  - {operator: "Execute InsertIntoHadoopFsRelation*", into: invoke/write_file}
  - {operator: ["Execute Insert*", "Execute *AsSelect*", "Execute SaveInto*", "AppendData*", "Overwrite*", "ReplaceData*", "WriteToDataSource*"], into: invoke/write_table}

  # Steps that move or repackage rows are part of the operator that made the rows.
  - operator: [Project, "*Exchange", "*QueryStage", AQEShuffleRead, CustomShuffleReader, Coalesce, "*Limit", "*Subquery*",
               AdaptiveSparkPlan, "WholeStageCodegen*", InputAdapter, ColumnarToRow, RowToColumnar, SerializeFromObject,
               DeserializeToObject, WriteFiles, CollectMetrics]
    into: []
