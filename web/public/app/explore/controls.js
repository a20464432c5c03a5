// What the user can change about the question.

import { clamp, roundValueAt, shareOf, valueAt } from "../diagrams/scale.js";
import { IconButton, Segments, Select, Swatch } from "../ui/controls.js";
import { formatExact, formatShare, parseNumber, significant } from "../ui/format.js";
import { Kept, html, useId, useState } from "../ui/html.js";
import { axesOf, withEntry } from "./view.js";

/** @import {Parameter} from "#api" */
/** @import {FieldEvent} from "../ui/html.js" */
/** @import {Scene} from "./page.js" */

const SLIDER_STEPS = 500;

/** @param {Scene} scene */
export function Controls(scene) {
  const { without, objective, pin, scale, maxSystems, relay } = scene.view;
  const choices = JSON.stringify([without, objective, pin, scale, maxSystems, relay]);
  return html`<section class="controls" aria-label="Question">
    <${Parameters} ...${scene} />
    <${Kept} on=${[choices]} draw=${() => html`<${Choices} ...${scene} />`} />
  </section>`;
}

/** @param {Scene} scene */
function Choices(scene) {
  const { view, update, model } = scene;
  const systems = Object.keys(model.systems);
  const hasPrices = Object.values(model.systems).some((system) => system.price_per_hour || system.price_per_gb);
  /** @param {string} name */
  const toggle = (name) =>
    update({
      without: view.without.includes(name) ? view.without.filter((other) => other !== name) : [...view.without, name],
    });

  return html`<fieldset>
      <legend>Systems</legend>
      <div class="chips">
        ${systems.map(
          (name) => html`<label class="chip" title=${name}>
            <input type="checkbox" class="veiled" checked=${!view.without.includes(name)} onChange=${() => toggle(name)} />
            <${Swatch} colour=${scene.palette.system(name)} /><span class="name">${name}</span>
          </label>`,
        )}
      </div>
    </fieldset>
    <fieldset disabled=${!hasPrices && view.objective === "time"}>
      <legend>Optimize for</legend>
      <${Segments} label="Objective" value=${view.objective} options=${[
        ["time", "Time"],
        ["money", "Money"],
      ]}
        onChange=${(/** @type {"time" | "money"} */ objective) => update({ objective })} />
      ${!hasPrices && html`<p class="small muted">Money needs a model with <code>price_per_hour</code>.</p>`}
    </fieldset>
    <${Constraints} ...${scene} systems=${systems} />`;
}

/** @param {Scene} scene */
function Parameters({ view, update, process, answer }) {
  const { x, y } = view;
  const entries = Object.entries(process.parameters ?? {});
  const axes = axesOf(process);
  const unpinned = { pinned: false, second: undefined };
  const swap = () =>
    update({
      x: y,
      y: x,
      xRange: view.yRange,
      yRange: view.xRange,
      second: view.second && [view.second[1], view.second[0]],
    });
  /** @param {string} name */
  const chooseX = (name) => (name === y ? swap() : update({ x: name, xRange: undefined, ...unpinned }));
  /** @param {string} name */
  const chooseY = (name) => (name === x ? swap() : update({ y: name, yRange: undefined, ...unpinned }));
  /** The server picks an axis that the view leaves open. @param {string | undefined} chosen */
  const optionsBeside = (chosen) => (chosen ? axes : [["", "automatic"], ...axes]);
  const id = useId();

  /** @param {[string, Parameter]} entry */
  function slider([name, parameter]) {
    const known = new Map([...Object.entries(answer.value?.at ?? {}), ...Object.entries(view.at)]).get(name);
    const value = known ?? parameter.default ?? valueAt(parameter, 0.5);
    const onChange = (/** @type {number} */ moved) => update(({ at }) => ({ at: withEntry(at, name, moved) }));
    const draw = () => html`<${Slider} ...${{ name, parameter, value, onChange }} />`;
    return html`<${Kept} key=${name} on=${[value]} draw=${draw} />`;
  }
  const [onAxis, others] = [true, false].map((wanted) => entries.filter(([name]) => [x, y].includes(name) === wanted));

  return html`${
    axes.length > 1 &&
    html`<div class="axis-choice">
      <${Select} label="Horizontal" value=${x ?? ""} options=${optionsBeside(x)} onChange=${chooseX} />
      <${IconButton} icon="swap" label="Swap the axes" onClick=${swap} />
      <${Select} label="Vertical" value=${y ?? ""} options=${optionsBeside(y)} onChange=${chooseY} />
    </div>`
  }
    ${others.length > 0 && html`<fieldset><legend>Other parameters</legend>${others.map(slider)}</fieldset>`}
    ${onAxis.length > 0 && html`<fieldset><legend>The point</legend>${onAxis.map(slider)}</fieldset>`}
    ${
      axes.length > 1 &&
      html`<div class="slider" title="Gives cells to fewer regions while none costs more than this above its best">
        <label for=${id}>Reduce plans</label>
        <span class="small muted">${view.reduce ? `within ${formatShare(view.reduce)}` : "off"}</span>
        <input id=${id} type="range" min="0" max="50" value=${view.reduce * 100} aria-valuetext=${formatShare(view.reduce)}
          onInput=${(/** @type {FieldEvent} */ event) => update({ reduce: event.currentTarget.valueAsNumber / 100 })} />
      </div>`
    }`;
}

