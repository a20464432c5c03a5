#!/bin/sh
# Cargo calls this in place of rustc for the workspace's own crates, so the dependencies need no second build.
exec "$@" -C opt-level=2 -C debug-assertions -C overflow-checks -C passes=sancov-module \
  -C llvm-args=-sanitizer-coverage-level=4 -C llvm-args=-sanitizer-coverage-inline-8bit-counters \
  -C llvm-args=-sanitizer-coverage-pc-table -C llvm-args=-sanitizer-coverage-trace-compares
