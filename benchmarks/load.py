"""Holds `POST /what-if` under load with wrk, alone and beside large sweeps, and times `ask`."""

import json
import subprocess
import tempfile
import threading
from pathlib import Path

from product import REPOSITORY, Server, median_ms, run, serve

SECONDS = 5
CONNECTIONS = 8
SWEEPERS = 2
SAMPLE = {"process": "enrich-orders", "model": "measured"}
LARGE_SWEEP = {**SAMPLE, "x": "orders", "y": "customers", "level": "plan", "resolution": 2000, "format": "compact"}

# Every request asks about another point.
SCRIPT = """
wrk.method = "POST"
request = function()
  local at = string.format('"orders":%f,"customers":%f,"recent":%f', 10 ^ (1 + 5 * math.random()),
                           10 ^ (1 + 5 * math.random()), math.random())
  return wrk.format(nil, nil, nil, '{"process":"enrich-orders","model":"measured",FIELDS"at":{' .. at .. '}}')
end
done = function(summary, latency)
  local errors = summary.errors
  print(string.format("[%f, %f, %f, %d]", summary.requests / summary.duration * 1e6, latency:percentile(50) / 1e3,
                      latency:percentile(99) / 1e3, errors.status + errors.timeout + errors.read + errors.write))
end
"""


def load(server: Server, name: str, fields: str) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(SCRIPT.replace("FIELDS", fields))
        script.flush()
        command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}s", "-s", script.name, f"{server.url}/api/v1/what-if"]
        rate, middle, slow, errors = json.loads(subprocess.check_output(command, text=True).splitlines()[-1])
    print(f"| {name} | {rate:,.0f} | {middle:.2f} | {slow:.2f} | {errors} |", flush=True)


def main() -> None:
    print("| `POST /what-if` | requests/s | median, ms | 99th percentile, ms | errors |\n|---|--:|--:|--:|--:|")
    with serve() as server:
        server.send("what-if", SAMPLE)
        load(server, "best plan alone", '"best_only":true,')
        load(server, "full answer", "")

        stop = threading.Event()
        grids: list[int] = []

        def sweep() -> None:
            while not stop.is_set():
                grids.append(len(server.send("sweeps", {**LARGE_SWEEP, "costs": True})))

        sweepers = [threading.Thread(target=sweep) for _ in range(SWEEPERS)]
        for sweeper in sweepers:
            sweeper.start()
        try:
            load(server, "best plan alone, beside large sweeps", '"best_only":true,')
            load(server, "full answer, beside large sweeps", "")
        finally:
            stop.set()
            for sweeper in sweepers:
                sweeper.join()
    print(f"\n{len(grids)} sweeps of 2000 × 2000 cells ended meanwhile.")
    measured = Path(REPOSITORY, "samples/measured")
    ask = median_ms(lambda: run("ask enrich-orders.yaml --model model.yaml", measured), seconds=1)
    print(f"`breakeven ask` takes {ask:.1f} ms.")


if __name__ == "__main__":
    main()
