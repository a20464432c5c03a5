// Times the viewer on the measured sample, in a headless browser on the server's machine.

import { launchBrowser, openPage, settled, spot, startServer } from "./harness.js";

const REPEATS = 5;
const DRAG_MS = 2500;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Keeps the time of the frame that shows each newly drawn sweep. Several within one frame count once. */
function recordFrames() {
  const frames = (window.diagramFrames = new Map());
  const putImageData = CanvasRenderingContext2D.prototype.putImageData;
  CanvasRenderingContext2D.prototype.putImageData = function (...parts) {
    putImageData.apply(this, parts);
    requestAnimationFrame((frame) => frames.set(frame, performance.now()));
  };
}

/** A page with an empty cache, and the time from navigation to its first diagram. */
async function firstDiagram(browser, server) {
  const page = await openPage(browser, server, "health");
  await page.addInitScript(recordFrames);
  await page.goto(server.url);
  await page.waitForFunction(() => window.diagramFrames.size > 0, null, { polling: 200 });
  return { page, ms: await page.evaluate(() => [...window.diagramFrames.values()][0]) };
}

/** Drags one way at 60 moves a second, so that no request repeats. */
async function updatesPerSecond(page, [fromX, fromY], [toX, toY]) {
  // Playwright's own mouse runs scripts in the page at each move of a drag, which would be timed too.
  const session = await page.context().newCDPSession(page);
  const moveTo = (x, y) =>
    session.send("Input.dispatchMouseEvent", { type: "mouseMoved", button: "left", buttons: 1, x, y });
  await page.mouse.move(fromX, fromY);
  await page.mouse.down();
  await page.evaluate(() => window.diagramFrames.clear());
  const start = performance.now();
  await new Promise((resolve) => {
    const timer = setInterval(() => {
      const share = (performance.now() - start) / DRAG_MS;
      if (share < 1) return void moveTo(fromX + (toX - fromX) * share, fromY + (toY - fromY) * share);
      clearInterval(timer);
      resolve();
    }, 1000 / 60);
  });
  const frames = await page.evaluate(() => window.diagramFrames.size);
  const seconds = (performance.now() - start) / 1000;
  await page.mouse.up();
  await settled(page);
  return frames / seconds;
}

const server = await startServer();
const browser = await launchBrowser();
try {
  const openings = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    await openings.at(-1)?.page.context().close();
    openings.push(await firstDiagram(browser, server));
  }
  const { page } = openings.at(-1);
  await settled(page);

  const box = await page.getByRole("group", { name: "Other parameters" }).getByRole("slider").first().boundingBox();
  const middle = box.y + box.height / 2;
  const slider = await updatesPerSecond(page, [box.x + 10, middle], [box.x + box.width - 10, middle]);
  for (let step = 0; step < 2; step++) await page.getByRole("button", { name: "Zoom in" }).click();
  await settled(page);
  const pan = await updatesPerSecond(page, await spot(page, 0.1, 0.1), await spot(page, 0.7, 0.5));
  await page.getByRole("button", { name: "Reset the view" }).click();
  await page.getByRole("radio", { name: "Cost surface" }).check();
  await settled(page);
  const turn = await updatesPerSecond(page, await spot(page, 0.1, 0.5), await spot(page, 0.9, 0.5));
  await page.context().close();

  const reports = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const body = JSON.stringify({ process: "enrich-orders", model: "measured", at: { orders: 100000 + repeat } });
    const start = performance.now();
    const response = await fetch(`${server.url}/api/v1/reports`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
    });
    if (!response.ok) throw new Error(await response.text());
    reports.push({ bytes: (await response.arrayBuffer()).byteLength, ms: performance.now() - start });
  }

  const times = (runs) =>
    `${median(runs.map(({ ms }) => ms)).toFixed(0)} ms (${runs.map(({ ms }) => ms.toFixed(0)).join(", ")})`;
  console.log(`First diagram:        ${times(openings)}`);
  console.log(`Dragging a slider:    ${slider.toFixed(0)} updates a second`);
  console.log(`Panning:              ${pan.toFixed(0)} updates a second`);
  console.log(`Rotating the surface: ${turn.toFixed(0)} updates a second`);
  console.log(`Report:               ${times(reports)}, ${(reports[0].bytes / 1000).toFixed(0)} kB`);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
