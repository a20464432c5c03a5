systems:
  a: &first
    type: dbms
    startup_ms: 1
    max_bytes: 8e9
    properties: {transactional: false}
    operators:
      join/hash: {fixed: 0.2, in: 0.00001, in2_log_in2: 3e-5}
      transfer/b: {in_bytes: 0.4}
  b: *first
