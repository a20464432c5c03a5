#!/bin/sh
# Generates a Python client from the server's OpenAPI document, and runs the main job with it.
# Needs `pip install openapi-python-client`, and `breakeven serve` running at BREAKEVEN_SERVER.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
export BREAKEVEN_SERVER="${BREAKEVEN_SERVER:-http://127.0.0.1:8080}"

openapi-python-client generate --url "$BREAKEVEN_SERVER/openapi.json" \
    --meta none --output-path breakeven_client --overwrite
PYTHONPATH=. python3 "$here/main_job.py" "$here/../measured"
