"""Runs the tutorial's query on PostgreSQL and DuckDB. See docs/tutorial.md.

DATABASE_URL names the PostgreSQL database.
The tables live in the schema breakeven_tutorial, which is dropped at the end.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import psycopg

QUERY = Path(__file__).with_name("query.sql").read_text()
SCHEMA = "breakeven_tutorial"
OLDEST_DAYS = 1000
COLUMNS = {
    "orders": {"customer": "int", "amount": "float8", "items": "int", "age": "int"},
    "customers": {"customer": "int", "region": "text"},
    "result": {"region": "text", "amount": "float8", "items": "float8", "price": "float8", "age": "float8"},
}
# Orders, customers, and the share of the orders that is recent.
MEASURED = [
    (100, 100, 0.9),
    (1_000, 300, 0.2),
    (3_000, 10_000, 0.7),
    (10_000, 1_000, 0.9),
    (30_000, 3_000, 0.05),
    (100_000, 30_000, 0.3),
    (100_000, 100, 0.8),
    (500_000, 1_000, 0.6),
]
REPEATS = 3


class Engines:
    """Both engines, with the data in PostgreSQL."""

    def __init__(self, scratch: Path) -> None:
        self.url = os.environ["DATABASE_URL"]
        self.postgres = psycopg.connect(self.url, autocommit=True, prepare_threshold=None)
        self.postgres.execute(f"CREATE SCHEMA {SCHEMA}; SET search_path = {SCHEMA}")
        self.duckdb = duckdb.connect()
        self.file = scratch / "rows.csv"
        for table, columns in COLUMNS.items():
            self.postgres.execute(f"CREATE UNLOGGED TABLE {table} ({', '.join(map(' '.join, columns.items()))})")

    def generate(self, orders: int, customers: int) -> None:
        self.postgres.execute(f"""
            TRUNCATE orders, customers;
            SELECT setseed(0);
            INSERT INTO customers SELECT n, 'region ' || n % 20 FROM generate_series(1, {customers}) n;
            INSERT INTO orders
                SELECT 1 + n % {customers}, round(random() * 5000), 1 + floor(random() * 20), floor(random() * {OLDEST_DAYS})
                FROM generate_series(1, {orders}) n;
            ANALYZE orders, customers""")

    def to_duckdb(self, table: str, condition: str = "true") -> int:
        """Copies rows through a CSV file, and returns how many."""
        copy = f"COPY (SELECT * FROM {SCHEMA}.{table} WHERE {condition}) TO STDOUT (FORMAT csv)"
        subprocess.run(["psql", "-Xq", "-c", copy, "-o", self.file, self.url], check=True)
        source = f"read_csv('{self.file}', auto_detect = false, header = false, columns = {COLUMNS[table]})"
        [(rows,)] = self.duckdb.execute(f"CREATE OR REPLACE TABLE {table} AS FROM {source}").fetchall()
        return int(rows)

    def to_postgres(self) -> int:
        """Copies DuckDB's table `result` back, and returns its rows."""
        rows = self.duckdb.execute("FROM result").fetchall()
        self.postgres.execute("DELETE FROM result")
        with self.postgres.cursor().copy("COPY result FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        return len(rows)


def timed(action: Callable[[], int]) -> tuple[float, int]:
    """The milliseconds that an action takes, and its count of rows."""
    start = time.perf_counter()
    rows = action()
    return (time.perf_counter() - start) * 1000, rows


def measure(engines: Engines) -> None:
    """Writes postgres/*.json, duckdb/*.json and transfers.csv."""
    for folder in ("postgres", "duckdb"):
        Path(folder).mkdir(exist_ok=True)
    transfers: list[tuple[object, ...]] = [("system", "kind", "variant", "duration_ms", "rows_in", "rows_out")]

    def transfer(receiver: str, origin: str, action: Callable[[], int]) -> None:
        milliseconds, rows = timed(action)
        transfers.append((receiver, "transfer", origin, round(milliseconds, 3), rows, rows))

    for orders, customers, recent in MEASURED:
        engines.generate(orders, customers)
        query = QUERY.format(days=round(recent * OLDEST_DAYS))
        for repeat in range(REPEATS):
            name = f"{orders}-{customers}-{repeat}.json"
            [(plan,)] = engines.postgres.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {query}").fetchall()
            Path("postgres", name).write_text(json.dumps(plan))

            for table in ("orders", "customers"):
                transfer("duckdb", "postgres", partial(engines.to_duckdb, table))
            [(_, profile)] = engines.duckdb.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {query}").fetchall()
            Path("duckdb", name).write_text(profile)

            engines.duckdb.execute(f"CREATE OR REPLACE TABLE result AS {query}")
            transfer("postgres", "duckdb", engines.to_postgres)
    with open("transfers.csv", "w", newline="") as file:
        csv.writer(file).writerows(transfers)


def race(engines: Engines, orders: int, customers: int, recent: float) -> None:
    """Runs both plans in turn, without profiling, and prints each one's median time, the winner's first."""
    engines.generate(orders, customers)
    days = round(recent * OLDEST_DAYS)
    query = QUERY.format(days=days)

    def in_postgres() -> int:
        return len(engines.postgres.execute(query).fetchall())

    def with_duckdb() -> int:
        engines.to_duckdb("orders", f"age < {days}")
        engines.to_duckdb("customers")
        engines.duckdb.execute(f"CREATE OR REPLACE TABLE result AS {query}")
        return engines.to_postgres()

    plans = {"postgres": in_postgres, "duckdb + postgres": with_duckdb}
    rounds = [{name: timed(plan)[0] for name, plan in plans.items()} for _ in range(REPEATS)]
    ours, theirs = (sorted(engines.postgres.execute(sql)) for sql in (query, "TABLE result"))
    if [f"{value:.9}" for row in ours for value in row] != [f"{value:.9}" for row in theirs for value in row]:
        raise SystemExit("the two plans gave different results")
    for milliseconds, name in sorted((sorted(each[name] for each in rounds)[REPEATS // 2], name) for name in plans):
        print(f"{name}: {milliseconds:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("measure", help=measure.__doc__)
    racing = commands.add_parser("race", help=race.__doc__)
    racing.add_argument("orders", type=int)
    racing.add_argument("customers", type=int)
    racing.add_argument("recent", type=float, help="the share of the orders that the filter keeps")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        engines = Engines(Path(scratch))
        try:
            if arguments.command == "measure":
                measure(engines)
            else:
                race(engines, arguments.orders, arguments.customers, arguments.recent)
        finally:
            engines.postgres.execute(f"DROP SCHEMA {SCHEMA} CASCADE")


if __name__ == "__main__":
    main()
