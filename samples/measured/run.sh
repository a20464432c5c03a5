#!/bin/sh
# The main job on this sample: a model from the run log, the best plan, and the two diagrams.
# Usage: run.sh [FOLDER FOR THE RESULTS]. It builds the binary unless BREAKEVEN_BIN names one.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
results=${1:-$here/../../target/sample}

breakeven() {
    if [ -n "${BREAKEVEN_BIN:-}" ]; then
        "$BREAKEVEN_BIN" "$@"
    else
        cargo run --release --locked --manifest-path "$here/../../Cargo.toml" --bin breakeven -- "$@"
    fi
}

mkdir -p "$results"
results=$(cd "$results" && pwd)
breakeven fit "$here/runs.csv" --systems "$here/systems.yaml" -o "$results/model.yaml"
set -- "$here/enrich-orders.yaml" --model "$results/model.yaml"
breakeven ask "$@" --at orders=250000
breakeven diagram "$@" --x orders --y customers -o "$results/plans.svg"
breakeven diagram "$@" --x orders --y customers --kind cost -o "$results/costs.svg"
