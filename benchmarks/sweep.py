"""Times the sweep and the whole diagram request beside the Numba kernel, at level `plan`.

Needs numba, numpy and pyyaml. Arguments name the problems to run; without any, all are.
"""

import http.client
import itertools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import Any

import yaml
from product import REPOSITORY, library_benchmark, median_ms, serve

sys.path.append(str(REPOSITORY / "benchmarks/peers"))
from costing import axis
from sweep_peers import numba_sweep

Document = dict[str, Any]
Problem = tuple[Document, Document, str, str]
TERMS = {
    "invoke": ["out", "in_bytes"],
    "selection": ["in", "out"],
    "translation": ["in", "out_bytes"],
    "groupby": ["in", "out"],
    "orderby": ["in_log_in"],
    "join/hash": ["in", "in2_bytes", "out"],
    "join/merge": ["in_log_in", "in2_log_in2", "out"],
}


def sample(process: str, model: str, x: str, y: str) -> Problem:
    first, second = (yaml.safe_load((REPOSITORY / "samples" / name).read_text()) for name in (process, model))
    return first, second, x, y


def generated(seed: int, sources: int, systems: int, y: str) -> Problem:
    """A random tree without start-up costs, which is all that the peer can solve."""
    random = Random(seed)
    operators: list[Document] = []

    def add(kind: str, **fields: object) -> str:
        operators.append({"id": f"step{len(operators)}", "kind": kind, **fields})
        return f"step{len(operators) - 1}"

    def steps(end: str) -> str:
        for kind in random.choices(["selection", "translation", "groupby", "orderby"], k=random.randint(1, 2)):
            selectivity = {"selection": "share", "groupby": 0.4}.get(kind, 1)
            end = add(kind, inputs=[end], selectivity=selectivity, width=random.randint(16, 120))
        return end

    ends = [add("invoke", rows=["a", "b", 20000][number % 3], width=40) for number in range(sources)]
    ends = [steps(add("selection", inputs=[ends[0]], selectivity="share")), *map(steps, ends[1:])]
    while len(ends) > 1:
        inputs = [ends.pop(random.randrange(len(ends))) for _ in range(2)]
        ends.append(add("join", inputs=inputs, selectivity=0.8, of=random.choice(["left", "larger"])))
    add("invoke", inputs=ends)
    rows = {"min": 10, "max": 10**7, "scale": "log", "default": 10**4}
    parameters = {"a": rows, "b": rows, "share": {"min": 0, "max": 1, "default": 0.3}}

    def system(number: int) -> Document:
        fixed, per_row = 0.03 * 2.5**number, 2e-3 / 1.8**number

        def entry(terms: list[str]) -> Document:
            sizes = {term: per_row * (0.03 if "_" in term else 1) for term in terms} | {"fixed": fixed}
            return {term: size * random.uniform(0.3, 2) for term, size in sizes.items()}

        transfers = {
            f"transfer/system{other}": {"fixed": random.uniform(0.1, 1), "in_bytes": random.uniform(2e-6, 2e-5)}
            for other in range(systems)
            if other != number
        }
        return {"operators": {key: entry(terms) for key, terms in TERMS.items()} | transfers}

    model = {"systems": {f"system{number}": system(number) for number in range(systems)}}
    return {"name": "generated", "parameters": parameters, "operators": operators}, model, "a", y


PROBLEMS = {
    "enrich-orders": sample("measured/enrich-orders.yaml", "examples/six-engines.model.yaml", "orders", "customers"),
    "star-join": sample("examples/star-join.yaml", "examples/eight-systems.model.yaml", "a", "s"),
    "generated-1": generated(1, 2, 5, "share"),
    "generated-2": generated(2, 3, 6, "b"),
    "generated-3": generated(3, 5, 7, "share"),
}


def library(problem: Problem, resolution: int) -> Document:
    process, model, x, y = problem
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "process.json"), Path(folder, "model.json")]
        for file, document in zip(files, (process, model), strict=True):
            file.write_text(json.dumps(document))
        return dict(json.loads(subprocess.check_output([library_benchmark("search"), *files, x, y, str(resolution)])))


def request(problem: Problem, resolution: int) -> tuple[float, float]:
    """The time of POST /diagrams up to its last byte, and the server's peak memory in MB."""
    process, model, x, y = problem
    spare, declared = next(item for item in process["parameters"].items() if item[0] not in (x, y))
    with serve() as server:
        server.send("processes/timed", process, "PUT")
        server.send("models/timed", model, "PUT")
        connection, counter = http.client.HTTPConnection(server.url.removeprefix("http://")), itertools.count()

        def draw() -> None:
            # No two requests are the same, so no cache can help.
            at = {spare: declared["default"] * (1 + 1e-9 * next(counter))}
            body = {"process": "timed", "model": "timed", "x": x, "y": y, "at": at, "level": "plan"}
            connection.request("POST", "/api/v1/diagrams", json.dumps(body | {"resolution": resolution}).encode())
            if not connection.getresponse().read().rstrip().endswith(b"</svg>"):
                raise RuntimeError("the server drew no diagram")

        elapsed = median_ms(draw, 0.6)
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
        return elapsed, int(peak) / 1000


def compare(name: str, problem: Problem, kernel: Any, resolution: int) -> None:
    xs, ys = (axis(problem[0]["parameters"][parameter], resolution) for parameter in problem[2:])
    mean = kernel(xs, ys)[0].mean()
    peer, own = median_ms(lambda: kernel(xs, ys), 0.6), library(problem, resolution)
    if abs(own["mean_best_ms"] / mean - 1) > 1e-9:
        raise RuntimeError(f"{name}: the mean best time is {own['mean_best_ms']}, and the peer's {mean}")
    whole, peak = request(problem, resolution)
    times = " | ".join(f"{time:.1f} ({peer / time:.1f}×)" for time in (own["sweep_ms"], own["with_times_ms"], whole))
    print(f"| {name} | {resolution}² | {own['plans']} | {peer:.1f} | {times} | {peak:.0f} |", flush=True)


def main() -> None:
    print("| problem | cells | plans | Numba, ms | sweep | with times | whole request | server MB |")
    print("|---|---|---|---|---|---|---|---|")
    for name in sys.argv[1:] or PROBLEMS:
        kernel = numba_sweep(*PROBLEMS[name])
        for resolution in (1000, 300):
            compare(name, PROBLEMS[name], kernel, resolution)


if __name__ == "__main__":
    main()
