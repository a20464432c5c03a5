// Every view, wide and light, then narrow and dark. With SCREENSHOTS set to a folder, each is saved there.

import assert from "node:assert/strict";
import { join } from "node:path";

import { DUEL, LONG, STAR } from "./fixtures.js";
import { assertAccessible, explore, settled } from "./harness.js";
import { suite } from "./suite.js";

const scenario = suite();

const SAMPLE = { process: "enrich-orders", model: "measured", x: "orders", y: "customers" };
const VIEWS = {
  sample: "",
  difference: explore({ ...SAMPLE, pinned: true, "at.orders": 300, "at.customers": 200, second: "20000,500000" }),
  surface: explore({ ...SAMPLE, kind: "cost" }),
  curves: explore({ ...SAMPLE, kind: "curves" }),
  "one-region": explore({ ...DUEL, without: "cluster", x_range: "10990,11010", y_range: "0.50001,0.50002" }),
  "ten-regions": explore({ ...STAR, level: "plan", reduce: 0.1 }),
  "many-regions": explore({ ...STAR, level: "plan" }),
  "long-names": explore(LONG),
  "long-names-surface": explore({ ...LONG, kind: "cost", pinned: true, second: "100000,0.2" }),
  data: "#/data?model=measured",
  processes: "#/processes?name=enrich-orders",
  catalog: "#/catalog",
};

/** Runs in the page. */
function findFlaws() {
  const flaws = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) flaws.push("the page scrolls sideways");

  const tables = [...document.querySelectorAll(".details table")];
  if (tables.some((table) => table.offsetWidth > table.parentElement.clientWidth + 1)) flaws.push("a table is cut off");
  const texts = [...document.querySelectorAll(".tick, .axis-title, .region-label, .zoom, .graph li, .edge-label")];
  const boxes = texts.map((element) => {
    const range = new Range();
    range.selectNodeContents(element);
    return (element.matches(".tick") ? range : element).getBoundingClientRect();
  });
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  texts.forEach((a, i) =>
    texts.slice(0, i).forEach((b, j) => {
      const areNeighbours = a.closest("section") === b.closest("section");
      if (areNeighbours && overlap(boxes[i], boxes[j])) flaws.push(`${a.textContent} overlaps ${b.textContent}`);
    }),
  );
  return flaws;
}

for (const [width, colorScheme] of [
  [1440, "light"],
  [400, "dark"],
]) {
  for (const [name, fragment] of Object.entries(VIEWS)) {
    scenario(`${name} at ${width} px is tidy and accessible`, async ({ open }) => {
      const page = await open(fragment, { viewport: { width, height: 900 }, colorScheme });
      await settled(page);
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${width}.png`), fullPage: true });
      assert.equal(await page.getByRole("alert").count(), 0);
      assert.deepEqual(await page.evaluate(findFlaws), []);
      await assertAccessible(page);
    });
  }
}
