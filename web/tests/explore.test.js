import assert from "node:assert/strict";

import { channelsOf } from "../public/app/diagrams/colours.js";
import { KINDS } from "../public/app/explore/kinds.js";
import { DUEL, STAR } from "./fixtures.js";
import { assertAccessible, eventually, explore, fieldsOf, settled, shows, spot } from "./harness.js";
import { suite } from "./suite.js";

const scenario = suite();

const answerOf = (page) => page.getByRole("region", { name: "Answer" });
const legendOf = (page) => page.getByRole("list", { name: "Regions" });
const pictureOf = (page) => page.locator(".canvas canvas").evaluate((canvas) => canvas.toDataURL());

/** Each region's colour in the legend, by its label. */
async function coloursOf(page) {
  await settled(page);
  const entries = await page
    .locator(".legend .entry")
    .evaluateAll((all) =>
      all.map((entry) => [entry.querySelector(".name").textContent, entry.querySelector(".swatch").style.background]),
    );
  return Object.fromEntries(entries);
}

const pixelAt = (page, u, v) =>
  page.locator(".canvas canvas").evaluate(
    (canvas, [x, y]) =>
      `rgb(${canvas
        .getContext("2d")
        .getImageData(x * canvas.width, (1 - y) * canvas.height, 1, 1)
        .data.slice(0, 3)
        .join(", ")})`,
    [u, v],
  );

async function dragBetween(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
}

scenario("opens on the sample's plan diagram, with the server's answer in words", async ({ open, server }) => {
  const page = await open();
  const { best, alternatives } = await server.call("POST", "/what-if", { process: "enrich-orders", model: "measured" });
  await shows(answerOf(page), `${best.systems.join(" + ")} wins at`);
  await shows(answerOf(page), `The runner-up, ${alternatives[0].systems.join(" + ")}, is`);
  await shows(answerOf(page), /That changes when \w+ (rises above|falls below)/);
  await shows(legendOf(page), best.systems.join(" + "));
  await page.mouse.move(...(await spot(page, 0.6, 0.4)));
  await shows(page.locator(".tip"), /90% of runs: .+ to .+ Runner-up/);
});

scenario("says what wins, by how much and where that changes, and draws it there", async ({ open }) => {
  const page = await open(explore(DUEL));
  await shows(answerOf(page), "laptop wins at rows = 1k and kept = 0.5, with 11 ms.");
  await shows(
    answerOf(page),
    "The runner-up, cluster, is 9.2× as slow. That changes when rows rises above 11k, where cluster wins.",
  );
  const { laptop, cluster } = await coloursOf(page);
  assert.notEqual(laptop, cluster);
  // 11,000 lies at 0.608 of the axis.
  assert.deepEqual([await pixelAt(page, 0.6, 0.5), await pixelAt(page, 0.615, 0.5)], [laptop, cluster]);
  await shows(legendOf(page), /laptop 61% .*cluster 39%/);
});

scenario("follows a slider while it is dragged", async ({ open }) => {
  const page = await open(explore(DUEL));
  const before = await coloursOf(page);
  const box = await page.getByRole("slider", { name: "copies" }).boundingBox();
  await page.mouse.move(box.x + 8, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width, box.y + box.height / 2, { steps: 5 });
  await shows(legendOf(page), /cluster 79% .*laptop 21%/);
  await shows(answerOf(page), "cluster wins");
  await page.mouse.up();
  assert.deepEqual(await coloursOf(page), before);

  await page.getByLabel("Value of rows").fill("0.1k");
  await page.keyboard.press("Enter");
  await shows(answerOf(page), "laptop wins at rows = 100 and kept = 0.5, with 101 ms.");
});

scenario("chooses the process, the model and the axes", async ({ open }) => {
  // The first choice leaves a process that the model has no costs for.
  const page = await open("", { refusals: [422] });
  await page.getByLabel("Process", { exact: true }).selectOption("duel");
  await page.getByLabel("Model", { exact: true }).selectOption("duel");
  await shows(answerOf(page), "laptop wins");
  await settled(page);
  await page.getByLabel("Horizontal").selectOption("kept");
  await page.getByLabel("Vertical").selectOption("copies");
  await page.getByRole("application", { name: "Plan diagram over kept and copies" }).waitFor();
  const { laptop, cluster } = await coloursOf(page);
  assert.deepEqual([await pixelAt(page, 0.5, 0.5), await pixelAt(page, 0.5, 0.54)], [laptop, cluster]);
  await page.getByRole("button", { name: "Swap the axes" }).click();
  await page.getByRole("application", { name: "Plan diagram over copies and kept" }).waitFor();
});

