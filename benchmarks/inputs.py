"""Seeded inputs of any size, which no part of the product was tuned to."""

import json
import math
from random import Random

SYSTEMS = [f"system{number}" for number in range(6)]
UNARY = ["selection", "projection", "orderby", "groupby", "translation"]
Document = dict[str, object]


def process(random: Random, operators: int) -> Document:
    """A tree with a source for every five operators."""
    steps: list[Document] = []
    open_ends: list[str] = []

    def add(kind: str, inputs: int, **fields: object) -> None:
        read = [open_ends.pop(random.randrange(len(open_ends))) for _ in range(inputs)]
        open_ends.append(f"step{len(steps)}")
        steps.append({"id": open_ends[-1], "kind": kind, "inputs": read, **fields})

    sources = max(2, operators // 5)
    for number in range(sources):
        rows = f"{'ab'[number % 2]} * {random.uniform(0.2, 2):.2f}"
        add("receive", 0, rows=rows, width=random.randint(8, 200), systems=[random.choice(SYSTEMS)])
    kinds = ["join"] * (sources - 1) + random.choices(UNARY, k=operators - 2 * sources + 1)
    for kind in random.sample(kinds, len(kinds)):
        add(kind, 2 if kind == "join" else 1, selectivity="share" if kind == "selection" else 1)
    size = {"min": 100, "max": 1e7, "scale": "log"}
    parameters = {"a": size, "b": size, "share": {"min": 0.1, "max": 1}}
    return {"name": "generated", "parameters": parameters, "operators": steps}


def model(random: Random) -> Document:
    """Systems that start slower work faster and cost more."""
    systems: Document = {}
    for rank, name in enumerate(SYSTEMS):
        entries = {
            kind: {"fixed": random.uniform(0.2, 2) * 2**rank, "in": random.uniform(2e-4, 2e-3) / 2**rank}
            for kind in ["receive", "join", *UNARY]
        }
        entries["transfer"] = {"fixed": 1, "in": random.uniform(1e-4, 4e-4)}
        startup = 500 if name == SYSTEMS[-1] else 0
        systems[name] = {"startup_ms": startup, "price_per_hour": 3**rank, "operators": entries}
    return {"systems": systems}


def run_log(random: Random, rows: int) -> str:
    lines = ["system,kind,instance,start_ms,end_ms,rows_in,rows_out"]
    clock = 0.0
    for row in range(rows):
        system, kind, size = random.randrange(len(SYSTEMS)), random.randrange(len(UNARY)), 10 ** random.uniform(1, 6)
        time = (2**system * 0.1 + size * 1e-4 * (1 + kind) / 2**system) * random.lognormvariate(0, 0.1)
        out = size * random.random()
        lines.append(f"{SYSTEMS[system]},{UNARY[kind]},{row},{clock:.4f},{clock + time:.4f},{size:.0f},{out:.0f}")
        clock += time * random.uniform(0.9, 1.5)
    return "\n".join(lines)


def postgres_plans(random: Random, plans: int) -> str:
    def node(kind: str, time: float, rows: int, **fields: object) -> Document:
        actual = {"Actual Startup Time": 0, "Actual Total Time": time, "Actual Rows": rows, "Actual Loops": 1}
        return {"Node Type": kind, "Plan Rows": rows, "Plan Width": 24, **actual, **fields}

    def plan(rows: int) -> str:
        scan = node("Seq Scan", rows * 1e-4, rows, **{"Relation Name": "orders", "Parent Relationship": "Outer"})
        sort = node("Sort", rows * 4e-4, rows, Plans=[scan])
        return json.dumps([{"Plan": sort, "Planning Time": 0.1, "Execution Time": rows * 4.1e-4}])

    return "\n".join(plan(random.randint(100, 10**6)) for _ in range(plans))


def profiles(random: Random, count: int) -> Document:
    def profile(low: int) -> str:
        return f"item = {random.randrange(500)} and price between {low} and {low + 200} and stock > {low % 50}"

    return {"profiles": {f"p{number}": profile(random.randrange(800)) for number in range(count)}}


def events(random: Random, count: int) -> str:
    return "\n".join(
        json.dumps({"item": random.randrange(500), "price": random.randrange(1000), "stock": random.randrange(100)})
        for _ in range(count)
    )


def stream(random: Random, rows: int) -> str:
    readings = (
        f"{20 + 5 * math.sin(row / 900) + random.gauss(0, 0.1):.2f},{60 + 20 * math.cos(row / 400):.1f}"
        for row in range(rows)
    )
    return "\n".join(["temperature,humidity", *readings])


def catalog(random: Random, resources: int) -> list[Document]:
    return [{"id": f"set{number}", "class": "DataSet", "rows": random.randrange(10**6)} for number in range(resources)]
