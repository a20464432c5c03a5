// A plan, named as the view's level tells plans apart.

import { distinctionOf, keyOf } from "../plan/compare.js";
import { Swatch } from "../ui/controls.js";
import { html } from "../ui/html.js";

/** @import {Answer, Plan} from "#api" */
/** @import {Scene} from "./page.js" */

/** @param {{scene: Scene, answer: Answer, plan: Plan}} props The plan is one of the answer's. */
export function Choice({ scene: { model, palette }, answer: { level, best }, plan }) {
  const key = keyOf(plan, level, model);
  const name = level === "plan" ? plan.systems.join(" + ") : key;
  const distinction = level === "plan" && plan.id !== best.id && distinctionOf(plan, best);
  return html`<strong class="choice"><${Swatch} colour=${palette.region(level, { key, plan })} />${name}</strong>${distinction && ` (${distinction})`}`;
}