scenario("hover gives the answer, a click the plan, and a second click the difference", async ({ open }) => {
  const page = await open(explore(DUEL));
  await settled(page);
  await page.mouse.move(...(await spot(page, 0.8, 0.3)));
  await shows(page.locator(".tip"), "rows = 100,000, kept = 0.3 cluster 200 ms Runner-up: laptop, 5× as slow");

  await page.mouse.click(...(await spot(page, 0.8, 0.3)));
  await shows(page.getByRole("group", { name: "The plan as a graph" }), "work cluster 200 ms");
  await shows(page.getByRole("list", { name: "Where the time goes" }), /work 200 ms/);
  await shows(page.getByRole("list", { name: "Break-evens" }), "rows below 11k laptop");
  const tint = await page
    .locator(".graph li")
    .first()
    .evaluate((box) => getComputedStyle(box).borderLeftColor);
  assert.equal(tint, (await coloursOf(page)).cluster);

  await page.mouse.click(...(await spot(page, 0.2, 0.7)));
  await shows(page.getByRole("group", { name: "What differs" }), "work cluster laptop");
  await shows(page.getByRole("complementary"), /The plan of B is 5× as slow here.*The plan of A is 50× as slow here/);
  await assertAccessible(page);

  await dragBetween(page, await spot(page, 0.2, 0.7), await spot(page, 0.9, 0.7));
  await shows(page.getByRole("complementary"), "Every operator runs the same way at both points.");
  await page.getByRole("button", { name: "Remove B" }).click();
  await page.getByRole("button", { name: "rows below 11k" }).click();
  await shows(answerOf(page), "laptop wins at rows = 10.998k");
});

scenario("zoom and pan sweep the new window at a cell a pixel", async ({ open }) => {
  const page = await open(explore(DUEL));
  const { laptop, cluster } = await coloursOf(page);
  const rangeOf = () => fieldsOf(page).x_range.split(",").map(Number);
  async function assertBorderInPlace() {
    const [from, to] = rangeOf();
    const border = Math.log(11000 / from) / Math.log(to / from);
    assert.deepEqual(
      [await pixelAt(page, border - 0.004, 0.5), await pixelAt(page, border + 0.005, 0.5)],
      [laptop, cluster],
    );
    const widths = await page.locator(".canvas canvas").evaluate((canvas) => [canvas.width, canvas.clientWidth]);
    assert.equal(widths[0], widths[1]);
  }
  await page.mouse.move(...(await spot(page, 0.608, 0.3)));
  await page.mouse.wheel(0, -1500);
  await eventually(assertBorderInPlace);
  const [from, to] = rangeOf();
  assert.ok(to / from < 2);

  await dragBetween(page, await spot(page, 0.6, 0.2), await spot(page, 0.4, 0.2));
  await eventually(() => assert.ok(Math.abs(Math.log(rangeOf()[0] / from) / Math.log(to / from) - 0.2) < 0.01));
  await eventually(assertBorderInPlace);
  await page.getByRole("button", { name: "Reset the view" }).click();
  await shows(legendOf(page), /laptop 61%/);
});

scenario("drills from types to systems to plans, in the same colour", async ({ open }) => {
  const page = await open(explore({ ...DUEL, level: "type" }));
  const { remote } = await coloursOf(page);
  await page.getByRole("button", { name: /remote 39%/ }).click();
  await shows(legendOf(page), /cluster 9\d%/);
  assert.equal((await coloursOf(page)).cluster, remote);
  await page.getByRole("button", { name: /cluster 9\d%/ }).click();
  assert.ok(await page.getByRole("radio", { name: "Plans" }).isChecked());
  assert.equal(Object.values(await coloursOf(page))[0], remote);
});

