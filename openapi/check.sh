#!/bin/sh
# Holds a fresh server to the OpenAPI document: Schemathesis, then the generated Python client.
# Usage: openapi/check.sh BINARY [SCHEMATHESIS OPTIONS]. Needs `pip install schemathesis openapi-python-client`.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
binary=$(realpath "$1")
shift
scratch=$(mktemp -d)
cd "$scratch"

"$binary" serve --listen 127.0.0.1:0 --store sqlite://store.db --log error >started &
server=$!
trap 'kill $server; wait $server; rm -rf "$scratch"' EXIT
until [ -s started ]; do
    kill -0 $server
    sleep 0.1
done
BREAKEVEN_SERVER=$(sed 's/.* //' started)
export BREAKEVEN_SERVER

"$here/../samples/python-client/run.sh"
schemathesis --config-file "$here/schemathesis.toml" run "$here/openapi.json" --url "$BREAKEVEN_SERVER" "$@"
