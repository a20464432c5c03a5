// The geometry of a grid's regions: their pixels, their extent and room for their labels.

import { cellAt } from "../api/sweep.js";
import { channelsOf, mix } from "./colours.js";

/** @import {Cells} from "../api/sweep.js" */
/** @import {Size} from "../ui/use-size.js" */
/** @import {Pair} from "./scale.js" */

/** @param {string} colour @param {number} alpha @returns {number} As it lies in an image's memory. */
const pixelOf = (colour, alpha) => new Uint32Array(Uint8Array.of(...channelsOf(colour), alpha).buffer)[0];

/**
 * A pixel a cell, with dark borders, and clear where no plan can run.
 * @param {Cells} cells
 * @param {string[]} colours By region.
 * @param {number} [highlight] The only region to show at full strength.
 */
export function paintRegions({ width, height, values }, colours, highlight) {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const alpha = (/** @type {number} */ id) => (highlight === undefined || id === highlight ? 255 : 60);
  const fills = Uint32Array.from(colours, (colour, id) => pixelOf(colour, alpha(id)));
  const borders = Uint32Array.from(colours, (colour, id) => pixelOf(mix(colour, "#101828", 0.45), alpha(id)));
  for (let j = 0; j < height; j++) {
    const row = (height - 1 - j) * width;
    for (let i = 0, cell = j * width; i < width; i++, cell++) {
      const id = values[cell];
      const isBorder = (i > 0 && values[cell - 1] !== id) || (j > 0 && values[cell - width] !== id);
      if (id >= 0) pixels[row + i] = isBorder ? borders[id] : fills[id];
    }
  }
  return image;
}

/** An SVG path over the cells that are 1. @param {Cells} cells @param {Size} size */
export function outlineOf({ width, height, values }, size) {
  const [across, up] = [size.width / width, size.height / height];
  let path = "";
  for (let j = 0; j < height; j++) {
    const row = values.subarray(j * width, (j + 1) * width);
    for (let from = row.indexOf(1), to; from >= 0; from = row.indexOf(1, to)) {
      for (to = from; row[to] === 1;) to++;
      const [left, right, bottom, top] = [from * across, to * across, (height - j) * up, (height - j - 1) * up];
      path += `M${left | 0} ${bottom | 0}H${right | 0}V${top | 0}H${left | 0}z`;
    }
  }
  return path;
}

/** A region's extent along x and y, in shares of the axes. @param {Cells} cells @param {number} id @returns {Pair[]} */
export function extentOf({ width, height, values }, id) {
  let [left, right] = [width, 0];
  for (let cell = values.indexOf(id); cell >= 0; cell = values.indexOf(id, cell + 1)) {
    left = Math.min(left, cell % width);
    right = Math.max(right, cell % width);
  }
  const [bottom, top] = [values.indexOf(id), values.lastIndexOf(id)].map((cell) => Math.floor(cell / width));
  return [
    [(left - 1) / (width - 1), (right + 1) / (width - 1)],
    [(bottom - 1) / (height - 1), (top + 1) / (height - 1)],
  ];
}

/** The grid is sampled every so many pixels to place labels. */
const STEP = 6;
/** Half a label's height, in samples. */
const HALF_HEIGHT = 2;

/**
 * For each region that has room for a line of text, the middle of the roomiest place and the width there.
 * @param {Cells} cells
 * @param {Size} size
 * @param {Pair[]} avoid Places to keep clear, in shares.
 * @returns {Map<number, {place: Pair, width: number}>}
 */
export function placeLabels(cells, size, avoid) {
  const [columns, rows] = [Math.ceil(size.width / STEP), Math.ceil(size.height / STEP)];
  const ids = new Int32Array(columns * rows);
  for (let at = 0; at < ids.length; at++) {
    ids[at] = cells.values[cellAt(cells, (at % columns) / (columns - 1), Math.floor(at / columns) / (rows - 1))];
  }
  for (const [u, v] of avoid) {
    const [i, j] = [Math.round(u * (columns - 1)), Math.round(v * (rows - 1))];
    for (let row = Math.max(0, j - 2); row <= Math.min(rows - 1, j + 2); row++) {
      ids.fill(-1, row * columns + Math.max(0, i - 2), row * columns + Math.min(columns, i + 3));
    }
  }
  const beside = reach(ids, 1, columns);
  const above = reach(ids, columns, rows);
  const labels = new Map();
  /** @type {number[]} */
  const scores = [];
  for (let at = 0; at < ids.length; at++) {
    if (ids[at] < 0 || above[at] < HALF_HEIGHT) continue;
    let half = beside[at];
    for (let row = -HALF_HEIGHT; row <= HALF_HEIGHT; row++) half = Math.min(half, beside[at + row * columns]);
    const score = half * half * Math.sqrt(above[at]);
    if (score <= (scores[ids[at]] ?? 0)) continue;
    scores[ids[at]] = score;
    const place = [(at % columns) / (columns - 1), Math.floor(at / columns) / (rows - 1)];
    labels.set(ids[at], { place, width: 2 * half * STEP });
  }
  return labels;
}

/**
 * How many samples of the same region lie on both sides of each, along one direction.
 * @param {Int32Array} ids @param {number} stride @param {number} length The samples along that direction.
 */
function reach(ids, stride, length) {
  const [before, after] = [new Int32Array(ids.length), new Int32Array(ids.length)];
  for (let at = 0, back = ids.length - 1; back >= 0; at++, back--) {
    const isFirst = Math.floor(at / stride) % length === 0;
    if (!isFirst && ids[at] === ids[at - stride]) before[at] = before[at - stride] + 1;
    if (!isFirst && ids[back] === ids[back + stride]) after[back] = after[back + stride] + 1;
  }
  return before.map((count, at) => Math.min(count, after[at]));
}
