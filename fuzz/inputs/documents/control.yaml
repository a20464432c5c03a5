name: control
operators:
  - {id: r, kind: receive, rows: 9}
  - {id: f, kind: fork, inputs: [r], lanes: [[a], [b]]}
  - {id: a, kind: assign, inputs: [f]}
  - {id: b, kind: assign, inputs: [f]}
  - {id: c, kind: join, inputs: [a, b]}
  - {id: i, kind: iteration, inputs: [c], body: [c], count: 3, feedback: c}
  - {id: s, kind: switch, inputs: [i], paths: [{probability: 0.5, operators: [d]}]}
  - {id: d, kind: assign, inputs: [s]}
