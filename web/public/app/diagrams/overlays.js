// What the plan diagram and the cost surface both lay over their picture.

import { IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";

/** @import {Axis} from "#api" */
/** @import {Children} from "../ui/html.js" */
/** @import {Size} from "../ui/use-size.js" */
/** @import {Pair} from "./scale.js" */

export const ZOOM_STEP = 1.6;
const TIP_WIDTH = 260;
const TIP_GAP = 14;

/** Positions an element at shares of its parent, from the lower left. @param {Pair} place */
export const placed = ([u, v]) => ({ left: `${u * 100}%`, top: `${(1 - v) * 100}%` });

/** @param {Pick<Axis, "parameter" | "unit" | "scale">} axis */
export function titleOf({ parameter, unit, scale }) {
  const notes = [unit, scale === "log" && "log scale"].filter(Boolean);
  return notes.length ? `${parameter} (${notes.join(", ")})` : parameter;
}

/** A box beside a place, on the side where there is room. @param {{place: Pair, size: Size, children: Children}} props */
export function Tip({ place: [u, v], size, children }) {
  const x = u * size.width;
  const left = x + TIP_GAP + TIP_WIDTH <= size.width ? x + TIP_GAP : Math.max(0, x - TIP_GAP - TIP_WIDTH);
  const [edge, share] = v > 0.5 ? ["top", 1 - v] : ["bottom", v];
  const style = { width: `${TIP_WIDTH}px`, left: `${left}px`, [edge]: `${share * size.height + TIP_GAP}px` };
  return html`<div class="tip" style=${style}>${children}</div>`;
}

/** @param {{zoom: (factor: number) => void, reset?: () => void}} props No `reset` while there is nothing to reset. */
export const ZoomButtons = ({ zoom, reset }) =>
  html`<div class="zoom">
    <${IconButton} icon="plus" label="Zoom in" onClick=${() => zoom(ZOOM_STEP)} />
    <${IconButton} icon="minus" label="Zoom out" onClick=${() => zoom(1 / ZOOM_STEP)} />
    <${IconButton} icon="fit" label="Reset the view" disabled=${!reset} onClick=${reset} />
  </div>`;
