"""Starts the binary that BREAKEVEN_BIN names, as a command or as a server."""

import json
import os
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

REPOSITORY = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("BREAKEVEN_BIN", str(REPOSITORY / "target/release/breakeven"))


@dataclass
class Server:
    url: str
    pid: int

    def send(self, route: str, body: object, method: str = "POST") -> bytes:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.url}/api/v1/{route}", data, method=method)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as refusal:
            raise RuntimeError(json.load(refusal)["detail"]) from None


@contextmanager
def serve() -> Iterator[Server]:
    """A server with the default settings and a new store. Its log goes to a file."""
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "wb") as log:
        arguments = ["serve", "--listen", "127.0.0.1:0", "--store", f"sqlite://{folder}/store.db", "--format", "json"]
        with subprocess.Popen([BINARY, *arguments], stdout=subprocess.PIPE, stderr=log) as server:
            try:
                assert server.stdout
                yield Server(json.loads(server.stdout.readline())["url"], server.pid)
            finally:
                server.terminate()


def run(arguments: str, folder: Path) -> None:
    """Runs a command. The verdicts of `check` count as success."""
    done = subprocess.run(
        [BINARY, *arguments.split()],
        check=False,
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    if done.returncode not in (0, 1, 3):
        raise RuntimeError(done.stderr.strip())


def library_benchmark(name: str) -> str:
    """Builds one of the crates' benchmarks, and gives its program."""
    build = ["cargo", "bench", "-q", "--locked", "--workspace", "--bench", name, "--no-run", "--message-format", "json"]
    messages = map(json.loads, subprocess.check_output(build, cwd=REPOSITORY).splitlines())
    return next(str(each["executable"]) for each in messages if each.get("target", {}).get("name") == name)


def median_ms(work: Callable[[], object], seconds: float = 0.3) -> float:
    """Repeats the work for about that long."""
    times: list[float] = []
    while sum(times) < seconds:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times) * 1000
