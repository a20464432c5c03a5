// The cost surface: the best cost over two parameters, to rotate, zoom and hover.

import { cellAt } from "../api/sweep.js";
import { useSettled } from "../api/use-request.js";
import { formatTick, formatTime } from "../ui/format.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../ui/html.js";
import { onKeys, useGestures } from "./gestures.js";
import { Tip, ZOOM_STEP, ZoomButtons, placed, titleOf } from "./overlays.js";
import { costSpanOf, drawRelief, projectionOf } from "./relief.js";
import { clamp, roundValueAt, shareOf, spanOf, ticksOf, timeTicksOf } from "./scale.js";

/** @import {Grid} from "../api/sweep.js" */
/** @import {Props as DiagramProps} from "./plan-diagram.js" */
/** @import {Camera, Projection} from "./relief.js" */
/** @import {Pair, Span} from "./scale.js" */

/** With the least x and y in front, where costs are usually lowest. @type {Camera} */
const USUAL_CAMERA = [38, 28, 1];

/** @param {DiagramProps & {camera?: Camera, onCamera: (camera?: Camera) => void}} props */
export function Surface({ grid, colours, highlight, size, markers, camera, onCamera, onPick, onClear, describe }) {
  const [azimuth, elevation, zoom] = camera ?? USUAL_CAMERA;
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const [cursor, setCursor] = useState(/** @type {Pair | undefined} */ (undefined));
  const project = projectionOf([azimuth, elevation, zoom], size);
  const span = useMemo(() => costSpanOf(grid.costs ?? new Float32Array()), [grid]);
  const look = String([azimuth, elevation, zoom, size.width, size.height, span.min, span.max]);
  // Four samples a pixel smooth the edges. While it moves, half of one is enough.
  const density = useSettled(look, 150) ? 2 : 0.7;
  const { image, cellOfPixel } = useMemo(
    () => drawRelief(grid, { span, colours, highlight, project, size, density }),
    [grid, colours, highlight, look, density],
  );
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);

  const { width, height, values } = grid.cells;
  const spans = [spanOf(grid.x), spanOf(grid.y)];
  /** @param {Pair} place @returns {number} */
  const cellUnder = ([u, v]) =>
    cellOfPixel[Math.floor((1 - v) * image.height) * image.width + Math.floor(u * image.width)] ?? -1;
  /** @param {number} cell @returns {Pair} */
  const pointOf = (cell) => [
    roundValueAt(spans[0], (cell % width) / (width - 1), 0.5 / width),
    roundValueAt(spans[1], Math.floor(cell / width) / (height - 1), 0.5 / height),
  ];
  /** @param {number} right @param {number} up @param {number} factor */
  const move = (right, up, factor) =>
    onCamera([
      Number(((((azimuth + right) % 360) + 360) % 360).toFixed(1)),
      Number(clamp(elevation - up, 10, 70).toFixed(1)),
      Number(clamp(zoom * factor, 0.5, 6).toFixed(3)),
    ]);
  const gestures = useGestures({
    hover: setCursor,
    click: (place) => cellUnder(place) >= 0 && onPick(pointOf(cellUnder(place))),
    drag: ([right, up]) => move(right * 240, up * 140, 1),
    zoom(factor) {
      if (factor > 1 || zoom > 1) move(0, 0, Math.max(factor, 1 / zoom));
      return factor > 1 || zoom > 1;
    },
  });
  const onKeyDown = onKeys(([right, up]) => move(right * 10, up * 5, 1), {
    "+": () => move(0, 0, ZOOM_STEP),
    "-": () => move(0, 0, 1 / ZOOM_STEP),
    0: () => onCamera(),
    Escape: onClear,
  });

  /** @param {{name: string, point: Pair}} marker */
  function showMarker({ name, point }) {
    const [u, v] = point.map((value, axis) => shareOf(spans[axis], value));
    const cost = Math.min(u, v) >= 0 && Math.max(u, v) <= 1 ? grid.costs?.[cellAt(grid.cells, u, v)] : undefined;
    if (cost === undefined || Number.isNaN(cost)) return null;
    const [x, y] = project(u, v, shareOf(span, cost));
    return html`<span class="marker" style=${placed([x / size.width, 1 - y / size.height])}>${name}</span>`;
  }
  const hovered = cursor ? cellUnder(cursor) : -1;

  return html`<div class="canvas surface" tabindex="0" role="application" aria-describedby="figure-help"
      aria-label="Cost surface over ${grid.x.parameter} and ${grid.y.parameter}" ...${gestures} onKeyDown=${onKeyDown}>
      <${Box} grid=${grid} span=${span} project=${project} />
      <canvas ref=${canvas} width=${image.width} height=${image.height}></canvas>
      ${markers.map(showMarker)}
    </div>
    <${ZoomButtons} zoom=${(/** @type {number} */ factor) => move(0, 0, factor)} reset=${camera && (() => onCamera())} />
    ${hovered >= 0 && html`<${Tip} place=${cursor} size=${size}>${describe(pointOf(hovered), grid.regions[values[hovered]])}<//>`}`;
}

