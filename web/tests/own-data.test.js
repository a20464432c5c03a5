import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { assertAccessible, download, drop, eventually, repositoryFile, settled, shows } from "./harness.js";
import { suite } from "./suite.js";

const scenario = suite();

const PROCESS = `name: mine
parameters:
  rows: {min: 100, max: 1000000, scale: log, default: 1000}
  kept: {min: 0, max: 1, default: 0.5}
operators:
  - {id: read, kind: receive, rows: rows, width: 8}
  - {id: keep, kind: selection, inputs: [read], selectivity: kept}
`;

/** Each operator takes 1 + 0.01 n ms on `small` and 100 + 0.001 n ms on `large`. One more run failed. */
function runLog() {
  const lines = ["system,process,instance,operator,kind,duration_ms,rows_in,rows_out,status"];
  for (const [system, fixed, perRow] of [
    ["small", 1, 0.01],
    ["large", 100, 0.001],
  ]) {
    for (let step = 0; step <= 16; step++) {
      const rows = 10 * Math.round(10 ** (1 + step / 4));
      const [start, time] = [`${system},mine,${system}${step}`, fixed + perRow * rows];
      lines.push(
        `${start},read,receive,${time},,${rows},ok`,
        `${start},keep,selection,${time},${rows},${(rows / 10) * (1 + (step % 9))},ok`,
      );
    }
  }
  return [...lines, "small,mine,broken,keep,selection,5,100,10,failed"].join("\n");
}

scenario("from a dropped log to a downloaded report", async ({ open }) => {
  const page = await open("", { refusals: [422] });
  await settled(page);
  await drop(page, { "runs.csv": runLog() });
  await shows(page.getByRole("region", { name: "Normalization" }), /It kept 68 of 69 rows\..* 1 dropped .*fail/);
  await shows(
    page.getByRole("region", { name: "Fit" }),
    /Fitted to 68 executions.*half of its predictions are within (<0.1|[0-4][.\d]*)%/,
  );
  assert.equal(await page.locator(".scatter circle").count(), 68);
  await assertAccessible(page);

  await page.getByRole("link", { name: "Write a process" }).click();
  const editor = page.getByLabel("The process in YAML");
  await editor.fill(PROCESS.replace("[read]", "[raed]"));
  await shows(page.locator(".diagnosis"), /Line 7: .*raed.*did you mean read/);
  assert.equal(await page.locator(".gutter mark").innerText(), "7");
  await assertAccessible(page);
  await editor.fill(PROCESS);
  await shows(page.getByRole("group", { name: "The process as a graph" }), "read receive rows: rows keep selection");
  await page.getByRole("button", { name: "Save and explore" }).click();

  await shows(
    page.getByRole("region", { name: "Answer" }),
    /small wins at .* rows rises above 1[01][.\d]*k, where large wins/,
  );
  const report = await download(page, "Report as SVG");
  assert.equal(report.name, "mine-report.svg");
  assert.match(String(report.bytes), /<svg[^]*small[^]*large/);
});

scenario("an engine's profile gives a model and a draft process", async ({ open }) => {
  const page = await open("#/data?model=profiled");
  await page.getByLabel("Drop files here").setInputFiles(repositoryFile("importers/tests/recorded/duckdb-1.5.6.jsonl"));
  await shows(page.getByRole("list", { name: "Files read" }), /Imported 3 runs from duckdb\. Saved the process/);
  await page.getByRole("region", { name: "Model" }).getByRole("link", { name: "Explore" }).click();
  await shows(page.getByRole("region", { name: "Answer" }), "duckdb wins");
  await page.getByRole("application").waitFor();
});

scenario("a bad file is refused with its cause, and the others are read", async ({ open, server }) => {
  const page = await open("#/data?model=mixed", { refusals: [400, 415, 422] });
  await settled(page);
  const row = (rows) => JSON.stringify({ system: "tiny", kind: "selection", duration_ms: rows / 100, rows_in: rows });
  await drop(page, {
    "bad.csv": "system,kind,duration_ms\na,selection,soon\n",
    "good.jsonl": [100, 1000, 10000].map(row).join("\n"),
  });
  await shows(page.getByRole("alert"), /2.*duration_ms.*soon/);
  await shows(page.getByRole("region", { name: "Model" }), "It has costs for tiny.");

  await drop(page, { "model.yaml": await readFile(repositoryFile("samples/examples/six-engines.model.yaml"), "utf8") });
  await shows(page.getByRole("alert").first(), "The model mixed exists");
  assert.deepEqual(Object.keys((await server.call("GET", "/models/mixed")).systems), ["tiny"]);
});

scenario("the editor keeps unsaved text and never overwrites another's save", async ({ open, server }) => {
  await server.call("PUT", "/processes/shared", PROCESS);
  const page = await open("#/processes?name=shared", { refusals: [412] });
  const editor = page.getByLabel("The process in YAML");
  await editor.fill(`# Ours\n${PROCESS}`);
  await server.call("PUT", "/processes/shared", `description: Theirs\n${PROCESS}`);
  await page.reload();
  assert.match(await editor.inputValue(), /^# Ours/);
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await page.getByRole("alert").waitFor();
  assert.equal((await server.call("GET", "/processes/shared")).description, "Theirs");

  await page.getByRole("button", { name: "Discard changes" }).click();
  await eventually(async () => assert.match(await editor.inputValue(), /^description: Theirs/));
  await page.getByRole("button", { name: "Delete the process shared" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await eventually(async () => assert.ok(!JSON.stringify(await server.call("GET", "/processes")).includes("shared")));
});

scenario("a process and a model in JSON are saved as those in YAML are", async ({ open, server }) => {
  const [process, model] = await Promise.all(
    ["/processes/duel", "/models/duel"].map((path) => server.call("GET", path)),
  );
  const page = await open("#/data?model=from-json");
  await settled(page);
  await drop(page, { "p.json": JSON.stringify({ ...process, name: "from-json" }), "m.json": JSON.stringify(model) });
  await shows(
    page.getByRole("list", { name: "Files read" }),
    /Saved as the model from-json.*Saved the process from-json/,
  );
});

scenario("what is typed while a save is under way is kept", async ({ open, server }) => {
  await server.call("PUT", "/processes/slow", PROCESS);
  const page = await open("#/processes?name=slow");
  const editor = page.getByLabel("The process in YAML");
  await editor.fill(`# First\n${PROCESS}`);
  const held = new Promise((resolve) => page.route("**/processes/slow", resolve, { times: 1 }));
  await editor.press("Control+s");
  const request = await held;
  await editor.fill(`description: Second\n${PROCESS}`);
  await request.continue();
  await page.getByText("Saved").waitFor();
  assert.match(await editor.inputValue(), /^description: Second/);
  await editor.press("Control+s");
  await eventually(async () => assert.equal((await server.call("GET", "/processes/slow")).description, "Second"));
});
