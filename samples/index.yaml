# What a new store holds. The viewer opens on the first process.
processes:
  enrich-orders:
    file: measured/enrich-orders.yaml
    model: measured
    description: Joins recent orders with their customers, on six engines that were really timed.
  sales-report:
    file: measured/sales-report.yaml
    model: measured
    description: Aggregates sales into a report, on the same six engines.
models:
  measured: {file: measured/model.yaml, runs: measured/runs.csv}