scenario("reduces plans, and those that stay keep their colours", async ({ open }) => {
  const page = await open(explore({ ...STAR, level: "plan" }));
  await settled(page);
  await page.getByRole("button", { name: /Show \d{3} more regions/ }).click();
  const before = Object.values(await coloursOf(page));
  assert.ok(new Set(before).size > 150);
  await page.getByRole("slider", { name: "Reduce plans" }).fill("10");
  const after = Object.values(await coloursOf(page));
  assert.ok(after.length <= 15, `${after.length} regions`);
  assert.ok(after.every((colour) => before.includes(colour)));
});

scenario("switches systems off, pins operators, scales costs and counts money", async ({ open }) => {
  const page = await open(explore(DUEL), { refusals: [422] });
  const { laptop, cluster } = await coloursOf(page);
  await page.getByRole("checkbox", { name: "laptop" }).uncheck();
  await shows(answerOf(page), "cluster wins at rows = 1k and kept = 0.5, with 101 ms. Nothing else can run here.");
  assert.deepEqual(await coloursOf(page), { cluster });

  await page.getByRole("checkbox", { name: "cluster" }).uncheck();
  await answerOf(page).getByRole("alert").waitFor();
  await assertAccessible(page);
  await page.getByRole("button", { name: "Allow every plan" }).click();

  await page.getByText("Pin operators").click();
  await page.getByLabel("work", { exact: true }).selectOption("cluster");
  await shows(legendOf(page), "cluster 100%");
  await page.getByLabel("work", { exact: true }).selectOption("");

  await page.getByText("Scale costs").click();
  await page.getByLabel("Cost factor of laptop").fill("2");
  await page.keyboard.press("Enter");
  await shows(answerOf(page), "with 22 ms");

  await page.getByRole("radio", { name: "Money" }).check();
  await shows(answerOf(page), "with 6.11e-6 a run");
  assert.deepEqual(await coloursOf(page), { laptop });
});

scenario("the cost surface rotates, zooms and answers under the pointer", async ({ open }) => {
  const page = await open(explore(DUEL));
  await page.getByRole("radio", { name: "Cost surface" }).check();
  await settled(page);
  // The marker stands on the surface at the point.
  const box = await page.locator(".marker").boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await shows(page.locator(".tip"), /rows = (9\d\d|1,[01]\d\d), kept = 0\.(49|5)\d* laptop 1[01]/);

  const before = await pictureOf(page);
  await dragBetween(page, await spot(page, 0.3, 0.5), await spot(page, 0.55, 0.5));
  await page.mouse.wheel(0, -300);
  await eventually(() => assert.match(fieldsOf(page).camera, /^9[78][.\d]*,28,1\.8/));
  assert.notEqual(await pictureOf(page), before);
});

scenario("shows every kind of diagram that the server has", async ({ open, server }) => {
  const { components } = await (await fetch(`${server.url}/openapi.json`)).json();
  assert.deepEqual(
    components.schemas.DiagramKind.enum.filter((kind) => !(kind in KINDS)),
    [],
  );
  const page = await open(explore({ ...DUEL, "scale.laptop": 2 }));
  await page.getByRole("radio", { name: "Cost curves" }).check();
  for (const [kind, { title }] of Object.entries(KINDS).slice(2)) {
    if (kind !== "curves") await page.getByLabel("Other diagrams").selectOption(kind);
    const picture = page.getByRole("img", { name: `${title}.` });
    await eventually(async () => assert.ok((await picture.evaluate((image) => image.naturalWidth)) > 300));
  }
});

scenario("a picture from the server has the viewer's colours, even if it is opened first", async ({ open }) => {
  const sample = { process: "enrich-orders", model: "measured", x: "orders", y: "customers" };
  const page = await open("#/data");
  const asked = page.waitForRequest("**/diagrams");
  await page.evaluate((fragment) => location.assign(fragment), explore({ ...sample, kind: "contours" }));
  const { colours } = (await asked).postDataJSON();
  await page.getByRole("radio", { name: "Plan diagram" }).check();
  const largest = Object.entries(await coloursOf(page)).slice(0, 3);
  assert.equal(largest.length, 3);
  for (const [label, colour] of largest) assert.equal(`rgb(${channelsOf(colours[label]).join(", ")})`, colour);
});

