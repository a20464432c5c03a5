import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

import { DUEL, ODD, ODD_NAMES } from "./fixtures.js";
import { binary, copy, download, explore, settled, shows, spot } from "./harness.js";
import { suite } from "./suite.js";

const scenario = suite();

/** The text of a picture as a browser parses it, and the elements that a name could have smuggled in. */
const parse = (page, bytes, type) =>
  page.evaluate(
    ([source, mediaType]) => {
      const parsed = new DOMParser().parseFromString(source, mediaType);
      const scripts = [...parsed.querySelectorAll("script")].filter((script) => script.textContent === "window.ran=1");
      return {
        text: [...parsed.querySelectorAll("text")].map((element) => element.textContent).join(" "),
        strays: scripts.length + parsed.querySelectorAll("parsererror, img, i").length,
      };
    },
    [String(bytes), type],
  );

scenario("downloads the diagram in the screen's colours, the grid and the report", async ({ open }) => {
  const page = await open(explore({ ...DUEL, x_range: "1000,100000" }));
  await settled(page);
  const diagram = await download(page, "Diagram as SVG");
  assert.equal(diagram.name, "duel-plan.svg");
  const tint = await page
    .locator(".graph li")
    .first()
    .evaluate((box) => box.style.getPropertyValue("--tint"));
  assert.ok(String(diagram.bytes).toLowerCase().includes(tint));

  const rows = String((await download(page, "Grid as CSV")).bytes)
    .trim()
    .split("\n");
  assert.equal(rows.length, 1 + 300 * 300);
  assert.match(rows[1], /^1000(\.0)?,0(\.0)?,.*laptop/);
  const signatures = {
    "Diagram as PNG": "PNG",
    "Report as PNG": "PNG",
    "Grid as Parquet": "PAR1",
    "Report as SVG": "<svg",
    "Report as HTML": "html",
  };
  for (const [item, signature] of Object.entries(signatures)) {
    assert.ok((await download(page, item)).bytes.subarray(0, 100).includes(signature), item);
  }
});

scenario("names stay text in the page and in its downloads", async ({ open }) => {
  const page = await open(explore(ODD), { refusals: ["Content Security Policy"] });
  await shows(page.getByRole("region", { name: "Answer" }), `${ODD_NAMES.laptop} wins`);
  await shows(page.getByRole("group", { name: "The plan as a graph" }), ODD_NAMES.work);
  await settled(page);
  await page.mouse.move(...(await spot(page, 0.9, 0.5)));
  await shows(page.locator(".tip"), ODD_NAMES.cluster);
  assert.equal(await page.locator("main :is(script, img, i)").count(), 0);

  for (const [item, type] of [
    ["Diagram as SVG", "image/svg+xml"],
    ["Report as SVG", "image/svg+xml"],
    ["Report as HTML", "text/html"],
  ]) {
    const { text, strays } = await parse(page, (await download(page, item)).bytes, type);
    assert.ok(text.includes("<script>") && text.includes('a&b"'), item);
    assert.equal(strays, 0, item);
  }
  await page.getByRole("link", { name: "Edit the process" }).click();
  await shows(page.getByRole("group", { name: "The process as a graph" }), ODD_NAMES.work);
  await page.getByRole("link", { name: "Catalog" }).click();
  await shows(page.getByRole("group", { name: "Search results" }), "script");
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

scenario("copied commands run as they are, whatever the names", async ({ open, server }) => {
  const page = await open(explore({ ...ODD, "at.rows": 2000, [`pin.${ODD_NAMES.work}`]: ODD_NAMES.cluster }));
  await settled(page);
  const cwd = join(server.folder, "shell");
  await mkdir(cwd);
  await symlink(binary(), join(cwd, "breakeven"));
  const env = { ...process.env, PATH: `${cwd}:${process.env.PATH}`, BREAKEVEN_FORMAT: "json", no_proxy: "127.0.0.1" };
  const run = async (item) => (await promisify(execFile)("sh", ["-c", await copy(page, item)], { cwd, env })).stdout;

  const pictures = [];
  for (const way of ["curl", "a command"]) {
    const { best } = JSON.parse(await run(`Question as ${way}`));
    assert.deepEqual([best.systems, best.time_ms], [[ODD_NAMES.cluster], 102]);
    await run(`Diagram as ${way}`);
    pictures.push(await readFile(join(cwd, "diagram.svg"), "utf8"));
  }
  assert.equal(pictures[0], pictures[1]);
  assert.ok(!existsSync(join(cwd, "ran")));

  const linked = await open(new URL(await copy(page, "Link to this view")).hash);
  await shows(linked.getByRole("region", { name: "Answer" }), `${ODD_NAMES.cluster} wins at rows = 2k`);
});
