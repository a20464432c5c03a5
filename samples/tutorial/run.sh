#!/usr/bin/env bash
# Runs the commands of docs/tutorial.md on a PostgreSQL of its own, and checks the predicted winners against the races.
# Needs breakeven on the PATH, Debian's postgresql package, and a python3 that has duckdb and psycopg.
# With a folder as its argument, it leaves the results there. With NOISY_MACHINE set, a lost race is only reported.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
PATH=$PATH:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
server=$(mktemp -d)
work=${1:-$server/work}

# PostgreSQL refuses to run as root.
as_owner() { if [ "$(id -u)" = 0 ]; then (cd "$server" && setpriv --reuid nobody --regid nogroup --clear-groups "$@"); else "$@"; fi; }
if [ "$(id -u)" = 0 ]; then chown nobody "$server"; fi
trap 'as_owner pg_ctl stop -s -D "$server/data" -m immediate || true; rm -rf "$server"' EXIT
as_owner initdb -D "$server/data" -U postgres -A trust -E UTF8 --no-locale --no-sync >/dev/null
as_owner pg_ctl start -s -w -D "$server/data" -l "$server/log" -o "-c listen_addresses='' -k $server"
export DATABASE_URL="postgres://postgres@/postgres?host=$server"

mkdir -p "$work"
cp "$here"/{engines.py,query.sql} "$work"
cd "$work"
awk '/^```/ { inside = ($0 == "```sh"); next } inside' "$here/../../docs/tutorial.md" >steps.sh
bash -ev steps.sh 2>&1 </dev/null | tee transcript.txt
grep -q '<svg' diagram.svg

grep '^python3 engines.py race' steps.sh | while read -r _ _ _ orders customers recent; do
  measured=$(grep -FxA1 "python3 engines.py race $orders $customers $recent" transcript.txt | tail -1)
  predicted=$(breakeven ask medians.yaml --model model.yaml --format json \
    --at orders_rows="$orders" --at customers_rows="$customers" --at filter_orders_selectivity="$recent" |
    python3 -c 'import json, sys; best = json.load(sys.stdin)["best"]; print(" + ".join(sorted(best["systems"])), end=": "); print(round(best["time_ms"], 1), "ms")')
  echo "$orders orders: predicted $predicted; measured $measured"
  [ "${predicted%:*}" = "${measured%:*}" ] || { echo "the predicted winner lost" >&2; [ -n "${NOISY_MACHINE:-}" ]; }
done
