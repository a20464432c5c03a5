// Small controls that every page shares.

import { html, useId, useLayoutEffect, useRef, useState } from "./html.js";
import { Icon } from "./icons.js";

/** @import {Children, FieldEvent} from "./html.js" */
/** @import {IconName} from "./icons.js" */
/** @typedef {string | [value: string, label: string]} Option */

/** @param {Option} option */
const pairOf = (option) => (typeof option === "string" ? [option, option] : option);

/** @param {{label: string, value: string, options: Option[], onChange: (value: string) => void, inline?: boolean, hideLabel?: boolean}} props */
export function Select({ label, value, options, onChange, inline, hideLabel }) {
  const id = useId();
  return html`<div class=${inline ? "field inline" : "field"}>
    <label for=${id} class=${hideLabel ? "unseen" : "name"} title=${label}>${label}</label>
    <select id=${id} value=${value} onChange=${(/** @type {FieldEvent} */ event) => onChange(event.currentTarget.value)}>
      ${options.map(pairOf).map(([key, text]) => html`<option key=${key} value=${key}>${text}</option>`)}
    </select>
  </div>`;
}

/** @param {{label: string, value: string, onInput: (value: string) => void, [attribute: string]: unknown}} props */
export function TextField({ label, onInput, ...attributes }) {
  const id = useId();
  return html`<div class="field">
    <label for=${id} class="name">${label}</label>
    <input id=${id} type="text" spellcheck=${false} autocomplete="off" ...${attributes}
      onInput=${(/** @type {FieldEvent} */ event) => onInput(event.currentTarget.value)} />
  </div>`;
}

/** One of a few choices, all in view. @param {{label: string, value: string, options: Option[], onChange: (value: any) => void}} props */
export function Segments({ label, value, options, onChange }) {
  const name = useId();
  return html`<div class="segments" role="radiogroup" aria-label=${label}>
    ${options.map(pairOf).map(
      ([key, text]) => html`<label key=${key}>
        <input type="radio" class="veiled" name=${name} checked=${key === value} onChange=${() => onChange(key)} /><span>${text}</span>
      </label>`,
    )}
  </div>`;
}

/** @param {{icon: IconName, label: string, onClick: () => void, disabled?: boolean}} props */
export const IconButton = ({ icon, label, onClick, disabled }) =>
  html`<button type="button" class="icon-button" aria-label=${label} title=${label} disabled=${disabled} onClick=${onClick}>
    <${Icon} name=${icon} />
  </button>`;

/** @param {{colour: string}} props */
export const Swatch = ({ colour }) => html`<span class="swatch" style=${{ background: colour }}></span>`;

/** A button that opens a list of actions. @param {{icon: IconName, label: string, items: [string, () => void][]}} props */
export function Menu({ icon, label, items }) {
  const [open, setOpen] = useState(false);
  const button = useRef(/** @type {HTMLButtonElement | null} */ (null));
  const close = () => {
    setOpen(false);
    button.current?.focus();
  };
  useLayoutEffect(() => {
    if (!open) return;
    const leave = (/** @type {Event} */ event) =>
      button.current?.parentElement?.contains(/** @type {Node} */ (event.target)) || setOpen(false);
    const listening = new AbortController();
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, leave, { signal: listening.signal });
    return () => listening.abort();
  }, [open]);
  /** @param {() => void} action */
  const choose = (action) => {
    close();
    action();
  };
  return html`<div class="menu" onKeyDown=${(/** @type {KeyboardEvent} */ event) => event.key === "Escape" && close()}>
    <button type="button" ref=${button} aria-expanded=${open} onClick=${() => setOpen(!open)}>
      <${Icon} name=${icon} />${label}
    </button>
    ${
      open &&
      html`<div class="menu-items">
        ${items.map(([text, action]) => html`<button type="button" onClick=${() => choose(action)}>${text}</button>`)}
      </div>`
    }
  </div>`;
}

/**
 * A modal form, open for as long as it is rendered.
 * @param {{title: string, action: string, onSubmit: () => void, onCancel: () => void, children: Children}} props
 */
export function Dialog({ title, action, onSubmit, onCancel, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    dialog.current?.showModal();
    return () => opener?.focus();
  }, []);
  return html`<dialog ref=${dialog} aria-labelledby=${id} onClose=${onCancel}>
    <form class="stack" onSubmit=${submitting(onSubmit)}>
      <h2 id=${id}>${title}</h2>
      ${children}
      <div class="row end">
        <button type="button" onClick=${onCancel}>Cancel</button><button class="primary">${action}</button>
      </div>
    </form>
  </dialog>`;
}

/** A button that asks before it deletes. @param {{what: string, onDelete: () => void}} props */
export function DeleteButton({ what, onDelete }) {
  const [asking, setAsking] = useState(false);
  const confirmed = () => {
    setAsking(false);
    onDelete();
  };
  return html`<button type="button" aria-label="Delete ${what}" onClick=${() => setAsking(true)}>Delete</button>
    ${
      asking &&
      html`<${Dialog} title="Delete ${what}?" action="Delete" onSubmit=${confirmed} onCancel=${() => setAsking(false)}>
        <p>It is removed from the server, for everyone.</p>
      <//>`
    }`;
}

/** A form's handler that keeps the page from loading anew. @param {() => void} action */
export const submitting = (action) => (/** @type {Event} */ event) => {
  event.preventDefault();
  action();
};

/**
 * A table that scrolls by itself where it is too large.
 * @param {{label: string, columns: string[], rows: Children[][], numeric?: number[]}} props `numeric` lists columns.
 */
export function Table({ label, columns, rows, numeric = [] }) {
  const align = (/** @type {number} */ column) => (numeric.includes(column) ? "number" : undefined);
  return html`<div class="scroll" tabindex="0" role="group" aria-label=${label}>
    <table>
      <thead><tr>${columns.map((text, column) => html`<th scope="col" class=${align(column)}>${text}</th>`)}</tr></thead>
      <tbody>
        ${rows.map((row) => html`<tr>${row.map((cell, column) => html`<td class=${align(column)}>${cell}</td>`)}</tr>`)}
      </tbody>
    </table>
  </div>`;
}
