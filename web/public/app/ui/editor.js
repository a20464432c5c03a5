// A text area with line numbers, which shows an error at its line.

import { Problem } from "../api/client.js";
import { html, useId, useLayoutEffect, useRef, useState } from "./html.js";
import { Message } from "./states.js";

/** @import {FieldEvent} from "./html.js" */

/** @param {{label: string, text: string, error?: Error, onInput: (text: string) => void, onSave: () => void}} props */
export function Editor({ label, text, error, onInput, onSave }) {
  const id = useId();
  const area = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const [scrolled, setScrolled] = useState(0);
  const lines = text.split("\n");
  const line = error instanceof Problem && error.line ? Math.min(error.line, lines.length) : undefined;
  const follow = () => setScrolled(area.current?.scrollTop ?? 0);
  useLayoutEffect(follow, [text]);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    onSave();
  }
  function goToLine() {
    const start = lines.slice(0, (line ?? 1) - 1).reduce((sum, { length }) => sum + length + 1, 0);
    area.current?.setSelectionRange(start, start);
    area.current?.focus();
  }

  return html`<div class="editor">
      <div class="gutter" aria-hidden="true" style=${{ top: `${-scrolled}px` }}>
        ${lines.map((_, index) => index + 1).join("\n")}
        ${line && html`<mark style=${{ "--line-number": line }}>${line}</mark>`}
      </div>
      <textarea ref=${area} aria-label=${label} aria-invalid=${Boolean(error)} aria-describedby=${id} wrap="off"
        spellcheck=${false} autocapitalize="off" value=${text} onScroll=${follow} onKeyDown=${onKeyDown}
        onInput=${(/** @type {FieldEvent} */ event) => onInput(event.currentTarget.value)} />
    </div>
    <div id=${id} role="status" class="diagnosis">
      ${
        error &&
        html`<p class="notice error"><span>
          ${line && html`<button type="button" class="link" onClick=${goToLine}>Line ${line}</button>: `}
          <${Message} text=${error instanceof Problem ? error.withoutLine : error.message} />
        </span></p>`
      }
    </div>`;
}
