// The plan diagram: which region wins where, to hover, click, zoom and pan.

import { cellAt } from "../api/sweep.js";
import { formatTick } from "../ui/format.js";
import { Kept, html, useLayoutEffect, useMemo, useRef, useState } from "../ui/html.js";
import { onKeys, useGestures } from "./gestures.js";
import { Tip, ZOOM_STEP, ZoomButtons, placed, titleOf } from "./overlays.js";
import { outlineOf, paintRegions, placeLabels } from "./regions.js";
import { clamp, moveWindow, roundValueAt, shareOf, spanOf, ticksOf } from "./scale.js";

/** @import {Region} from "#api" */
/** @import {Grid} from "../api/sweep.js" */
/** @import {Children} from "../ui/html.js" */
/** @import {Size} from "../ui/use-size.js" */
/** @import {Pair, Span} from "./scale.js" */

/** The room around the plot for the axes, in pixels. */
const MARGIN = { left: 66, right: 16, top: 8, bottom: 46 };
const KEY_STEP = 0.025;

/** The part of a figure that shows cells. @param {Size} size @returns {Size} */
export const plotSizeOf = ({ width, height }, left = MARGIN.left) => ({
  width: Math.max(40, width - left - MARGIN.right),
  height: Math.max(40, height - MARGIN.top - MARGIN.bottom),
});

/**
 * @typedef {object} Props
 * @property {Grid} grid It may lag behind `windows`, and is then stretched into place.
 * @property {string[]} colours By region.
 * @property {number} [highlight]
 * @property {Size} size
 * @property {Span[]} wholes The whole of x and y.
 * @property {Span[]} windows The part of them in view.
 * @property {{name: string, point: Pair}[]} markers
 * @property {(ranges: (Pair | undefined)[]) => void} onWindows
 * @property {(point: Pair, marker?: string) => void} onPick With the marker's name if it was dragged there.
 * @property {() => void} onClear
 * @property {(point: Pair, region?: Region) => Children} describe
 */

