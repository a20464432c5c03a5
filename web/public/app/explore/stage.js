// The diagram with its toolbar and legend.

import { fetchSweep } from "../api/sweep.js";
import { useRequest, useSettled } from "../api/use-request.js";
import { Legend } from "../diagrams/legend.js";

import { PlanDiagram, plotSizeOf } from "../diagrams/plan-diagram.js";
import { extentOf } from "../diagrams/regions.js";

import { clamp, moveWindow, spanOf } from "../diagrams/scale.js";
import { Segments, Select } from "../ui/controls.js";
import { Kept, html, useLayoutEffect, useMemo, useState } from "../ui/html.js";
import { lazy } from "../ui/lazy.js";
import { Empty, Failure, Loading } from "../ui/states.js";
import { useSize } from "../ui/use-size.js";

import { KINDS } from "./kinds.js";
import { pictureColours } from "./picture-colours.js";
import { Readout } from "./readout.js";
import { axesOf, diagramOf, onAxes, sweepWithoutPoint } from "./view.js";

/** @import {Level, Region} from "#api" */
/** @import {Grid} from "../api/sweep.js" */
/** @import {Pair} from "../diagrams/scale.js" */
/** @import {Size} from "../ui/use-size.js" */
/** @import {Scene} from "./page.js" */
/** @import {View} from "./view.js" */

const Exports = lazy(async () => (await import("./exports.js")).Exports);
const Picture = lazy(async () => (await import("../diagrams/picture.js")).Picture);
const Surface = lazy(async () => (await import("../diagrams/surface.js")).Surface);

/** One more than a multiple of 8, so that the surface's mesh reaches the last cell. */
const SURFACE_RESOLUTION = 289;
const MAIN_KINDS = ["plan", "cost", "curves"];
const LEVELS = [
  ["type", "Types"],
  ["system", "Systems"],
  ["plan", "Plans"],
];
/** A view that has rested this long is swept again, a cell for each pixel of the screen. */
const REST_MS = 140;
/** The cells along x while the view changes, and the most along either axis at rest. */
const [DRAFT_CELLS, MOST_CELLS] = [320, 2000];

/** @param {Scene} scene */
export function Stage(scene) {
  const { view, update, process } = scene;
  const [figure, size] = useSize();
  const axes = axesOf(process).length;
  const kinds = Object.entries(KINDS)
    .filter(([, kind]) => kind.axes <= axes)
    .map(([key, { title }]) => [key, title]);
  const main = kinds.filter(([key]) => MAIN_KINDS.includes(key));
  const isMain = MAIN_KINDS.includes(view.kind);
  const isLive = view.kind === "plan" || view.kind === "cost";
  /** @param {string} kind */
  const show = (kind) => kind && update({ kind });

  const toolbar = () => html`<div class="toolbar">
      ${main.length > 0 && html`<${Segments} label="Diagram" value=${view.kind} options=${main} onChange=${show} />`}
      <div class="more ${isMain ? "" : "chosen"}">
        <${Select} label="Other diagrams" value=${isMain ? "" : view.kind} onChange=${show}
          options=${[["", "More…"], ...kinds.filter((kind) => !main.includes(kind))]} />
      </div>
      <${Segments} label="Tell apart" value=${view.level} options=${LEVELS} onChange=${(/** @type {Level} */ level) => update({ level })} />
    </div>`;

  return html`<section class="stage card" aria-label="Diagram">
    <${Kept} on=${[view.kind, view.level]} draw=${toolbar} />
    <div class="sizer" ref=${figure}></div>
    ${size && html`<${isLive ? Live : Drawn} key=${view.kind} scene=${scene} size=${size} />`}
    <div class="foot">
      <p id="figure-help" class="small muted">
        ${KINDS[view.kind].help}
        ${isLive && html` <span class="keys">Keys: arrows, Shift + arrows, Enter, Esc, +, − and 0.</span>`}
      </p>
      <${Exports} ...${scene} />
    </div>
  </section>`;
}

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

/** A diagram that the browser draws from a sweep. @param {{scene: Scene, size: Size}} props */
function Live({ scene, size }) {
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

/** A diagram that the server draws. @param {{scene: Scene, size: Size}} props */
function Drawn({ scene, size }) {
  const { view, update, process, models, theme } = scene;
  const [width, height] = [size.width, size.height + 60].map((pixels) => clamp(pixels, 320, 2400));
  const lacksSecond = view.kind === "compare" && !view.otherModel && Object.keys(view.scale).length === 0;
  const lacksPrices = view.kind === "pareto" && scene.answer.value && scene.answer.value.best.money == null;
  return html`${
    view.kind === "cardinality" &&
    html`<${Select} inline label="Operator" value=${view.operator ?? ""} options=${[["", "the last with rows"], ...process.operators.map(({ id }) => id)]}
      onChange=${(/** @type {string} */ operator) => update({ operator: operator || undefined })} />`
  }
    ${
      view.kind === "compare" &&
      html`<${Select} inline label="Compare with" value=${view.otherModel ?? ""}
        options=${[["", "unscaled costs"], ...models.filter((name) => name !== view.model)]}
        onChange=${(/** @type {string} */ otherModel) => update({ otherModel: otherModel || undefined })} />`
    }
    <div class="figure drawn">
      ${lacksSecond && html`<${Empty} title="Nothing to compare yet">Choose another model above, or change a system under “Scale costs”.<//>`}
      ${lacksPrices && html`<${Empty} title="This model has no prices">Give its systems a price_per_hour to weigh time against money.<//>`}
      ${
        !lacksSecond &&
        !lacksPrices &&
        html`<${Picture} request=${{ ...diagramOf(view), theme, width, height }} colours=${(/** @type {AbortSignal} */ signal) => pictureColours(scene, signal)}
          label="${KINDS[view.kind].title}. ${KINDS[view.kind].help}" />`
      }
    </div>`;
}
