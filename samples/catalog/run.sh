#!/bin/sh
# A row count grows past a break-even, and a watch names the new plan.
# Needs curl, and `breakeven serve` running at BREAKEVEN_SERVER.
set -eu
cd "$(dirname "$0")"
export BREAKEVEN_SERVER="${BREAKEVEN_SERVER:-http://127.0.0.1:8080}"

put() {
    curl --silent --show-error --fail --output /dev/null -X PUT "$BREAKEVEN_SERVER/api/v1/$1" \
        -H "Content-Type: $2" --data-binary "$3"
}

# What a nightly statistics job would report.
count() {
    put catalog/documents/row-counts application/json \
        "[{\"id\": \"orders\", \"rows\": $1}, {\"id\": \"customers\", \"rows\": $2}]"
}

put catalog/documents/shop text/turtle @shop.ttl
count 5000 500
put processes/growing-orders application/yaml @growing-orders.yaml
put watches/nightly application/json '{"question": {"process": "growing-orders", "model": "measured"}}'
revision=$(curl --silent --fail "$BREAKEVEN_SERVER/api/v1/watches/nightly" | sed 's/.*"revision":\([0-9]*\).*/\1/')

count 5000 200000

# It exits with 1 when the plan has changed.
breakeven watch nightly --after $((revision - 1)) --until-change || test $? = 1
