// The exact answer under the pointer.

import { useJson } from "../api/use-request.js";
import { keyOf } from "../plan/compare.js";
import { costOf, formatCost, formatExact, formatInterval, formatMargin } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Message } from "../ui/states.js";
import { Choice } from "./choice.js";
import { questionOf } from "./view.js";

/** @import {Answer, Region} from "#api" */
/** @import {Loaded} from "../api/use-request.js" */
/** @import {Pair} from "../diagrams/scale.js" */
/** @import {Scene} from "./page.js" */

/** @param {{scene: Scene, point: Pair, region?: Region}} props */
export function Readout({ scene, point, region }) {
  const { view, model } = scene;
  const { objective, x = "", y = "" } = view;
  // Where no plan can run, the server would only refuse.
  /** @type {Loaded<Answer>} */
  const {
    value: answer,
    error,
    busy,
  } = useJson(region && "/what-if", { ...questionOf(view, point), best_only: true, alternatives: 1 });
  const [across, up] = answer ? [answer.at[x], answer.at[y]] : point;
  const place = html`<p class="small muted">${x} = ${formatExact(across)}, ${y} = ${formatExact(up)}</p>`;
  if (!region) return html`${place}<p>No plan can run here. Click for the cause.</p>`;
  if (!answer) return html`${place}<p><${Message} text=${error?.message ?? region.label} /></p>`;

  const { best, alternatives } = answer;
  const cost = costOf(best, objective);
  const isReduced = view.reduce > 0 && !busy && region.key !== keyOf(best, answer.level, model);
  return html`${place}
    <p class="spread"><span><${Choice} scene=${scene} answer=${answer} plan=${best} /></span><strong>${formatCost(cost, objective)}</strong></p>
    ${best.interval_ms && html`<p class="small muted">90% of runs: ${formatInterval(best.interval_ms)}</p>`}
    ${alternatives.map(
      (plan) => html`<p class="small runner-up">
        Runner-up: <${Choice} scene=${scene} answer=${answer} plan=${plan} />, ${formatMargin(costOf(plan, objective), cost, objective)}
      </p>`,
    )}
    ${isReduced && html`<p class="small muted">Reduced to ${region.label}</p>`}
    ${answer.extrapolated && html`<p class="small muted">Beyond the measured data</p>`}`;
}
