# What a new store holds. The viewer opens on the first process.
processes:
  enrich-orders:
    file: measured/enrich-orders.yaml
    model: measured
    x: orders
    y: customers
    description: Joins recent orders with their customers, on six engines that were really timed.
  sales-report:
    file: measured/sales-report.yaml
    model: measured
    description: Aggregates sales into a report, on the same six engines.
  sensor-alerts:
    file: sensors/sensor-alerts.yaml
    model: sensors
    x: profiles
    y: events
    level: plan
    description: Sheds sensor readings for a narrow link and filters them, with costs timed on the built-in operators.
  two-sources:
    file: federation/two-sources.yaml
    model: federation
    x: VP1
    y: VP3
    description: Two lanes and a join, on two federated databases and an ETL tool whose costs are invented.
  star-join:
    file: examples/star-join.yaml
    model: eight-systems
    x: a
    y: s
    description: A join of several tables with many plans, on eight systems whose costs are invented.
models:
  measured: {file: measured/model.yaml, runs: measured/runs.csv}
  sensors: {file: sensors/model.yaml}
  federation: {file: federation/model.yaml}
  eight-systems: {file: examples/eight-systems.model.yaml}
