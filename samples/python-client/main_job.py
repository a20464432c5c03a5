"""From a run log to the best plan and its diagram, through the generated client."""

import os
import sys
from pathlib import Path
from typing import TypeVar

from breakeven_client import Client
from breakeven_client.api.questions import ask
from breakeven_client.api.statistics import add_runs
from breakeven_client.api.sweeps import diagram
from breakeven_client.models import PictureRequest, Problem, WhatIf, WhatIfAt
from breakeven_client.types import File

T = TypeVar("T")


def accepted(response: T | Problem | None) -> T:
    if response is None or isinstance(response, Problem):
        sys.exit(response.detail if response else "no response")
    return response


def main(samples: Path) -> None:
    token = os.environ.get("BREAKEVEN_TOKEN")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    client = Client(base_url=os.environ["BREAKEVEN_SERVER"], headers=headers)

    with (samples / "runs.csv").open("rb") as log:
        fit = accepted(add_runs.sync("from-python", client=client, body=File(payload=log)))
    print(f"Fitted {fit.runs} runs")

    # A process is a stored name, a ProcessFile, or YAML text.
    process = (samples / "enrich-orders.yaml").read_text()
    question = WhatIf(process=process, model="from-python", at=WhatIfAt.from_dict({"orders": 250_000}))
    answer = accepted(ask.sync(client=client, body=question))
    print(f"Best: {' + '.join(answer.best.systems)} in {answer.best.time_ms:.1f} ms")
    for change in answer.break_evens:
        print(f"  {change.parameter} {change.direction} {change.value:.4g}: {' + '.join(change.plan.systems)}")

    picture = PictureRequest(process=process, model="from-python", x="orders", y="customers")
    Path("plans.svg").write_text(accepted(diagram.sync(client=client, body=picture)), encoding="utf-8")
    print("Wrote plans.svg")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
