import assert from "node:assert/strict";
import { test } from "node:test";

import { moveWindow, roundValueAt, shareOf, ticksOf } from "../public/app/diagrams/scale.js";
import { formatTick, formatTime, parseNumber } from "../public/app/ui/format.js";

test("reads numbers as people type them", () => {
  const spellings = {
    250000: ["250000", "250,000", " 250 000 ", "250K", "2.5e5", "0.25m"],
    0.25: [".25", "0,25", "0,250", "25 %"],
  };
  for (const [value, texts] of Object.entries(spellings))
    for (const text of texts) assert.equal(parseNumber(text), +value, text);
  for (const text of ["", "k", "many", "1,2,3", "1e999"]) assert.equal(parseNumber(text), undefined, text);
});

test("gives times in a fitting unit", () => {
  const texts = [0, 0.0123, 41.234, 999.7, 90_000, 7.2e6].map((ms) => formatTime(ms).replace("\u00a0", " "));
  assert.deepEqual(texts, ["0 ms", "12.3 µs", "41.2 ms", "1 s", "90 s", "2 h"]);
});

test("at any zoom the window stays inside, its ticks differ, and a click keeps its place", () => {
  for (const whole of [
    { min: 0, max: 1 },
    { min: -5, max: 3e9 },
    { scale: "log", min: 1e-6, max: 1e12 },
  ]) {
    for (const about of [0, 0.37, 1]) {
      let window = whole;
      for (let step = 0; step < 40; step++) {
        const [min, max] = moveWindow(whole, window, { zoom: 1.6, about, shift: 0 });
        window = { ...whole, min, max };
        assert.ok(whole.min <= min && min < max && max <= whole.max);
        const labels = ticksOf(window, 8).map(formatTick);
        assert.ok(
          labels.length >= 1 && labels.length <= 10 && new Set(labels).size === labels.length,
          `${min} ${max}: ${labels}`,
        );
        assert.ok(Math.abs(shareOf(window, roundValueAt(window, 0.3141, 0.001)) - 0.3141) <= 0.001);
      }
    }
  }
});
