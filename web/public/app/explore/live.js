// The diagrams that the browser draws from a sweep, with their legend.

import { fetchSweep } from "../api/sweep.js";
import { useRequest, useSettled } from "../api/use-request.js";
import { Legend } from "../diagrams/legend.js";
import { PlanDiagram, plotSizeOf } from "../diagrams/plan-diagram.js";
import { extentOf } from "../diagrams/regions.js";
import { moveWindow, spanOf } from "../diagrams/scale.js";
import { Surface } from "../diagrams/surface.js";
import { Kept, html, useLayoutEffect, useMemo, useState } from "../ui/html.js";
import { Empty, Failure, Loading } from "../ui/states.js";
import { Readout } from "./readout.js";
import { onAxes, sweepWithoutPoint } from "./view.js";

/** @import {Region} from "#api" */
/** @import {Grid} from "../api/sweep.js" */
/** @import {Pair} from "../diagrams/scale.js" */
/** @import {Size} from "../ui/use-size.js" */
/** @import {Scene} from "./page.js" */
/** @import {View} from "./view.js" */

/** One more than a multiple of 8, so that the surface's mesh reaches the last cell. */
const SURFACE_RESOLUTION = 289;
/** A view that has rested this long is swept again, a cell for each pixel of the screen. */
const REST_MS = 140;
/** The cells along x while the view changes, and the most along either axis at rest. */
const [DRAFT_CELLS, MOST_CELLS] = [320, 2000];

/** The sweep for the diagram in view: a draft at once, and in full when the view rests. @param {View} view @param {Size} size */
function useSweep(view, size) {
  const request = sweepWithoutPoint(view);
  const { width, height } = plotSizeOf(size);
  const key = JSON.stringify([request, width, height]);
  const [drafted, setDrafted] = useState("");
  const isResting = useSettled(key, REST_MS) && drafted === key;
  const density = isResting
    ? Math.min(devicePixelRatio, MOST_CELLS / Math.max(width, height))
    : Math.min(1, DRAFT_CELLS / width);
  const [x_resolution, y_resolution] = [width, height].map((pixels) => Math.round(pixels * density));
  const detail =
    view.kind === "cost"
      ? { resolution: SURFACE_RESOLUTION, costs: true }
      : { x_resolution, y_resolution, costs: false, extrapolation: true };
  const sweep = useRequest([request, detail], (signal) => fetchSweep({ ...request, ...detail }, signal));
  useLayoutEffect(() => void (sweep.value && !sweep.busy && setDrafted(key)), [sweep.value, sweep.busy, key]);
  return { ...sweep, isFinal: !sweep.busy && (isResting || !sweep.value) };
}

/** @param {{scene: Scene, size: Size}} props */
export function Live({ scene, size }) {
  const { view, update, palette, answer } = scene;
  const { value: grid, error, isFinal, reload } = useSweep(view, size);
  const [highlighted, setHighlighted] = useState(/** @type {string | undefined} */ (undefined));
  const colours = useMemo(() => grid?.regions.map((region) => palette.region(grid.level, region)), [grid]);
  // The server picks the axes if the view has none. They are then kept, or a slider could change them.
  useLayoutEffect(
    () => void (grid && !(view.x && view.y) && update({ x: grid.x.parameter, y: grid.y.parameter }, true)),
    [grid],
  );

  if (error) {
    const isSaid = answer.error?.message === error.message;
    return html`<div class="figure">${isSaid ? html`<${Empty} title="There is nothing to draw" />` : html`<${Failure} error=${error} retry=${reload} />`}</div>`;
  }
  if (!grid || grid.x.parameter !== view.x || grid.y.parameter !== view.y)
    return html`<div class="figure"><${Loading} /></div>`;

  const wholes = [view.x, view.y].map((name) => scene.process.parameters?.[name] ?? spanOf(grid.x));
  const windows = [view.xRange, view.yRange].map((range, axis) => ({
    ...wholes[axis],
    ...(range && { min: range[0], max: range[1] }),
  }));
  const at = { ...answer.value?.at, ...view.at };
  const markers = [
    { name: view.pinned ? "A" : "", point: [at[view.x], at[view.y]] },
    ...(view.second ? [{ name: "B", point: view.second }] : []),
  ];
  /** @param {Pair} point @param {string} [marker] */
  function pick(point, marker) {
    if (marker === "B" || (marker === undefined && view.pinned && !view.second)) update({ second: point });
    else update({ at: { ...view.at, ...onAxes(view, point) }, pinned: true, second: marker ? view.second : undefined });
  }
  /** @param {Grid} within @param {Region} region */
  function drill(within, region) {
    const [xRange, yRange] = extentOf(within.cells, region.id).map(([from, to], axis) => {
      const move = { zoom: 1 / (1.1 * (to - from)), about: 0.5, shift: (0.5 - (from + to) / 2) / (1.1 * (to - from)) };
      return moveWindow(wholes[axis], spanOf([within.x, within.y][axis]), move);
    });
    update({ xRange, yRange, level: within.level === "type" ? "system" : "plan" });
  }

  const legend = () =>
    html`<${Legend} grid=${grid} colours=${colours} onHighlight=${setHighlighted}
      onDrill=${(/** @type {Region} */ region) => drill(grid, region)} />`;

  return html`<div class="figure" aria-busy=${!isFinal}>
      <${view.kind === "cost" ? Surface : PlanDiagram} ...${{ grid, colours, size, wholes, windows, markers }}
        highlight=${grid.regions.find(({ key }) => key === highlighted)?.id}
        camera=${view.camera} onCamera=${(/** @type {View["camera"]} */ camera) => update({ camera })}
        onWindows=${(/** @type {Pair[]} */ [xRange, yRange]) => update({ xRange, yRange })}
        onPick=${pick} onClear=${() => update({ pinned: false, second: undefined })}
        describe=${(/** @type {Pair} */ point, /** @type {Region} */ region) => html`<${Readout} ...${{ scene, point, region }} />`} />
    </div>
    <${Kept} on=${[grid]} draw=${legend} />`;
}
