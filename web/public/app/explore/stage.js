// The diagram with its toolbar.

import { Segments, Select } from "../ui/controls.js";
import { Kept, html } from "../ui/html.js";
import { useSize } from "../ui/use-size.js";
import { Drawn } from "./drawn.js";
import { Exports } from "./exports.js";
import { KINDS } from "./kinds.js";
import { Live } from "./live.js";
import { axesOf } from "./view.js";

/** @import {Level} from "#api" */
/** @import {Scene} from "./page.js" */

const MAIN_KINDS = ["plan", "cost", "curves"];
const LEVELS = [
  ["type", "Types"],
  ["system", "Systems"],
  ["plan", "Plans"],
];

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
        <${Select} hideLabel label="Other diagrams" value=${isMain ? "" : view.kind} onChange=${show}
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
