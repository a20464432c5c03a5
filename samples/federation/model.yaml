description: Invented costs for two federated databases and an ETL tool. Nothing here was measured.
systems:
  fdbms-x:                  # starts at once and reads fast, but writes slowly
    type: FDBMS
    startup_ms: 40
    price_per_hour: 4
    properties: {transactional: true}
    operators:
      fork: {fixed: 1}
      assign: {fixed: 2, in: 0.0004}
      invoke/read: {fixed: 20, out: 0.004}
      invoke/write: {fixed: 20, in: 0.022}
      selection: {fixed: 2, in: 0.0005, out: 0.001}
      join/nested_loop: {fixed: 1, in: 0.0002, in_times_in2: 0.0000004}
      join/merge: {fixed: 10, in_log_in: 0.0005, in2_log_in2: 0.0005, out: 0.002}
      transfer: {fixed: 200, in_bytes: 0.0002}
  fdbms-y:                  # reads more slowly, but has a hash join and writes in bulk
    type: FDBMS
    startup_ms: 150
    price_per_hour: 3
    properties: {transactional: true}
    operators:
      fork: {fixed: 1}
      fork/parallel: {fixed: 600}
      assign: {fixed: 2, in: 0.0004}
      invoke/read: {fixed: 30, out: 0.005}
      invoke/write: {fixed: 60, in: 0.009}
      selection: {fixed: 2, in: 0.0006, out: 0.001}
      join/hash: {fixed: 40, in: 0.007, in2: 0.009, out: 0.003}
      transfer: {fixed: 200, in_bytes: 0.0002}
  etl:                      # slow to start and to read, then quick on every row
    type: ETL
    startup_ms: 1500
    price_per_hour: 1
    properties: {transactional: false}
    operators:
      fork/parallel: {fixed: 20}
      assign: {fixed: 1, in: 0.0002}
      invoke/read: {fixed: 50, out: 0.0075}
      invoke/write: {fixed: 50, in: 0.004}
      selection: {fixed: 1, in: 0.0004}
      join/hash: {fixed: 20, in: 0.002, in2: 0.004, out: 0.001}
      transfer: {fixed: 300, in_bytes: 0.0002}