scenario("the URL holds the whole view, and Back undoes a step", async ({ open }) => {
  const page = await open(explore({ ...DUEL, "at.copies": 3, "scale.cluster": 0.5, max_systems: 1 }));
  await settled(page);
  await page.getByRole("radio", { name: "Types" }).check();
  await page.getByRole("button", { name: "Zoom in" }).click();
  await page.mouse.click(...(await spot(page, 0.2, 0.2)));
  await page.mouse.click(...(await spot(page, 0.8, 0.6)));
  await eventually(() => assert.ok(fieldsOf(page).second));
  await page.mouse.move(0, 0);
  const copy = await open(new URL(page.url()).hash);
  const contentOf = async (shown) => [await shown.locator("main").innerText(), await pictureOf(shown)];
  await eventually(async () => assert.deepEqual(await contentOf(copy), await contentOf(page)));

  await copy.getByRole("radio", { name: "Systems" }).check();
  await shows(legendOf(copy), "laptop");
  await copy.goBack();
  await shows(legendOf(copy), "local");
});

scenario("works by keyboard alone", async ({ open }) => {
  const page = await open(explore(DUEL));
  await settled(page);
  const press = async (key, times = 1) => {
    for (let count = 0; count < times; count++) await page.keyboard.press(key);
  };
  await eventually(async () => {
    await press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.role), "application");
  });
  await press("ArrowRight", 12);
  await shows(page.locator(".tip"), "rows = 100,000, kept = 0.5 cluster");
  await press("Enter");
  await press("ArrowLeft", 24);
  await press("Enter");
  await shows(page.getByRole("group", { name: "What differs" }), "work cluster laptop");
  await press("Escape");
  await page.getByRole("heading", { name: "The plan here" }).waitFor();
  await press("+");
  await eventually(() => assert.ok(fieldsOf(page).x_range));
  await press("0");
  await eventually(() => assert.ok(!fieldsOf(page).x_range));
});

scenario("a process with one parameter gets curves, and one with none its plan", async ({ open, server }) => {
  const operators = (rows) => [
    { id: "read", kind: "receive", rows },
    { id: "work", kind: "selection", inputs: ["read"] },
  ];
  await server.call("PUT", "/processes/one", {
    parameters: { n: { min: 1, max: 1e6, scale: "log" } },
    operators: operators("n"),
  });
  await server.call("PUT", "/processes/none", { operators: operators(100) });
  const page = await open(explore({ process: "one", model: "duel" }));
  await page.getByRole("img", { name: "Cost curves" }).waitFor();
  await page.getByLabel("Process", { exact: true }).selectOption("none");
  await page.getByRole("img", { name: "Plan graph" }).waitFor();
  await shows(answerOf(page), "laptop wins, with 2 ms.");
});

scenario("values in a narrow range keep the digits that tell them apart", async ({ open, server }) => {
  await server.call("PUT", "/processes/narrow", {
    parameters: { rows: { min: 10990, max: 11010, default: 10996 }, one: { min: 1, max: 1 } },
    operators: [
      { id: "read", kind: "receive", rows: "rows - 3", width: 8 },
      { id: "work", kind: "selection", inputs: ["read"], rows: "one" },
    ],
  });
  const page = await open(explore({ process: "narrow", model: "duel" }));
  await shows(answerOf(page), /laptop wins at rows = 10\.996k,.* rises above 11\.003k, where cluster wins/);
  await shows(page.getByRole("group", { name: "The plan as a graph" }), /ms 1 row$/);
  await page.getByRole("button", { name: "rows above 11.003k" }).click();
  await shows(answerOf(page), /cluster wins at rows = 11\.00300\dk/);
});

scenario("axes that the server is left to pick say so", async ({ open }) => {
  const page = await open(explore({ process: "duel", model: "duel", kind: "graph" }));
  await shows(page.getByLabel("Horizontal").locator(":checked"), "automatic");
  await page.getByLabel("Horizontal").selectOption("copies");
  await shows(answerOf(page), "laptop wins at copies = 1,");
});
