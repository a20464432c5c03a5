import assert from "node:assert/strict";

import { DUEL } from "./fixtures.js";
import { assertAccessible, copy, explore, settled, shows, startServer } from "./harness.js";
import { suite } from "./suite.js";

const scenario = suite();

scenario("asks for a token, again if it is wrong or only reads, and never copies it", async ({ open }) => {
  const [writer, reader] = ["token-of-the-writer-0123", "token-of-the-reader-0123"];
  const server = await startServer({ BREAKEVEN_TOKEN: writer, BREAKEVEN_READ_TOKEN: reader });
  try {
    const page = await open("", { server, refusals: [401, 403] });
    const enter = async (token) => {
      await page.getByLabel("Token", { exact: true }).fill(token);
      await page.keyboard.press("Enter");
    };
    await shows(page.getByRole("dialog"), "This server needs a token");
    await assertAccessible(page);
    await enter("wrong");
    await shows(page.getByRole("dialog"), "That token does not allow this");
    await enter(reader);
    await page.getByRole("application").waitFor();
    await page.reload();
    await settled(page);
    const command = await copy(page, "Question as curl");
    assert.ok(command.includes("$BREAKEVEN_TOKEN") && !(command + page.url()).includes(reader));

    await page.getByRole("link", { name: "Edit the process" }).click();
    await page.getByLabel("The process in YAML").pressSequentially("# Edited\n");
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await enter(writer);
    await page.getByText("Saved").waitFor();
    // Before its server stops, since the editor may still be checking the text.
    await page.close();
  } finally {
    await server.stop();
  }
});

scenario("an empty store says where to start, and a stopped server is named", async ({ open }) => {
  const server = await startServer();
  try {
    const page = await open("", { server, refusals: ["ERR_CONNECTION"] });
    await settled(page);
    for (const { name } of (await server.call("GET", "/models")).models) await server.call("DELETE", `/models/${name}`);
    const empty = await open("", { server });
    await shows(empty.getByRole("main"), /Nothing to explore yet.*Learn a model from your data/);
    await assertAccessible(empty);
    await empty.close();

    await server.stop();
    await page.getByRole("radio", { name: "Plans" }).check();
    await shows(page.getByRole("alert"), "The server does not answer");
  } finally {
    await server.stop();
  }
});

scenario("shows that it is loading, and tries again after a failure", async ({ open }) => {
  const page = await open("#/data", { refusals: ["ERR_FAILED"] });
  const held = new Promise((resolve) => page.route("**/sweeps", resolve, { times: 1 }));
  await page.getByRole("link", { name: "Explore", exact: true }).click();
  await shows(page.getByRole("region", { name: "Diagram" }), "Loading…");
  await (await held).abort();
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByRole("application").waitFor();
});

scenario("a link that is out of date or mangled still leads somewhere", async ({ open }) => {
  const mangled = {
    y: "gone",
    kind: "pie",
    level: "",
    reduce: "lots",
    x_range: "1",
    y_range: "9,2",
    camera: "a,b,c",
    "at.gone": 1,
    "pin.gone": "laptop",
    without: "gone",
    "scale.gone": 2,
  };
  await (await open(explore({ ...DUEL, ...mangled }))).getByRole("application").waitFor();

  const page = await open(explore({ ...DUEL, process: "gone" }), { refusals: [404] });
  await shows(page.getByRole("alert"), "gone");
  await page.getByLabel("Process", { exact: true }).selectOption("duel");
  await page.getByRole("application").waitFor();
  await shows((await open("#/nowhere")).getByRole("main"), "There is no such page");
});

scenario("follows the system's theme until another is chosen", async ({ open }) => {
  const page = await open("", { colorScheme: "dark" });
  const background = () => page.locator("header").evaluate((header) => getComputedStyle(header).backgroundColor);
  assert.equal(await background(), "rgb(22, 25, 29)");
  await page.getByRole("button", { name: "Switch to light" }).click();
  await page.reload();
  assert.equal(await background(), "rgb(255, 255, 255)");
});