/** The floor, the two far walls and the axes' text. @param {{grid: Grid, span: Span, project: Projection}} props */
function Box({ grid, span, project }) {
  /** @param {number[]} shares */
  const at = ([u, v, w]) => project(u, v, w).slice(0, 2);
  const farX = Number(project(1, 0.5, 0)[2] < project(0, 0.5, 0)[2]);
  const farY = Number(project(0.5, 1, 0)[2] < project(0.5, 0, 0)[2]);
  const [near, far] = [
    [1 - farX, 1 - farY],
    [farX, farY],
  ];
  const sides = [
    [farX, 1 - farY],
    [1 - farX, farY],
  ].sort((a, b) => at([...a, 0])[0] - at([...b, 0])[0]);
  /** @param {number[][]} corners */
  const through = (corners) => `M${corners.map(at).join("L")}`;
  /** @param {number} w */
  const walls = (w) => [sides[0], far, sides[1]].map((corner) => [...corner, w]);
  /** @param {number[]} from @param {number[]} to @returns {number[]} */
  const between = (from, to) => at(to).map((value, index) => value - at(from)[index]);

  const floorAxes = [grid.x, grid.y].map((axis, index) => {
    /** @param {number} along @param {number} across @param {number} w */
    const corner = (along, across, w = 0) => (index ? [across, along, w] : [along, across, w]);
    const [front, back] = [near[1 - index], far[1 - index]];
    const [dx, dy] = between(corner(0, front), corner(1, front));
    const length = Math.hypot(dx, dy);
    const outward = [-dy / length, dx / length].map((part) => part * Math.sign(dx || 1));
    /** @param {number} along @param {number} gap */
    const beside = (along, gap) =>
      at(corner(along, front)).map((value, part) => value + outward[part] * gap * (part ? 1 : 1.4));
    const ticks = ticksOf(spanOf(axis), Math.max(1, length / 48)).map((tick) => {
      const share = shareOf(spanOf(axis), tick);
      const [x, y] = beside(share, 16);
      return html`<path d=${through([corner(share, front), corner(share, back), corner(share, back, 1)])} />
        <text x=${x} y=${y} text-anchor="middle">${formatTick(tick)}</text>`;
    });
    const turn = (Math.atan(dy / dx) * 180) / Math.PI;
    const title = titleOf(axis);
    const most = Math.max(12, Math.floor(length / 8));
    return html`${ticks}<text class="title" text-anchor="middle" transform="translate(${beside(0.5, 40)}) rotate(${turn})">
      ${title.length > most ? `${axis.parameter.slice(0, most - 1)}${axis.parameter.length >= most ? "…" : ""}` : title}
    </text>`;
  });

  const [left, top] = at([...sides[0], 1]);
  const [levelsOf, format] = grid.objective === "money" ? [ticksOf, formatTick] : [timeTicksOf, formatTime];
  const levels = levelsOf(span, Math.max(1, (at([...sides[0], 0])[1] - top) / 36)).map((tick) => {
    return html`<path d=${through(walls(shareOf(span, tick)))} />
      <text x=${left - 8} y=${at([...sides[0], shareOf(span, tick)])[1]} text-anchor="end">${format(tick)}</text>`;
  });
  return html`<svg class="box" aria-hidden="true">
    <path class="wall" d="${through([...walls(0), ...walls(1).reverse()])}z${through([...walls(0), [...near, 0]])}z" />
    ${floorAxes}${levels}
    <text class="title" x=${left - 8} y=${top - 20} text-anchor="end">${grid.objective}</text>
  </svg>`;
}
