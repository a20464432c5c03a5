// The answer in plain words: what wins here, by how much, and where that changes.

import { formatWithin, shareOf } from "../diagrams/scale.js";
import { costOf, formatCost, formatInterval, formatMargin, formatShare, formatValues } from "../ui/format.js";
import { Kept, html, useLayoutEffect, useRef } from "../ui/html.js";
import { Failure } from "../ui/states.js";
import { Choice } from "./choice.js";

/** @import {Answer, BreakEven} from "#api" */
/** @import {Scene} from "./page.js" */

/** From this chance that the runner-up is really better, the answer is called close. */
const CLOSE_CALL = 0.2;

/** @param {Scene} scene */
export function Headline(scene) {
  const { value, error, busy, reload } = scene.answer;
  const { view, update } = scene;
  const isConstrained = view.without.length + Object.keys(view.pin).length > 0 || view.maxSystems;
  const lift = () => update({ without: [], pin: {}, maxSystems: undefined });
  // It never shrinks while the words change, so that the diagram stays under the pointer.
  const section = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const element = section.current;
    if (!element) return;
    const observer = new ResizeObserver(
      () => (element.style.minHeight = `${element.getBoundingClientRect().height}px`),
    );
    observer.observe(element);
    const release = () => (element.style.minHeight = "");
    addEventListener("resize", release);
    return () => {
      observer.disconnect();
      removeEventListener("resize", release);
    };
  }, []);
  return html`<section ref=${section} class="headline" aria-label="Answer" aria-busy=${busy}>
    ${
      error &&
      html`<${Failure} error=${error} retry=${reload}>
        ${isConstrained && html`<button type="button" onClick=${lift}>Allow every plan</button>`}
      <//>`
    }
    ${value && html`<${Kept} on=${[value, view.objective, view.x, view.y]} draw=${() => html`<${Sentences} scene=${scene} answer=${value} />`} />`}
  </section>`;
}

/** @param {{scene: Scene, answer: Answer}} props */
function Sentences({ scene, answer }) {
  const { objective, x, y } = scene.view;
  const { parameters = {} } = scene.process;
  const { best, at, runner_up_chance: chance } = answer;
  const [runnerUp] = answer.alternatives;
  const cost = costOf(best, objective);
  const place = formatValues(
    at,
    [x, y].filter((name) => name !== undefined),
  ).join(" and ");
  const change = nearestChange(scene, answer);
  const name = (/** @type {Answer["best"]} */ plan) => html`<${Choice} scene=${scene} answer=${answer} plan=${plan} />`;

  const lead = runnerUp
    ? html`The runner-up, ${name(runnerUp)}, is ${formatMargin(costOf(runnerUp, objective), cost, objective)}.`
    : "Nothing else can run here.";
  const turn = change
    ? html`That changes when ${change.parameter} ${change.direction === "above" ? "rises above" : "falls below"}
        ${" "}<strong>${formatWithin(parameters[change.parameter], change.value)}</strong>, where ${name(change.plan)} wins.`
    : Object.keys(at).length > 0 && "No single parameter changes that within its range.";

  return html`<p class="verdict">${name(best)} wins${place && ` at ${place}`}, with <strong>${formatCost(cost, objective)}</strong>.</p>
    <p>${lead} ${turn}</p>
    <p class="row">
      ${best.interval_ms && html`<span class="tag">90% of runs: ${formatInterval(best.interval_ms)}</span>`}
      ${(chance ?? 0) >= CLOSE_CALL && html`<span class="tag warning">Close call: ${formatShare(chance ?? 0)} chance that the runner-up wins</span>`}
      ${answer.extrapolated && html`<span class="tag warning">Beyond the measured data</span>`}
    </p>`;
}

/** The break-even closest to the point, on the diagram's axes if there is one. @param {Scene} scene @param {Answer} answer */
function nearestChange({ view, process: { parameters = {} } }, { at, break_evens }) {
  /** @param {BreakEven} change */
  const distance = ({ parameter, value }) =>
    Math.abs(shareOf(parameters[parameter], value) - shareOf(parameters[parameter], at[parameter])) +
    ([view.x, view.y].includes(parameter) ? 0 : 10);
  return break_evens.toSorted((a, b) => distance(a) - distance(b)).at(0);
}
