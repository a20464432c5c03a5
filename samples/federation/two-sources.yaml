# Two sources are read and filtered in two lanes, joined, and written to a third. The shape is the example of Böhm,
# Habich, Lehner and Wloka, "Systemübergreifende Kostennormalisierung für Integrationsprozesse" (BTW 2009).
name: two-sources
parameters:
  VP1: {min: 0, max: 1000000, default: 200000, unit: rows of the first source}
  VP2: {min: 0, max: 1000000, default: 100000, unit: rows of the second source}
  VP3: {min: 0, max: 1, default: 0.3, unit: selectivity in the first lane}
  VP4: {min: 0, max: 1, default: 0.3, unit: selectivity in the second lane}
  VP5: {min: 0, max: 1, default: 0.5, unit: join output / larger input}
operators:
  - {id: fork, kind: fork, width: 0, lanes: [[ask_first, read_first, keep_first], [ask_second, read_second, keep_second]]}
  - {id: ask_first, kind: assign, inputs: [fork]}
  - {id: read_first, kind: invoke, variant: read, inputs: [ask_first], rows: VP1, width: 100}
  - {id: keep_first, kind: selection, inputs: [read_first], selectivity: VP3}
  - {id: ask_second, kind: assign, inputs: [fork]}
  - {id: read_second, kind: invoke, variant: read, inputs: [ask_second], rows: VP2, width: 60}
  - {id: keep_second, kind: selection, inputs: [read_second], selectivity: VP4}
  - {id: join, kind: join, inputs: [keep_first, keep_second], selectivity: VP5}
  - {id: prepare, kind: assign, inputs: [join]}
  - {id: write, kind: invoke, variant: write, inputs: [prepare]}
