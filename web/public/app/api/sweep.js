// Fetches a sweep in its compact form and unpacks it.

import { fetchJson } from "./client.js";

/** @import {Axis, CompactGrid, Level, Objective, Region} from "#api" */

/**
 * @typedef {object} Cells A value for each cell, row after row from the lowest y.
 * @property {number} width
 * @property {number} height
 * @property {Int32Array} values
 */

/**
 * @typedef {object} Grid
 * @property {Axis} x
 * @property {Axis} y
 * @property {Level} level
 * @property {Objective} objective
 * @property {Region[]} regions
 * @property {number} noPlanShare
 * @property {Cells} cells Region ids, and -1 where no plan can run.
 * @property {Cells} [extrapolated] 1 beyond the measured data. It covers the same ranges with fewer cells.
 * @property {Float32Array} [costs] Time or money, and NaN where no plan can run.
 */

/** @param {object} request @param {AbortSignal} [signal] @returns {Promise<Grid>} */
export async function fetchSweep(request, signal) {
  /** @type {CompactGrid} */
  const packed = await fetchJson("/sweeps", { json: { ...request, format: "compact" }, signal });
  const { x, y, level, objective, regions, extrapolated_runs, extrapolated_width } = packed;
  const costs = packed.money ?? packed.time_ms;
  return {
    x,
    y,
    level,
    objective,
    regions,
    noPlanShare: packed.no_plan_share,
    cells: unpack(packed.runs, x.values.length),
    extrapolated:
      extrapolated_runs?.length && extrapolated_width ? unpack(extrapolated_runs, extrapolated_width) : undefined,
    costs: costs ? floatsOf(costs) : undefined,
  };
}

/** @param {number[]} runs A value and how often it repeats, in turns. @param {number} width @returns {Cells} */
function unpack(runs, width) {
  const values = new Int32Array(runs.reduce((sum, length, index) => sum + (index % 2) * length, 0));
  for (let index = 0, at = 0; index < runs.length; index += 2) values.fill(runs[index], at, (at += runs[index + 1]));
  return { width, height: values.length / width, values };
}

/** @param {string} base64 */
function floatsOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Float32Array(bytes.buffer);
}

/** The index of the cell nearest to a point given in shares of the axes. @param {Cells} cells @param {number} u @param {number} v */
export const cellAt = ({ width, height }, u, v) => Math.round(v * (height - 1)) * width + Math.round(u * (width - 1));
