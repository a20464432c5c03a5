// Packs `public` into `bundle`, which the binary embeds. The result is committed, so that building needs no Node.js.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";

const licenceOf = (library) => readFileSync(join(import.meta.dirname, `public/vendor/${library}.LICENSE.txt`), "utf8");

export const OPTIONS = {
  absWorkingDir: import.meta.dirname,
  entryPoints: ["index.html", "icon.svg", "app/main.js", "styles/main.css"].map((file) => `public/${file}`),
  loader: { ".html": "copy", ".svg": "copy" },
  outdir: "bundle",
  format: "esm",
  bundle: true,
  minify: true,
  footer: { js: ["preact", "htm"].map((library) => `/*! ${library}\n${licenceOf(library)}*/`).join("\n") },
};

if (import.meta.main) await build(OPTIONS);
