import assert from "node:assert/strict";
import { test } from "node:test";

import { justPast, moveWindow, roundValueAt, shareOf, ticksOf, timeTicksOf } from "../public/app/diagrams/scale.js";
import { formatExact, formatNumber, formatTick, formatTime, parseNumber } from "../public/app/ui/format.js";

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

test("writes numbers as the locale data does, but for k and G, and reads them back", () => {
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  const grouped = new Intl.NumberFormat("en", { maximumSignificantDigits: 12 });
  for (let power = -4; power < 14; power++) {
    for (const value of [1, -1.2344, 4.56789012, 9.9996, 0].map((digits) => digits * Number(`1e${power}`))) {
      assert.equal(formatNumber(value), compact.format(value).replace("K", "k").replace("B", "G"));
      assert.equal(formatExact(value), grouped.format(value));
      assert.equal(parseNumber(formatNumber(value)), Number(value.toPrecision(3)));
    }
  }
});

test("long times have ticks in minutes and hours", () => {
  const labels = (span) => timeTicksOf(span, 6).map(formatTime).join(" ").replaceAll("\u00a0", " ");
  assert.equal(labels({ scale: "log", min: 500, max: 1e8 }), "1 s 10 s 60 s 10 min 60 min 10 h");
  assert.equal(labels({ min: 0, max: 1e6 }), "0 ms 5 min 10 min 15 min");
});

test("a step past a break-even is past it and small, also at 0 and in a narrow range", () => {
  for (const [value, min, max] of [
    [11000, 10, 1e6],
    [0, -1, 1],
    [-0.4321, -1, 1],
    [1000003.21, 1e6, 1000010],
  ]) {
    for (const way of [1, -1]) {
      const step = (justPast({ min, max }, value, way) - value) * way;
      assert.ok(step > 1e-7 * Math.abs(value) && step < (max - min) / 40, `${value} ${way}: ${step}`);
    }
  }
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
