// A process or a plan as a graph. The boxes are HTML, so that any name in any script fits or ends in an ellipsis.

import { formatNumber, formatTime } from "../ui/format.js";
import { html } from "../ui/html.js";
import { changesOf, placementOf } from "./compare.js";
import { layOut } from "./layout.js";

/** @import {Plan} from "#api" */
/** @import {Palette} from "../diagrams/colours.js" */
/** @typedef {{id: string, inputs: string[], detail: string, figure?: string, extra?: string, colour?: string, faint?: boolean}} Box */

/** In pixels. */
const [BOX, LAYER, LEAST_COLUMN, MOST_COLUMN] = [54, 82, 63, 200];

/** @param {{label: string, boxes: Box[], edgeLabel?: (from: string, to: string) => string | undefined}} props */
export function Graph({ label, boxes, edgeLabel }) {
  const { spots, edges, layers, columns } = layOut(boxes);
  const height = (layers - 1) * LAYER + BOX;
  const size = {
    height: `${height}px`,
    minWidth: `${columns * LEAST_COLUMN}px`,
    maxWidth: `${columns * MOST_COLUMN}px`,
  };

  /** @param {typeof edges[0]} edge */
  function line({ from, to, spots: [first, ...rest] }) {
    let path = `M${first.x * 100} ${first.layer * LAYER + BOX}`;
    let previous = first.x * 100;
    for (const { x, layer } of rest) {
      const middle = layer * LAYER - (LAYER - BOX) / 2;
      path += `V${layer * LAYER - LAYER + BOX}C${previous} ${middle} ${x * 100} ${middle} ${x * 100} ${layer * LAYER}`;
      previous = x * 100;
    }
    return html`<path d=${path} class=${edgeLabel?.(from, to) ? "transfer" : undefined} />`;
  }
  // One transfer may serve several readers, and is labelled once.
  const labelled = new Set();
  /** @param {typeof edges[0]} edge */
  function note({ from, to, spots: [first, second] }) {
    const text = edgeLabel?.(from, to);
    if (!text || labelled.has(from + text)) return null;
    labelled.add(from + text);
    const style = { left: `${(first.x + second.x) * 50}%`, top: `${second.layer * LAYER - (LAYER - BOX) / 2}px` };
    return html`<span class="edge-label" style=${style} title="Transfer">${text}</span>`;
  }
  /** @param {Box} box */
  function draw({ id, detail, figure, extra, colour, faint }) {
    const { x = 0, layer = 0 } = spots.get(id) ?? {};
    const style = {
      left: `${x * 100}%`,
      top: `${layer * LAYER}px`,
      width: `calc(${100 / columns}% - 4px)`,
      "--tint": colour,
    };
    return html`<li key=${id} class=${faint ? "faint" : undefined} style=${style} title=${[id, detail, figure, extra].filter(Boolean).join("\n")}>
      <strong class="name">${id}</strong><span class="name">${detail}</span>
      <span class="figures"><span class="name">${figure}</span><span>${extra}</span></span>
    </li>`;
  }

  return html`<div class="scroll graph" tabindex="0" role="group" aria-label=${label}>
    <div style=${size} class=${columns > 3 ? "dense" : undefined}>
      <svg viewBox="0 0 100 ${height}" preserveAspectRatio="none" aria-hidden="true">${edges.map(line)}</svg>
      <ol>${boxes.map(draw)}</ol>
      ${edges.map(note)}
    </div>
  </div>`;
}

/** @param {{label: string, plan: Plan, palette: Palette, against?: Plan}} props What `against` does alike is faint. */
export function PlanGraph({ label, plan, palette, against }) {
  const changed = against && new Set(changesOf(against, plan).map(({ operator }) => operator));
  const systems = new Map(plan.steps.map(({ operator, system }) => [operator, system]));
  const boxes = plan.steps.map((step) => ({
    id: step.operator,
    inputs: step.inputs,
    detail: placementOf(step),
    figure: step.time_ms == null ? undefined : formatTime(step.time_ms),
    extra: `${formatNumber(step.rows_out)} ${formatNumber(step.rows_out) === "1" ? "row" : "rows"}`,
    colour: palette.system(step.system),
    faint: changed && !changed.has(step.operator),
  }));
  /** @param {string} from @param {string} to */
  function edgeLabel(from, to) {
    const hops = plan.transfers.filter(({ operator }) => operator === from);
    const last =
      hops.findLast((hop) => hop.to === systems.get(to) && hop.reader === to) ??
      hops.find((hop) => hop.to === systems.get(to));
    if (!last) return undefined;
    return `${last.from === systems.get(from) ? "" : `via ${last.from}, `}${formatTime(last.time_ms)}`;
  }
  return html`<${Graph} label=${label} boxes=${boxes} edgeLabel=${edgeLabel} />`;
}
