# Joins orders with customers. Both row counts come from the catalog.
name: growing-orders
parameters:
  orders: {min: 10, max: 1000000, scale: log, catalog: {resource: orders, property: rows}}
  customers:
    min: 10
    max: 1000000
    scale: log
    catalog: {rule: "search DataSet d register d where d.title = 'Customers'", property: rows}
operators:
  - {id: read_orders, kind: invoke, variant: read_table, systems: [postgres], rows: orders, width: 32}
  - {id: keep_recent, kind: selection, inputs: [read_orders], selectivity: 0.1}
  - {id: read_customers, kind: invoke, variant: read_csv, rows: customers, width: 24}
  - {id: enrich, kind: join, inputs: [keep_recent, read_customers], of: left, width: 48}
  - {id: write, kind: invoke, variant: write_csv, inputs: [enrich]}