/** @param {{name: string, parameter: Parameter, value: number, onChange: (value: number) => void}} props */
function Slider({ name, parameter, value, onChange }) {
  const id = useId();
  const position = Math.round(clamp(shareOf(parameter, value) || 0, 0, 1) * SLIDER_STEPS);
  // Under half a step, so that the rounded value leads back to the same position.
  const slide = (/** @type {FieldEvent} */ event) =>
    onChange(roundValueAt(parameter, event.currentTarget.valueAsNumber / SLIDER_STEPS, 0.49 / SLIDER_STEPS));
  return html`<div class="slider">
    <label for=${id} class="name" title=${[name, parameter.unit].filter(Boolean).join(": ")}>${name}${parameter.unit && html` <span class="muted">(${parameter.unit})</span>`}</label>
    <${NumberField} label="Value of ${name}" value=${value} onChange=${onChange} />
    <input id=${id} type="range" min="0" max=${SLIDER_STEPS} value=${position} aria-valuetext=${formatExact(value)}
      disabled=${parameter.min === parameter.max} onInput=${slide} />
  </div>`;
}

/** @param {{label: string, value: number, onChange: (value: number) => void}} props */
function NumberField({ label, value, onChange }) {
  const [typed, setTyped] = useState(/** @type {{text: string, over: number} | undefined} */ (undefined));
  const text = typed?.over === value ? typed.text : formatExact(significant(value, 9));
  const number = parseNumber(text);
  const commit = (/** @type {FieldEvent} */ event) => {
    event.currentTarget.setCustomValidity(number === undefined ? "Type a number, such as 0.25, 25% or 250k." : "");
    if (number === undefined) return void event.currentTarget.reportValidity();
    setTyped(undefined);
    onChange(number);
  };
  return html`<input type="text" class="number" aria-label=${label} aria-invalid=${number === undefined} value=${text}
    onInput=${(/** @type {FieldEvent} */ event) => setTyped({ text: event.currentTarget.value, over: value })}
    onChange=${commit} />`;
}

/** @param {Scene & {systems: string[]}} scene */
function Constraints({ view, update, process, systems }) {
  const counts = [
    Object.keys(view.pin).length,
    Object.keys(view.scale).length,
    Number(Boolean(view.maxSystems)) + Number(view.relay),
  ];
  const [pins, scales, limits] = counts.map((count) => count > 0 && html`<span class="tag">${count}</span>`);
  const pinnable = process.operators.filter(({ kind }) => kind !== "choice");
  return html`<details>
      <summary>Pin operators${pins}</summary>
      ${pinnable.map(
        ({
          id,
          systems: only,
        }) => html`<${Select} inline label=${id} value=${new Map(Object.entries(view.pin)).get(id) ?? ""}
          options=${[["", "anywhere"], ...(only ?? systems)]}
          onChange=${(/** @type {string} */ system) => update({ pin: withEntry(view.pin, id, system || undefined) })} />`,
      )}
    </details>
    <details>
      <summary>Scale costs${scales}</summary>
      <p class="small muted">0.5 makes a system twice as fast.</p>
      ${systems.map(
        (name) => html`<div class="field inline">
          <span class="name" title=${name}>${name}</span>
          <${NumberField} label="Cost factor of ${name}" value=${Object.hasOwn(view.scale, name) ? view.scale[name] : 1}
            onChange=${(/** @type {number} */ factor) => update({ scale: withEntry(view.scale, name, factor === 1 ? undefined : factor) })} />
        </div>`,
      )}
    </details>
    <details>
      <summary>Limit plans${limits}</summary>
      <${Select} inline label="Most systems" value=${String(view.maxSystems ?? "")} options=${[["", "any number"], "1", "2", "3", "4"]}
        onChange=${(/** @type {string} */ most) => update({ maxSystems: Number(most) || undefined })} />
      <label class="check">
        <input type="checkbox" checked=${view.relay} onChange=${() => update({ relay: !view.relay })} />
        Allow transfers through a third system
      </label>
    </details>`;
}
