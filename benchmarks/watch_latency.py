"""Times how long a watch's reader takes to hear of a row count that crosses a break-even.

    python3 benchmarks/watch_latency.py [--binary breakeven] [--store postgres://…] [--idle-readers 0]

The time runs from sending the row count to receiving the server-sent event. With --store, the writer and the reader
use two different servers on that database, which should be a new one.
"""

import argparse
import contextlib
import http.client
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

SAMPLE = Path(__file__).parent.parent / "samples" / "catalog"
ROUNDS = 100


@contextlib.contextmanager
def server(binary: str, store: str) -> Iterator[str]:
    command = [binary, "serve", "--listen", "127.0.0.1:0", "--store", store, "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout
            yield json.loads(process.stdout.readline())["url"].removeprefix("http://")
        finally:
            process.kill()


def put(connection: http.client.HTTPConnection, route: str, body: str) -> None:
    connection.request("PUT", f"/api/v1/{route}", body.encode())
    response = connection.getresponse()
    text = response.read()
    assert response.status < 300, text


def follow(address: str, feed: str) -> http.client.HTTPResponse:
    connection = http.client.HTTPConnection(address, timeout=30)
    connection.request("GET", f"/api/v1/{feed}/changes", headers={"Accept": "text/event-stream"})
    return connection.getresponse()


def next_type(stream: http.client.HTTPResponse) -> str:
    return str(next(json.loads(line[5:]) for line in stream if line.startswith(b"data:"))["type"])


def measure(writing: str, reading: str, idle_readers: int) -> list[float]:
    writer = http.client.HTTPConnection(writing)

    def count(customers: int) -> None:
        counts = [{"id": "orders", "rows": 5000}, {"id": "customers", "rows": customers}]
        put(writer, "catalog/documents/row-counts", json.dumps(counts))

    put(writer, "catalog/documents/shop", (SAMPLE / "shop.ttl").read_text())
    count(500)
    put(writer, "processes/growing-orders", (SAMPLE / "growing-orders.yaml").read_text())
    put(writer, "watches/timed", json.dumps({"question": {"process": "growing-orders", "model": "measured"}}))
    idle = []
    for number in range(idle_readers):
        put(writer, f"subscriptions/{number}", json.dumps({"rule": f"search Idle i register i where i.n = {number}"}))
        idle.append(follow(reading, f"subscriptions/{number}"))
    stream = follow(reading, "watches/timed")
    assert next_type(stream) == "added"
    times = []
    for number in range(ROUNDS):
        start = time.perf_counter()
        count(500 if number % 2 else 200_000)
        assert next_type(stream) == "changed"
        times.append((time.perf_counter() - start) * 1000)
        time.sleep(0.01)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default=os.environ.get("BREAKEVEN_BIN", "breakeven"))
    parser.add_argument("--store")
    parser.add_argument("--idle-readers", type=int, default=0, help="open streams of other feeds")
    arguments = parser.parse_args()
    with contextlib.ExitStack() as stack:
        store = arguments.store or f"sqlite://{stack.enter_context(tempfile.TemporaryDirectory())}/store.db"
        servers = [stack.enter_context(server(arguments.binary, store)) for _ in range(2 if arguments.store else 1)]
        times = measure(servers[0], servers[-1], arguments.idle_readers)
    print(f"median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms of {ROUNDS}")


if __name__ == "__main__":
    main()
