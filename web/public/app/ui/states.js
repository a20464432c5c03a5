// What stands in for content that is loading, missing or refused.

import { Problem } from "../api/client.js";
import { html, useEffect } from "./html.js";

/** @import {Children} from "./html.js" */
/** @import {useAction} from "../api/use-request.js" */

const TOAST_MS = 3000;

/** @param {{label?: string}} props */
export const Loading = ({ label = "Loading" }) =>
  html`<div class="state loading" role="status"><span class="spinner"></span>${label}…</div>`;

/** @param {{title: string, children?: Children}} props */
export const Empty = ({ title, children }) => html`<div class="state"><strong>${title}</strong>${children}</div>`;

/** The server's messages put names between backticks. @param {{text: string}} props */
export const Message = ({ text }) =>
  text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

/** @param {{error: Error, retry?: () => void, children?: Children}} props */
export function Failure({ error, retry, children }) {
  const isLasting = error instanceof Problem && [400, 404, 422].includes(error.status);
  return html`<div class="notice error" role="alert">
    <p><${Message} text=${error.message} /></p>
    ${retry && !isLasting && html`<button type="button" onClick=${retry}>Try again</button>`}
    ${children}
  </div>`;
}

/** How an action went, at the foot of the window. @param {{action: ReturnType<typeof useAction>}} props */
export function Toast({ action }) {
  const { busy, error, message, clear } = action;
  useEffect(() => {
    const timer = message ? setTimeout(clear, TOAST_MS) : 0;
    return () => clearTimeout(timer);
  }, [message]);
  return html`<div class="toasts" role="status">
    ${busy && html`<p class="toast loading"><span class="spinner"></span>Working…</p>`}
    ${message && html`<p class="toast">${message}</p>`}
    ${error && html`<${Failure} error=${error}><button type="button" onClick=${clear}>Dismiss</button><//>`}
  </div>`;
}
