// How the plans at the points A and B differ.

import { useJson } from "../api/use-request.js";
import { changesOf, placementOf } from "../plan/compare.js";
import { PlanGraph } from "../plan/graph.js";
import { IconButton, Swatch, Table } from "../ui/controls.js";
import { costOf, formatCost, formatMargin, formatValues } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Failure, Loading } from "../ui/states.js";
import { Choice } from "./choice.js";
import { questionOf } from "./view.js";

/** @import {Answer, Step} from "#api" */
/** @import {Loaded} from "../api/use-request.js" */
/** @import {Pair} from "../diagrams/scale.js" */
/** @import {Scene} from "./page.js" */

/** @param {{scene: Scene, answer: Answer, point: Pair}} props `answer` is at A, and `point` is B. */
export function Difference({ scene, answer: a, point }) {
  const { view, update, palette } = scene;
  /** @type {Loaded<Answer>} */
  const { value: b, error, reload } = useJson("/what-if", { ...questionOf(view, point), best_only: true });
  const changes = b ? changesOf(a.best, b.best) : [];
  /** @param {Step | undefined} step @param {Step | undefined} other */
  function cell(step, other) {
    if (!step) return "does not run";
    const isReordered = other && String(step.inputs) !== String(other.inputs);
    return html`<${Swatch} colour=${palette.system(step.system)} />${step.variant === other?.variant ? step.system : placementOf(step)}${isReordered && `, after ${step.inputs.join(" and ")}`}`;
  }

  return html`<aside class="details card" aria-label="Difference">
    <section>
      <div class="spread">
        <h2>A against B</h2>
        <${IconButton} icon="close" label="Remove B" onClick=${() => update({ second: undefined })} />
      </div>
      ${error && html`<${Failure} error=${error} retry=${reload} />`}
      ${!b && !error && html`<${Loading} />`}
      ${b && html`<${Side} scene=${scene} names="AB" own=${a} other=${b} /><${Side} scene=${scene} names="BA" own=${b} other=${a} />`}
    </section>
    ${b && changes.length === 0 && html`<section><p>Every operator runs the same way at both points.</p></section>`}
    ${
      b &&
      changes.length > 0 &&
      html`<section>
          <h2>What differs</h2>
          <${Table} label="What differs" columns=${["Operator", "A", "B"]}
            rows=${changes.map(({ operator, from, to }) => [operator, cell(from, to), cell(to, from)])} />
        </section>
        <section><h2>The plan at A</h2><${PlanGraph} label="The plan at A" plan=${a.best} against=${b.best} palette=${palette} /></section>
        <section><h2>The plan at B</h2><${PlanGraph} label="The plan at B" plan=${b.best} against=${a.best} palette=${palette} /></section>`
    }
  </aside>`;
}

/** One point's winner, and what the other point's plan would cost there. @param {{scene: Scene, names: string, own: Answer, other: Answer}} props */
function Side({ scene, names, own, other }) {
  const { objective, x = "", y = "" } = scene.view;
  const differs = own.best.id !== other.best.id;
  const { value, error } = useJson(differs ? "/what-if" : undefined, {
    ...questionOf(scene.view),
    at: own.at,
    plan: other.best,
    best_only: true,
  });
  const cost = costOf(own.best, objective);
  return html`<div class="side">
    <span class="marker">${names[0]}</span>
    <div>
      <p class="spread"><span><${Choice} scene=${scene} answer=${own} plan=${own.best} /></span><strong>${formatCost(cost, objective)}</strong></p>
      <p class="small muted">${formatValues(own.at, [x, y]).join(", ")}</p>
      ${value && html`<p class="small">The plan of ${names[1]} is ${formatMargin(costOf(value.best, objective), cost, objective)} here.</p>`}
      ${error && html`<p class="small">The plan of ${names[1]} has no price here: ${error.message}</p>`}
    </div>
  </div>`;
}
