"""Times every feature through the library, the command line and REST, at a usual size and at ten times that.

Usage: interfaces.py [SEED]
"""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import inputs
from product import Server, library_benchmark, median_ms, run, serve

Work = Callable[[], object]


def side(scale: int) -> int:
    return round(300 * math.sqrt(scale))


def features(server: Server, folder: Path, random: Random, scale: int) -> Iterator[tuple[str, str, str, Work]]:
    """A feature, its usual size, its command if it has one, and its request."""

    def save(name: str, content: object) -> bytes:
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        (folder / name).write_bytes(data)
        return data

    def post(route: str, body: object) -> Work:
        return partial(server.send, route, body)

    plans = save("plans.json", inputs.postgres_plans(random, 500 * scale))
    yield "import", "500 plans", "import --from postgres plans.json -o plans.csv", post("imports?from=postgres", plans)
    log = save("log.csv", inputs.run_log(random, 20_000 * scale))
    yield "normalize", "20,000 rows", "normalize log.csv -o normal.csv", post("normalizations", log)
    yield "fit", "20,000 rows", "fit log.csv -o fitted.yaml", post("models/fitted/runs?dry_run=true", log)

    server.send("models/model", save("model.json", inputs.model(random)), "PUT")
    server.send("processes/process", save("process.json", inputs.process(random, 10 * scale)), "PUT")
    files, stored = "process.json --model model.json", {"process": "process", "model": "model"}
    yield "ask", "10 operators", f"ask {files}", post("what-if", stored)
    yield "forecast", "10 operators", f"ask {files} --growth a=10%", post("what-if", {**stored, "growth": {"a": 0.1}})
    deployed = json.loads(server.send("what-if", {**stored, "at": {"a": 100}, "best_only": True}))["best"]
    save("process.plan.json", deployed)
    yield "check", "10 operators", f"check {files}", post("checks", {**stored, "deployed": deployed})
    yield "pareto", "10 operators", f"pareto {files}", post("pareto", stored)
    ranges = {"ranges": {"a": [1e4, 1e6]}}
    yield "robust", "10 operators", f"robust {files} --range a=1e4..1e6", post("robust", {**stored, **ranges})
    workloads = {"model": "model", "workloads": [{"process": "process", "rate": 1}]}
    yield "balance", "10 operators", "balance process.json=1 --model model.json", post("balance", workloads)
    axes = {**stored, "x": "a", "y": "b"}
    server.send("models/measured-log", (folder / "fitted.yaml").read_bytes(), "PUT")
    command = "suggest process.json --model fitted.yaml --x a --y b"
    yield "suggest", "10 operators", command, post("suggestions", {**axes, "model": "measured-log"})
    yield "diagram", "10 operators", f"diagram {files} --x a --y b -o plans.svg", post("diagrams", axes)
    yield "report", "10 operators", f"report {files} --x a --y b -o report.svg", post("reports", axes)

    server.send("processes/process", save("process.json", inputs.process(Random(0), 10)), "PUT")
    server.send("models/model", save("model.json", inputs.model(Random(0))), "PUT")
    flags, grid = f"{files} --x a --y b --resolution {side(scale)}", {**axes, "resolution": side(scale)}
    for name in ("json", "parquet"):
        command = f"sweep {flags} -o grid.{name}"
        yield f"sweep as {name}", "90,000 cells", command, post("sweeps", {**grid, "format": name})
    command = f"diagram {flags} --kind cost -o cost.png"
    yield "cost surface as PNG", "90,000 cells", command, post("diagrams", {**grid, "kind": "cost", "format": "png"})

    server.send("profile-sets/shop", save("profiles.json", inputs.profiles(random, 1_000)), "PUT")
    events = save("events.jsonl", inputs.events(random, 20_000 * scale))
    command = "match --profiles profiles.json --events events.jsonl"
    yield "match", "20,000 events, 1,000 profiles", command, post("profile-sets/shop/matches", events)
    stream = save("stream.csv", inputs.stream(random, 50_000 * scale))
    command = "shed stream.csv --capacity 10% --wire stream.wire"
    yield "shed", "50,000 rows", command, post("shed?capacity=10%25", stream)
    wire = (folder / "stream.wire").read_bytes()
    yield "rebuild a shed stream", "50,000 rows", "shed --decode stream.wire -o rebuilt.csv", post("shed/decode", wire)

    # Storing the same document again would cost nothing, so two take turns.
    versions = [save(f"catalog{number}.json", inputs.catalog(random, 1_000 * scale)) for number in range(2)]
    turns = count()
    yield (
        "catalog write",
        "1,000 resources",
        "",
        lambda: server.send("catalog/documents/sets", versions[next(turns) % 2], "PUT"),
    )
    rule = {"rule": save("rule.txt", "search DataSet d register d where d.rows > 990000").decode()}
    yield "catalog search", "1,000 resources", "", post("catalog/search", rule)


def cell(measure: Callable[[], float]) -> str:
    try:
        time = measure()
    except RuntimeError as refusal:
        print(refusal, file=sys.stderr)
        return "refused"
    return f"{time:,.{1 if time < 10 else 0}f}"


def in_library(program: str, feature: str, resolution: int, folder: Path) -> float:
    done = subprocess.run([program, feature, str(resolution)], check=False, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip())
    return float(done.stdout)


def main(seed: int) -> None:
    program = library_benchmark("features")
    rows: dict[tuple[str, str], list[list[str]]] = {}
    for scale in (1, 10):
        with serve() as server, tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            for name, size, command, request in features(server, folder, Random(seed), scale):
                resolution = side(scale if size.endswith("cells") else 1)
                rows.setdefault((name, size), []).append(
                    [
                        cell(partial(in_library, program, name, resolution, folder)),
                        cell(partial(median_ms, partial(run, command, folder))) if command else "",
                        cell(partial(median_ms, request)),
                    ]
                )
    print("| median, ms | usual size | library | × 10 | command | × 10 | REST | × 10 |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for (name, size), (usual, tenfold) in rows.items():
        times = " | ".join(time for pair in zip(usual, tenfold, strict=True) for time in pair)
        print(f"| {name} | {size} | {times} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
