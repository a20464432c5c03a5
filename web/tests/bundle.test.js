import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { build } from "esbuild";

import { OPTIONS } from "../bundle.js";

test("the committed bundle is that of the sources", async () => {
  for (const { path, text } of (await build({ ...OPTIONS, write: false })).outputFiles) {
    assert.ok(text === (await readFile(path, "utf8")), `${path} is stale: run \`npm run bundle\``);
  }
});
