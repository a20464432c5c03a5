// The plan at the point: its graph, where its time goes, and where it stops winning.

import { formatWithin, justPast } from "../diagrams/scale.js";
import { linkTo } from "../location.js";
import { PlanGraph } from "../plan/graph.js";
import { IconButton } from "../ui/controls.js";
import { costOf, counted, formatCost, formatMargin, formatNumber, formatShare, formatTime } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Message } from "../ui/states.js";
import { Choice } from "./choice.js";
import { Difference } from "./difference.js";
import { withEntry } from "./view.js";
import { WatchButton } from "./watch-button.js";

/** @import {Answer, BreakEven, Expense} from "#api" */
/** @import {Scene} from "./page.js" */

const FIRST_EXPENSES = 6;

/** @param {Scene} scene */
export function Details(scene) {
  const { view, update, palette } = scene;
  const { parameters = {} } = scene.process;
  const answer = scene.answer.value;
  if (!answer) return null;
  if (view.second && view.x && view.y)
    return html`<${Difference} scene=${scene} answer=${answer} point=${view.second} />`;
  const cost = costOf(answer.best, view.objective);

  /** @param {BreakEven} change */
  function breakEven({ parameter, direction, value, plan }) {
    const past = justPast(parameters[parameter], value, direction === "above" ? 1 : -1);
    return html`<li>
      <button type="button" class="link" title="Move the point just past it" onClick=${() => update(({ at }) => ({ at: withEntry(at, parameter, past) }))}>
        ${parameter} ${direction} ${formatWithin(parameters[parameter], value)}
      </button>
      <span><${Choice} scene=${scene} answer=${answer} plan=${plan} /></span>
    </li>`;
  }

  return html`<aside class="details card" aria-label="Plan">
    <section>
      <div class="spread">
        <h2>The plan ${view.pinned ? "at A" : "here"}</h2>
        ${view.pinned && html`<${IconButton} icon="close" label="Unpin A" onClick=${() => update({ pinned: false })} />`}
      </div>
      <${PlanGraph} label="The plan as a graph" plan=${answer.best} palette=${palette} />
    </section>
    <section><h2>Where the time goes</h2><${Breakdown} scene=${scene} expenses=${answer.breakdown} /></section>
    <section>
      <h2>Break-evens</h2>
      <ul class="pairs" aria-label="Break-evens">${answer.break_evens.map(breakEven)}</ul>
      ${answer.break_evens.length === 0 && html`<p class="muted">None within the parameters' ranges.</p>`}
    </section>
    ${
      answer.alternatives.length > 0 &&
      html`<section>
        <h2>Next best</h2>
        <ul class="pairs">
          ${answer.alternatives.map(
            (plan) => html`<li class="spread">
              <span><${Choice} scene=${scene} answer=${answer} plan=${plan} /></span>
              <span title=${formatCost(costOf(plan, view.objective), view.objective)}>${formatMargin(costOf(plan, view.objective), cost, view.objective)}</span>
            </li>`,
          )}
        </ul>
      </section>`
    }
    <${Caveats} answer=${answer} switchedOff=${view.without} />
    <section class="row">
      <${WatchButton} view=${view} /><a href=${linkTo("processes", { name: view.process, model: view.model })}>Edit the process</a>
    </section>
  </aside>`;
}

/** @param {{scene: Scene, expenses: Expense[]}} props */
function Breakdown({ scene, expenses }) {
  const count = FIRST_EXPENSES + Number(expenses.length === FIRST_EXPENSES + 1);
  const rest = expenses.slice(count);
  /** @param {Expense} expense */
  const nameOf = ({ work, operator, system }) =>
    ({
      startup: `start ${system}`,
      operator,
      transfer: `${operator} → ${system}`,
      whole_run: `whole run on ${system}`,
    })[work];
  return html`<ul class="bars" aria-label="Where the time goes">
      ${expenses.slice(0, count).map(
        (expense) => html`<li title="${nameOf(expense)}: ${formatShare(expense.share)}">
          <span class="name">${nameOf(expense)}</span>
          <span><span class="bar ${expense.work}" style=${{ width: `${(expense.share / expenses[0].share) * 100}%`, "--tint": scene.palette.system(expense.system) }}></span></span>
          <span class="amount">${formatTime(expense.time_ms)}</span>
        </li>`,
      )}
    </ul>
    ${rest.length > 0 && html`<p class="small muted">and ${formatTime(rest.reduce((sum, { time_ms }) => sum + time_ms, 0))} in ${counted(rest.length, "more part")}</p>`}`;
}

/** @param {{answer: Answer, switchedOff: string[]}} props */
function Caveats({ answer: { best, excluded }, switchedOff }) {
  const guesses = (best.extrapolations ?? []).map(
    ({ operator, system, size, value, measured: [least, most] }) =>
      `${operator ?? "The whole run"} on ${system}: \`${size}\` is ${formatNumber(value)}, but ${formatNumber(least)} to ${formatNumber(most)} was measured`,
  );
  const lists = {
    "Beyond the measured data": guesses,
    "Left out": excluded
      .filter(({ system }) => !switchedOff.includes(system))
      .map(({ system, reason }) => `${system}: ${reason}`),
  };
  return Object.entries(lists).map(
    ([title, lines]) =>
      lines.length > 0 &&
      html`<section><h2>${title}</h2><ul class="notes small">${lines.map((line) => html`<li><${Message} text=${line} /></li>`)}</ul></section>`,
  );
}
