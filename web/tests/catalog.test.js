import assert from "node:assert/strict";

import { assertAccessible, explore, shows } from "./harness.js";
import { suite } from "./suite.js";

const scenario = suite();

scenario("browses the catalog and tries a rule", async ({ open, server }) => {
  const tables = Array.from({ length: 60 }, (_, index) => ({
    id: `table${index + 10}`,
    class: "Table",
    rows: index,
    owner: { id: "sales" },
  }));
  await server.call("PUT", "/catalog/documents/tables", [...tables, { id: "sales", class: "Team" }]);
  const page = await open("#/catalog", { refusals: [422] });
  const resources = page.getByRole("region", { name: "Resources" });
  await page.getByRole("link", { name: "Table 60" }).click();
  await shows(resources, "1 to 50 of 60 resources");
  await page.getByRole("link", { name: "Next" }).click();
  await shows(resources, /table69 .*51 to 60 of 60/);

  const search = async (rule) => {
    await page.getByLabel("Rule").fill(rule);
    await page.keyboard.press("Enter");
  };
  await search("search Table t register t where t.rows >");
  await shows(page.getByRole("alert"), "expected");
  await search("search Table t register t where t.rows > 100");
  await shows(resources, "No resource matches");
  await search("search Table t register t where t.rows > 58");
  await shows(resources, /table69 .* 1 resource$/);
  await page.getByRole("link", { name: "sales" }).click();
  await shows(page.getByRole("group", { name: "Properties" }), /Team .*catalog\/tables Referenced by table10, table11/);
});

scenario("a watch fires live, whoever changes the catalog", async ({ open, server }) => {
  const counts = (rows) => ({ id: "events", class: "DataSet", rows });
  await server.call("PUT", "/catalog/documents/counts", counts(1000));
  const process = await server.call("GET", "/processes/duel");
  process.parameters.rows.catalog = { resource: "events", property: "rows" };
  await server.call("PUT", "/processes/growing", process);

  const page = await open(explore({ process: "growing", model: "duel" }));
  await page.getByRole("button", { name: "Watch this answer" }).click();
  await page.getByRole("button", { name: "Watch", exact: true }).click();
  const watch = page.getByRole("article", { name: "growing" });
  await shows(watch, "Recommends laptop");

  await server.call("PUT", "/catalog/documents/counts", counts(100000));
  await shows(watch, /Recommends cluster.*laptop → cluster, which saves 801 ms \(80%\)/);

  await page.getByRole("button", { name: "counts" }).click();
  await page.getByLabel("The document", { exact: true }).fill(JSON.stringify(counts(100)));
  await page.getByRole("button", { name: "Save" }).click();
  await shows(watch, /Recommends laptop.*cluster → laptop/);
  await assertAccessible(page);

  await page.getByRole("button", { name: "Delete the watch growing" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await shows(page.getByRole("region", { name: "Watches" }), "No watches yet");
  assert.deepEqual((await server.call("GET", "/watches")).watches, []);
});

scenario("a rule's results are not shown under the next rule while that loads", async ({ open }) => {
  const page = await open("#/catalog");
  await page.getByRole("group", { name: "Search results" }).waitFor();
  const held = new Promise((resolve) => page.route("**/catalog/search", resolve, { times: 1 }));
  await page.getByLabel("Rule").fill("search System s register s where s.name = 'nobody'");
  await page.keyboard.press("Enter");
  const request = await held;
  assert.equal(await page.getByRole("group", { name: "Search results" }).count(), 0);
  await request.continue();
  await page.getByText("No resource matches").waitFor();
});
