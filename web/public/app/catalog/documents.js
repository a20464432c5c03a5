// The documents that the catalog is made of.

import { fetchText, route, send, unchangedSince } from "../api/client.js";
import { useAction, useJson, useRequest } from "../api/use-request.js";
import { DeleteButton, TextField } from "../ui/controls.js";
import { Editor } from "../ui/editor.js";
import { html, useState } from "../ui/html.js";
import { Failure, Loading } from "../ui/states.js";

const TEMPLATE = { text: '[{"id": "orders", "class": "DataSet", "rows": 250000}]\n', etag: null, type: null };

/** @param {{name: string | null, onOpen: (name?: string) => void, onEdited: () => void}} props An empty name is a new one. */
export function Documents({ name, onOpen, onEdited }) {
  const listing = useJson("/catalog/documents");
  const stored = useRequest(name ?? undefined, async (signal) =>
    name ? fetchText(route`/catalog/documents/${name}`, signal) : TEMPLATE,
  );
  /** @param {string} [saved] */
  function edited(saved) {
    listing.reload();
    onEdited();
    onOpen(saved);
  }
  const error = listing.error ?? stored.error;
  return html`<section class="card stack" aria-label="Documents">
    <div class="spread"><h2>Documents</h2><button type="button" onClick=${() => onOpen("")}>New document</button></div>
    <div class="chips">
      ${listing.value?.documents.map(
        (/** @type {{name: string}} */ entry) =>
          html`<button type="button" class="chip" aria-pressed=${entry.name === name} onClick=${() => onOpen(entry.name === name ? undefined : entry.name)}>
            <span class="name">${entry.name}</span>
          </button>`,
      )}
    </div>
    ${listing.value?.documents.length === 0 && name === null && html`<p class="muted">None yet. A document describes data sets or systems in JSON, Turtle or RDF/XML.</p>`}
    ${error && html`<${Failure} error=${error} retry=${listing.error ? listing.reload : stored.reload} />`}
    ${stored.busy ? html`<${Loading} />` : stored.value && html`<${Document} key=${name} name=${name} stored=${stored.value} onEdited=${edited} />`}
  </section>`;
}

/** @param {{name: string, stored: Awaited<ReturnType<typeof fetchText>>, onEdited: (name?: string) => void}} props */
function Document({ name, stored, onEdited }) {
  const [target, setTarget] = useState(name);
  const [text, setText] = useState(stored.text);
  const [saved, setSaved] = useState(stored);
  const action = useAction();
  const path = route`/catalog/documents/${target.trim()}`;
  const save = () =>
    action.run(async () => {
      if (!target.trim()) throw new Error("Give the document a name.");
      const headers = { "Content-Type": saved.type ?? "text/plain", ...unchangedSince(saved.etag) };
      const response = await send(path, { method: "PUT", body: text, headers });
      setSaved({ ...saved, text, etag: response.headers.get("ETag") });
      onEdited(target.trim());
    });
  const remove = () =>
    action.run(async () => {
      await send(path, { method: "DELETE" });
      onEdited();
    });
  return html`<div class="stack short">
    ${!name && html`<${TextField} label="Name of the document" value=${target} onInput=${setTarget} />`}
    <${Editor} label="The document" text=${text} error=${action.error} onInput=${setText} onSave=${save} />
    <div class="row end">
      ${name && html`<${DeleteButton} what="the document ${name}" onDelete=${remove} />`}
      <button type="button" class="primary" disabled=${Boolean(name) && text === saved.text} onClick=${save}>Save</button>
    </div>
  </div>`;
}
