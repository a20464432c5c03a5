// The Processes page: a process as text, checked while it is typed, with its graph beside it.

import { asYaml, fetchJson, fetchText, listNames, route, send, unchangedSince } from "../api/client.js";
import { useAction, useRequest, useSettled } from "../api/use-request.js";
import { Graph } from "../plan/graph.js";
import { DeleteButton, Select, TextField } from "../ui/controls.js";
import { Editor } from "../ui/editor.js";
import { html, useMemo, useRef, useState } from "../ui/html.js";
import { Failure, Loading, Toast } from "../ui/states.js";

/** @import {ProcessFile} from "#api" */
/** @import {Loaded} from "../api/use-request.js" */
/** @import {PageProps} from "../location.js" */
/** @typedef {{text: string, etag: string | null}} Version `etag` is that of the stored text which it started from. */

const TEMPLATE = `name: my-process
parameters:
  orders: {min: 10, max: 1000000, scale: log, default: 100000}
  recent: {min: 0, max: 1, default: 0.1}
operators:
  - {id: read, kind: invoke, variant: read_csv, rows: orders, width: 32}
  - {id: keep_recent, kind: selection, inputs: [read], selectivity: recent}
  - {id: write, kind: invoke, variant: write_csv, inputs: [keep_recent]}
`;
const CHECK_AFTER_MS = 250;

/** @param {PageProps} props */
export function ProcessesPage({ query, navigate }) {
  const names = useRequest("names", () => listNames("processes"));
  const name = query.has("new") ? "" : (query.get("name") ?? names.value?.[0] ?? "");
  const stored = useRequest(names.value && name, async (signal) =>
    name ? fetchText(route`/processes/${name}`, signal) : { text: TEMPLATE, etag: null },
  );
  const action = useAction();
  /** @type {Record<string, string>} */
  const model = query.has("model") ? { model: query.get("model") ?? "" } : {};
  /** @param {string} other */
  const open = (other) => navigate("processes", other ? { name: other, ...model } : { new: "", ...model });

  if (names.error) return html`<div class="page"><${Failure} error=${names.error} retry=${names.reload} /></div>`;
  const chooser = html`<${Select} label="Process" value=${name} options=${[...(names.value ?? []), ["", "New process…"]]} onChange=${open} />`;
  /** @param {string} saved */
  function onStored(saved) {
    names.reload();
    navigate("processes", saved ? { name: saved, ...model } : model, true);
  }
  return html`${
    stored.value && !stored.busy
      ? html`<${Workbench} key=${name} name=${name} stored=${stored.value} chooser=${chooser} action=${action}
          onStored=${onStored} onReload=${stored.reload}
          onExplore=${(/** @type {string} */ process) => navigate("explore", { process, ...model })} />`
      : stored.error && !stored.busy
        ? html`<div class="page">${chooser}<${Failure} error=${stored.error} retry=${stored.reload} /></div>`
        : html`<${Loading} />`
  }<${Toast} action=${action} />`;
}

/**
 * @param {object} props
 * @param {string} props.name Empty for a new process.
 * @param {Version} props.stored
 * @param {unknown} props.chooser
 * @param {ReturnType<typeof useAction>} props.action
 * @param {(name: string) => void} props.onStored With no name after deleting.
 * @param {() => void} props.onReload
 * @param {(name: string) => void} props.onExplore
 */
function Workbench({ name, stored, chooser, action, onStored, onReload, onExplore }) {
  const [saved, setSaved] = useState(stored);
  const [draft, setDraft] = useDraft(name);
  const [typedName, setTypedName] = useState(/** @type {string | undefined} */ (undefined));
  const { text, etag } = draft ?? saved;
  const checked = useMemo(() => ({ text, process: /** @type {ProcessFile | undefined} */ (undefined) }), []);
  if (useSettled(text, CHECK_AFTER_MS)) checked.text = text;
  /** @type {Loaded<ProcessFile>} */
  const check = useRequest(checked.text, (signal) =>
    fetchJson("/validations/process", { ...asYaml(checked.text), signal }),
  );
  checked.process = check.value ?? checked.process;
  const target = name || (typedName ?? checked.process?.name ?? "").trim();
  const isSaved = Boolean(name) && !draft;
  const newest = useRef(text);
  newest.current = text;

  /** @param {(name: string) => void} then */
  const save = (then) =>
    action.run(async () => {
      if (isSaved) return then(name);
      if (!target) throw new Error("Give the process a name.");
      const response = await send(route`/processes/${target}`, {
        method: "PUT",
        ...asYaml(text, unchangedSince(etag)),
      });
      const version = { text, etag: response.headers.get("ETag") };
      setSaved(version);
      setDraft(undefined);
      // What was typed while the request was under way is still unsaved.
      if (newest.current !== text) setDraft({ ...version, text: newest.current }, target);
      then(target);
      return "Saved";
    });
  const remove = () =>
    action.run(async () => {
      await send(route`/processes/${name}`, { method: "DELETE" });
      setDraft(undefined);
      onStored("");
    });
  function discard() {
    setDraft(undefined);
    onReload();
  }

  return html`<div class="page wide-first">
    <section class="card stack" aria-label="Text">
      <div class="row bottom">
        ${chooser}
        ${!name && html`<${TextField} label="Save as" value=${typedName ?? target} onInput=${setTypedName} />`}
        <span class="grow"></span>
        ${draft && html`<button type="button" onClick=${discard}>Discard changes</button>`}
        ${isSaved && html`<${DeleteButton} what="the process ${name}" onDelete=${remove} />`}
        <button type="button" disabled=${isSaved} onClick=${() => save(onStored)}>Save</button>
        <button type="button" class="primary" onClick=${() => save(onExplore)}>${isSaved ? "Explore" : "Save and explore"}</button>
      </div>
      <${Editor} label="The process in YAML" text=${text} error=${check.error} onSave=${() => save(onStored)}
        onInput=${(/** @type {string} */ typed) => setDraft(typed === saved.text ? undefined : { text: typed, etag })} />
    </section>
    <section class="card stack" aria-label="Graph">
      <div class="spread"><h2>Graph</h2>${check.error && checked.process && html`<span class="tag warning">As last valid</span>`}</div>
      ${checked.process ? html`<${ProcessGraph} process=${checked.process} />` : html`<p class="muted">It appears once the text is valid.</p>`}
    </section>
  </div>`;
}

/** Unsaved text, which outlasts a visit to another page and a reload. @param {string} name */
function useDraft(name) {
  const keyOf = (/** @type {string} */ process) => `breakeven.draft.${process}`;
  const [draft, setDraft] = useState(
    () => /** @type {Version | undefined} */ (JSON.parse(sessionStorage.getItem(keyOf(name)) ?? "null") ?? undefined),
  );
  /** @param {Version | undefined} version */
  function keep(version, process = name) {
    setDraft(version);
    if (version) sessionStorage.setItem(keyOf(process), JSON.stringify(version));
    else sessionStorage.removeItem(keyOf(process));
  }
  return /** @type {const} */ ([draft, keep]);
}

/** @param {{process: ProcessFile}} props */
function ProcessGraph({ process }) {
  const boxes = process.operators.map(({ id, inputs = [], kind, variant, systems, rows, selectivity }) => ({
    id,
    inputs,
    detail: [variant ?? kind, systems && `on ${systems.join(", ")}`].filter(Boolean).join(" "),
    figure: rows == null ? (selectivity == null ? undefined : `selectivity: ${selectivity}`) : `rows: ${rows}`,
  }));
  return html`<${Graph} label="The process as a graph" boxes=${boxes} />`;
}
