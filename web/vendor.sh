#!/bin/sh
# Copies the libraries that the viewer ships from node_modules, at the versions in package.json.
set -eu
cd "$(dirname "$0")"
copy() { sed -e 's|from"preact"|from"./preact.js"|' -e '/^\/\/# sourceMappingURL/d' "node_modules/$1" > "public/vendor/$2"; }
copy preact/dist/preact.mjs preact.js
copy preact/hooks/dist/hooks.mjs hooks.js
copy preact/LICENSE preact.LICENSE.txt
copy htm/dist/htm.mjs htm.js
copy htm/LICENSE htm.LICENSE.txt