/** @param {Props} props */
export function PlanDiagram(props) {
  const { grid, colours, highlight, wholes, windows, markers, onWindows, onPick, onClear, describe } = props;
  // Deep zooms have longer ticks. The margin grows in large steps, so that it seldom moves.
  const margin =
    MARGIN.left + 28 * Math.max(0, Math.ceil((longestOf(upTicksOf(windows[1], plotSizeOf(props.size))) - 6) / 4));
  const size = plotSizeOf(props.size, margin);
  const [cursor, setCursor] = useState(/** @type {{place: Pair, byKey?: boolean} | undefined} */ (undefined));
  const isZoomed = windows.some(({ min, max }, axis) => min !== wholes[axis].min || max !== wholes[axis].max);

  /** @param {Pair} place @returns {Pair} */
  const pointAt = ([u, v]) => [
    roundValueAt(windows[0], u, 1 / size.width),
    roundValueAt(windows[1], v, 1 / size.height),
  ];
  /** @param {number} zoom @param {Pair} about @param {Pair} shift */
  const move = (zoom, about = [0.5, 0.5], shift = [0, 0]) =>
    onWindows(
      windows.map((span, axis) => moveWindow(wholes[axis], span, { zoom, about: about[axis], shift: shift[axis] })),
    );
  const reset = () => onWindows([]);

  const gestures = useGestures({
    hover: (place) => setCursor(place && { place }),
    click: (place) => onPick(pointAt(place)),
    drag(by, to, { dataset }) {
      if (dataset.marker !== undefined) onPick(pointAt(to), dataset.marker);
      else if (isZoomed) move(1, undefined, by);
    },
    zoom(factor, about) {
      if (factor > 1 || isZoomed) move(factor, about);
      return factor > 1 || isZoomed;
    },
  });
  const [u, v] = cursor?.place ?? [0.5, 0.5];
  const onKeyDown = onKeys(
    ([right, up], shift) => {
      if (shift) move(1, undefined, [-right / 10, -up / 10]);
      else setCursor({ place: [clamp(u + right * KEY_STEP, 0, 1), clamp(v + up * KEY_STEP, 0, 1)], byKey: true });
    },
    {
      Enter: () => onPick(pointAt([u, v])),
      Escape: onClear,
      "+": () => move(ZOOM_STEP, [u, v]),
      "-": () => move(1 / ZOOM_STEP, [u, v]),
      0: reset,
    },
  );

  const spans = [spanOf(grid.x), spanOf(grid.y)];
  /** @param {Span[]} within @param {Pair} point @returns {Pair} */
  const placeOf = (within, [x, y]) => [shareOf(within[0], x), shareOf(within[1], y)];
  const [left, bottom] = placeOf(windows, [spans[0].min, spans[1].min]);
  const [right, top] = placeOf(windows, [spans[0].max, spans[1].max]);
  const stretch = { ...placed([left, top]), width: `${(right - left) * 100}%`, height: `${(top - bottom) * 100}%` };
  const isInside = (/** @type {Pair} */ place) => place.every((share) => share >= 0 && share <= 1);
  const shown = markers
    .map(({ name, point }) => ({ name, place: placeOf(windows, point) }))
    .filter(({ place }) => isInside(place));
  const point = cursor && pointAt(cursor.place);
  const inGrid = point && placeOf(spans, point);
  const region =
    inGrid && isInside(inGrid) ? grid.regions[grid.cells.values[cellAt(grid.cells, ...inGrid)]] : undefined;
  const box = {
    left: `${margin}px`,
    "--left": `${margin}px`,
    top: `${MARGIN.top}px`,
    width: `${size.width}px`,
    height: `${size.height}px`,
  };

  return html`<div class="plot" style=${box}>
    <${Kept} on=${[JSON.stringify([windows, size]), grid.x.parameter, grid.y.parameter]}
      draw=${() => html`<${Axes} grid=${grid} windows=${windows} size=${size} />`} />
    <div class="canvas map ${isZoomed ? "zoomed" : ""}" tabindex="0" role="application" aria-describedby="figure-help"
      aria-label="Plan diagram over ${grid.x.parameter} and ${grid.y.parameter}"
      ...${gestures} onKeyDown=${onKeyDown} onBlur=${() => setCursor(undefined)}>
      <div class="layer ${grid.noPlanShare > 0 ? "gaps" : ""}" style=${stretch}>
        <${Regions} grid=${grid} colours=${colours} highlight=${highlight} size=${size}
          avoid=${shown.map(({ place }) => place)} />
      </div>
      ${cursor?.byKey && html`<span class="crosshair" style=${placed(cursor.place)}></span>`}
    </div>
    <div class="markers" ...${gestures}>
      ${shown.map(({ name, place }) => html`<span class="marker" data-marker=${name} style=${placed(place)}>${name}</span>`)}
    </div>
    <${ZoomButtons} zoom=${move} reset=${isZoomed ? reset : undefined} />
    <div aria-live=${cursor?.byKey ? "polite" : "off"}>
      ${cursor && point && html`<${Tip} place=${cursor.place} size=${size}>${describe(point, region)}<//>`}
    </div>
  </div>`;
}

/** The zoom buttons cover this much of the upper right corner, in pixels from it. */
const UNDER_BUTTONS = [14, 38].flatMap((across) => [14, 40, 66, 92].map((down) => [across, down]));

/** @param {{grid: Grid, colours: string[], highlight?: number, size: Size, avoid: Pair[]}} props */
function Regions({ grid, colours, highlight, size, avoid }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const { width, height } = size;
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(paintRegions(grid.cells, colours, highlight), 0, 0);
  }, [grid, colours, highlight]);
  const hatched = useMemo(() => grid.extrapolated && outlineOf(grid.extrapolated, size), [grid, width, height]);
  const labels = useMemo(() => {
    const buttons = UNDER_BUTTONS.map(
      ([across, down]) => /** @type {Pair} */ ([1 - across / width, 1 - down / height]),
    );
    return [...placeLabels(grid.cells, size, [...avoid, ...buttons])].map(([id, { place, width: room }]) => {
      const text = [grid.regions[id].label, String(id + 1)].find((candidate) => labelWidth(candidate) <= room);
      return text && html`<span class="region-label" style=${placed(place)}>${text}</span>`;
    });
  }, [grid, width, height, String(avoid)]);
  return html`<canvas ref=${canvas} width=${grid.cells.width} height=${grid.cells.height}></canvas>
    <svg viewBox="0 0 ${width} ${height}" preserveAspectRatio="none" aria-hidden="true">
      <pattern id="hatch" width="8" height="8" patternUnits="userSpaceOnUse"><path d="M-1 9L9-1" /></pattern>
      ${hatched && html`<path class="beyond" d=${hatched} fill="url(#hatch)" />`}
    </svg>
    ${labels}`;
}

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
if (ruler) ruler.font = `600 12px ${getComputedStyle(document.body).fontFamily}`;
/** With the label's padding. @param {string} text */
const labelWidth = (text) => (ruler?.measureText(text).width ?? Infinity) + 16;

/** @param {Span} span @param {Size} size */
const upTicksOf = (span, size) => ticksOf(span, size.height / 48);
/** In characters. @param {number[]} ticks */
const longestOf = (ticks) => Math.max(0, ...ticks.map((tick) => formatTick(tick).length));

/** @param {{grid: Grid, windows: Span[], size: Size}} props */
function Axes({ grid, windows: [x, y], size }) {
  const longest = longestOf(ticksOf(x, size.width / 56));
  return html`<div class="axes" aria-hidden="true">
    ${ticksOf(x, size.width / Math.max(44, 8 * longest + 14)).map(
      (tick) => html`<span class="tick x" style=${placed([shareOf(x, tick), 0])}>${formatTick(tick)}</span>`,
    )}
    ${upTicksOf(y, size).map(
      (tick) => html`<span class="tick y" style=${placed([0, shareOf(y, tick)])}>${formatTick(tick)}</span>`,
    )}
    <span class="axis-title x">${titleOf(grid.x)}</span>
    <span class="axis-title y">${titleOf(grid.y)}</span>
  </div>`;
}
