attributes: {rows_in: [a, b]}
rules:
  - {operator: [A, "H*h"], into: invoke/read, if_filtered: selection}
  - {operator: C, absorbs: "*", into: [assign, join/hash]}
  - {operator: B, into: []}
