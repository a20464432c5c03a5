#!/usr/bin/env bash
# Usage: fuzz/run.sh [TARGET...]. Fuzzes each target (default: all) for FUZZ_SECONDS (default: ten minutes).
# Needs a C++ compiler for libFuzzer, unless FUZZER names a program that is built already.
# A fault is saved as inputs/TARGET/found-*, where the tests replay it.
set -euo pipefail
cd "$(dirname "$0")"
build=${CARGO_TARGET_DIR:-$PWD/../target}
if [ -z "${FUZZER:-}" ]; then
  RUSTC_WORKSPACE_WRAPPER=$PWD/instrument.sh cargo build --release --workspace --example fuzzer --features breakeven-fuzz/libfuzzer
  FUZZER=$build/release/examples/fuzzer
fi

status=0
[ $# -gt 0 ] || set -- inputs/*
for target in "${@##*/}"; do
  corpus=$build/fuzz/$target
  mkdir -p "$corpus"
  TIMEFORMAT="$target: %0R s, of which %0U s on a core"
  time FUZZ_TARGET=$target nice -n 19 "$FUZZER" "$corpus" "inputs/$target" -artifact_prefix="inputs/$target/found-" \
    -max_total_time="${FUZZ_SECONDS:-600}" -max_len=8192 -timeout=120 -report_slow_units=120 -rss_limit_mb=1024 \
    -print_final_stats=1 2>"$corpus.log" || { status=1; grep -A3 -E 'panicked|ERROR|Test unit' "$corpus.log"; }
  grep -E 'DONE|number_of_executed_units' "$corpus.log" || true
done
exit $status
