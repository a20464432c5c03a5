"""Records duckdb-VERSION.jsonl, one profile a line, with whichever DuckDB is installed."""

import json
import tempfile
from pathlib import Path

import duckdb

QUERIES = [
    "SELECT region, count(*) AS n FROM orders JOIN customers USING (customer) WHERE age < 100 GROUP BY 1 ORDER BY n",
    "WITH totals AS MATERIALIZED (SELECT age, sum(id) FROM orders GROUP BY 1) FROM totals UNION ALL FROM totals",
    "CREATE TABLE found AS FROM customers c WHERE EXISTS (FROM orders o WHERE o.customer < c.customer AND age = region)",
]

connection = duckdb.connect(config={"threads": 4})
connection.execute(
    "CREATE TABLE orders AS SELECT n AS id, n % 100 AS customer, n % 1000 AS age FROM range(600000) t(n)"
)
connection.execute("CREATE TABLE customers AS SELECT n AS customer, n % 7 AS region FROM range(100) t(n)")
with tempfile.TemporaryDirectory() as folder, open(f"duckdb-{duckdb.__version__}.jsonl", "w") as output:
    profile = Path(folder, "profile.json")
    connection.execute(f"PRAGMA enable_profiling = 'json'; PRAGMA profiling_output = '{profile}'")
    for query in QUERIES:
        connection.execute(query).fetchall()
        print(json.dumps(json.loads(profile.read_text()), separators=(",", ":")), file=output)
