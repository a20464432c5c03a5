// The real server and a real browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

export const repositoryFile = (path) => resolve(import.meta.dirname, "../..", path);

export function binary() {
  assert.ok(process.env.BREAKEVEN_BIN, "Set BREAKEVEN_BIN to the path of the breakeven binary.");
  return resolve(process.env.BREAKEVEN_BIN);
}

/** A server with a new store, which holds the samples. */
export async function startServer(environment = {}) {
  const folder = await mkdtemp(join(tmpdir(), "breakeven-viewer-"));
  const options = ["--listen", "127.0.0.1:0", "--store", `sqlite://${folder}/store.sqlite`, "--format", "json"];
  const child = spawn(binary(), ["serve", ...options], { env: { ...process.env, ...environment } });
  let log = "";
  child.stderr.on("data", (text) => (log = (log + text).slice(-4000)));
  const exited = once(child, "close");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited.then(() => [])]);
  assert.ok(line, `The server did not start: ${log}`);
  const url = JSON.parse(line).url.replace(/\/$/, "");

  /** Text goes as it is and anything else as JSON. */
  async function call(method, path, body) {
    const isText = typeof body === "string";
    const headers = { "Content-Type": isText ? "application/yaml" : "application/json" };
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers,
      body: isText ? body : JSON.stringify(body),
    });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  }
  async function stop() {
    child.kill("SIGKILL");
    await exited;
    await rm(folder, { recursive: true, force: true });
  }
  return { url, folder, call, stop };
}

export function launchBrowser() {
  const onPath = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath() });
}

/**
 * A page with an empty profile. `page.faults` gathers its console's errors and its requests to other hosts. The
 * browser logs every refused request as an error, so a test that provokes one lists its status in `refusals`.
 */
export async function openPage(browser, server, fragment = "", { refusals = [], ...options } = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, permissions, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on("console", (message) => {
    const isExpected = refusals.some((status) => message.text().includes(status));
    if (message.type() === "error" && !isExpected) page.faults.push(`${message.text()} ${message.location().url}`);
  });
  page.on("request", (request) => request.url().includes(server.url) || page.faults.push(request.url()));
  await page.goto(`${server.url}/${fragment}`);
  return page;
}

export const explore = (fields) => `#/explore?${new URLSearchParams(fields)}`;

/** Retries an assertion until it holds. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS / 2; ; await sleep(40)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits until an element's text matches a pattern or holds a string. */
export const shows = (locator, expected) =>
  eventually(async () => {
    const text = (await locator.innerText()).replace(/\s+/g, " ");
    if (typeof expected === "string") assert.ok(text.includes(expected), `“${expected}” is not in “${text}”`);
    else assert.match(text, expected);
    return text;
  });

/** Waits until nothing loads. */
export const settled = (page) =>
  page.waitForFunction(
    () =>
      document.querySelector("main :is(section, .state, .notice)") &&
      !document.querySelector(".loading, [aria-busy=true]"),
  );

/** The place on the screen at shares of the diagram, from its lower left corner. */
export async function spot(page, u, v) {
  const box = await page.getByRole("application").boundingBox();
  return [box.x + u * box.width, box.y + (1 - v) * box.height];
}

export const fieldsOf = (page) => Object.fromEntries(new URLSearchParams(page.url().split("?")[1]));

export async function download(page, item) {
  await page.getByRole("button", { name: "Download" }).click();
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: item }).click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

export async function copy(page, item) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name: "Copy" }).click();
  await page.getByRole("button", { name: item }).click();
  return eventually(
    async () => (await page.evaluate(() => navigator.clipboard.readText())) || assert.fail("not copied"),
  );
}

/** Drops files, given by name, as from a file manager. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, text] of entries) transfer.items.add(new File([text], name));
    return transfer;
  }, Object.entries(files));
  for (const type of ["dragover", "drop"]) await page.dispatchEvent("main", type, { dataTransfer });
}

export async function assertAccessible(page) {
  if (!(await page.evaluate(() => "axe" in window))) {
    await page.evaluate(await readFile(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  }
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
    [],
  );
}
