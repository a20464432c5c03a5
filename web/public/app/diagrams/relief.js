// Draws a grid's costs as a lit surface with a depth buffer. It needs no graphics card, colours each pixel by its own
// cell, and knows which cell every pixel shows.

import { channelsOf } from "./colours.js";
import { shareOf } from "./scale.js";

/** @import {Grid} from "../api/sweep.js" */
/** @import {Size} from "../ui/use-size.js" */
/** @import {Span} from "./scale.js" */
/** @typedef {[azimuth: number, elevation: number, zoom: number]} Camera Angles are in degrees. */
/** @typedef {(u: number, v: number, w: number) => number[]} Projection From shares of the axes to x, y and nearness. */

/** The mesh has a corner at every so many cells, and half as many in a coarse picture. */
const STRIDE = 4;

/** The box's height, its floor being 1 by 1. */
const HEIGHT = 0.62;

/** Fits the box into a picture, with room for the axes' text. @param {Camera} camera @param {Size} size @returns {Projection} */
export function projectionOf([azimuth, elevation, zoom], { width, height }) {
  const [turn, tilt] = [azimuth, elevation].map((degrees) => (degrees * Math.PI) / 180);
  const [cos, sin, level, steep] = [Math.cos(turn), Math.sin(turn), Math.cos(tilt), Math.sin(tilt)];
  const scale = zoom * Math.min((width - 130) / Math.SQRT2, (height - 70) / (Math.SQRT2 * steep + HEIGHT * level));
  return (u, v, w) => {
    const [x, y, z] = [u - 0.5, v - 0.5, (w - 0.5) * HEIGHT];
    const away = x * sin + y * cos;
    const down = height / 2 - 10 - scale * (z * level + away * steep);
    return [width / 2 + 10 + scale * (x * cos - y * sin), down, z * steep - away * level];
  };
}

/** The upright axis: logarithmic where the costs lie far apart. @param {Float32Array} costs @returns {Span} */
export function costSpanOf(costs) {
  let [min, max] = [Infinity, 0];
  for (const cost of costs) {
    if (cost < min) min = cost;
    if (cost > max) max = cost;
  }
  return min > 0 && max > 20 * min ? { scale: "log", min, max } : { min: 0, max: max || 1 };
}

/** @typedef {{x: number, y: number, near: number, i: number, j: number, light: number}} Corner */

/**
 * @param {Grid} grid
 * @param {{span: Span, colours: string[], highlight?: number, project: Projection, size: Size, density: number}} view
 * @returns {{image: ImageData, cellOfPixel: Int32Array}} -1 where a pixel shows no cell.
 */
export function drawRelief(
  { cells, costs = new Float32Array() },
  { span, colours, highlight, project, size, density },
) {
  const image = new ImageData(Math.round(size.width * density), Math.round(size.height * density));
  const { width, height, data } = image;
  const nearest = new Float32Array(width * height).fill(-Infinity);
  const cellOfPixel = new Int32Array(width * height).fill(-1);
  const channels = Uint8Array.from(colours.flatMap(channelsOf));

  /** @param {Corner} a @param {Corner} b @param {Corner} c */
  function fill(a, b, c) {
    const area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    if (!area) return;
    const inverse = 1 / area;
    const [left, right] = [
      Math.max(0, Math.ceil(Math.min(a.x, b.x, c.x))),
      Math.min(width - 1, Math.max(a.x, b.x, c.x)),
    ];
    const bottom = Math.min(height - 1, Math.max(a.y, b.y, c.y));
    for (let y = Math.max(0, Math.ceil(Math.min(a.y, b.y, c.y))); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const p = ((b.x - x) * (c.y - y) - (c.x - x) * (b.y - y)) * inverse;
        const q = ((c.x - x) * (a.y - y) - (a.x - x) * (c.y - y)) * inverse;
        const r = 1 - p - q;
        if (p < -1e-9 || q < -1e-9 || r < -1e-9) continue;
        const pixel = y * width + x;
        const near = p * a.near + q * b.near + r * c.near;
        const i = (p * a.i + q * b.i + r * c.i + 0.5) | 0;
        const j = (p * a.j + q * b.j + r * c.j + 0.5) | 0;
        const id = cells.values[j * cells.width + i];
        if (near < nearest[pixel] || id < 0) continue;
        nearest[pixel] = near;
        cellOfPixel[pixel] = j * cells.width + i;
        // Faint lines along both axes show the shape where the light is even.
        const light = (p * a.light + q * b.light + r * c.light) * (i % 24 && j % 24 ? 1 : 0.86);
        for (let part = 0; part < 3; part++) data[pixel * 4 + part] = channels[id * 3 + part] * light;
        data[pixel * 4 + 3] = highlight === undefined || id === highlight ? 255 : 60;
      }
    }
  }

  /** @param {number} i @param {number} j */
  const heightAt = (i, j) => shareOf(span, costs[j * cells.width + i]);
  /** @param {number} i @param {number} j @returns {Corner} */
  function cornerAt(i, j) {
    const [x, y, near] = project(i / (cells.width - 1), j / (cells.height - 1), heightAt(i, j));
    const [column, row] = [Math.max(i, 1), Math.max(j, 1)];
    const alongX = (heightAt(column, j) - heightAt(column - 1, j)) * cells.width * HEIGHT || 0;
    const alongY = (heightAt(i, row) - heightAt(i, row - 1)) * cells.height * HEIGHT || 0;
    const facing = (0.9 + 0.35 * alongY - 0.25 * alongX) / Math.sqrt(alongX ** 2 + alongY ** 2 + 1);
    return { x: x * density, y: y * density, near, i, j, light: 0.62 + 0.46 * Math.max(0, facing) };
  }

  const stride = density < 1 ? 2 * STRIDE : STRIDE;
  /** @type {Corner[]} */
  let below = [];
  for (let j = 0; j < cells.height; j += stride) {
    const row = Array.from({ length: Math.ceil(cells.width / stride) }, (_, column) => cornerAt(column * stride, j));
    for (let column = 1; column < below.length; column++) {
      fill(below[column - 1], below[column], row[column]);
      fill(below[column - 1], row[column], row[column - 1]);
    }
    below = row;
  }
  return { image, cellOfPixel };
}
