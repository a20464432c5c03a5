// The Data page: files in, a fitted model out.

import { fetchJson, listNames, route, send } from "../api/client.js";
import { useAction, useRequest, useSettled } from "../api/use-request.js";
import { linkTo } from "../location.js";
import { DeleteButton, TextField } from "../ui/controls.js";
import { html, useEffect, useRef, useState } from "../ui/html.js";
import { Icon } from "../ui/icons.js";
import { Empty, Failure, Loading, Message, Toast } from "../ui/states.js";
import { learn, mayBeDocument } from "./learn.js";
import { FitReport, NormalizationReport } from "./reports.js";

/** @import {Fit, ModelFile} from "#api" */
/** @import {PageProps} from "../location.js" */
/** @import {FieldEvent} from "../ui/html.js" */
/** @import {Outcome} from "./learn.js" */
/** @typedef {{file: File, outcome?: Outcome, error?: Error}} Upload */

const NEW_MODEL = "my-model";

/** @param {PageProps & {dropped?: File[], onTaken: () => void}} props */
export function DataPage({ query, navigate, dropped, onTaken }) {
  const typed = query.get("model") ?? NEW_MODEL;
  const model = typed.trim() || NEW_MODEL;
  const [options, setOptions] = useState({ system: "", process: "", columns: "" });
  const [uploads, setUploads] = useState(/** @type {Upload[]} */ ([]));
  const queue = useRef(Promise.resolve());
  const deleting = useAction();
  const pending = uploads.filter(({ outcome, error }) => !outcome && !error).length;
  const names = useRequest(pending, () => Promise.all([listNames("models"), listNames("processes")]));
  const [models = [], processes = []] = names.value ?? [];
  const hasName = useSettled(model, 200);

  /** One after another, and processes first, since a log may refer to one. @param {File[]} files */
  function take(files) {
    const added = files
      .toSorted((a, b) => Number(mayBeDocument(b)) - Number(mayBeDocument(a)))
      .map((file) => ({ file }));
    setUploads((earlier) => [...earlier, ...added]);
    for (const upload of added) {
      queue.current = queue.current.then(async () => {
        const result = await learn(upload.file, { ...options, model }).then(
          (outcome) => ({ outcome }),
          (error) => ({ error }),
        );
        setUploads((all) => all.map((other) => (other === upload ? { ...upload, ...result } : other)));
      });
    }
  }
  useEffect(() => {
    if (!dropped) return;
    onTaken();
    take(dropped);
  }, [dropped]);
  /** @param {FieldEvent} event */
  function choose({ currentTarget: input }) {
    take([...(input.files ?? [])]);
    input.value = "";
  }
  const remove = () =>
    deleting.run(async () => {
      await send(route`/models/${model}`, { method: "DELETE" });
      setUploads([]);
      names.reload();
    });
  /** @param {keyof typeof options} field @param {string} label @param {string} placeholder */
  const option = (field, label, placeholder) =>
    html`<${TextField} label=${label} placeholder=${placeholder} value=${options[field]}
      onInput=${(/** @type {string} */ value) => setOptions({ ...options, [field]: value })} />`;
  const exists = models.includes(model);

  return html`<div class="page narrow-first">
    <section class="card stack" aria-label="Files">
      <h2>Learn costs from your runs</h2>
      <${TextField} label="Model" list="models" value=${typed} placeholder=${NEW_MODEL}
        onInput=${(/** @type {string} */ name) => navigate("data", { model: name }, true)} />
      <datalist id="models">${models.map((name) => html`<option value=${name} />`)}</datalist>
      <p class="small muted">${exists ? "Files add to this model's runs." : "The first file creates this model."}</p>
      <label class="drop-zone">
        <${Icon} name="upload" />
        <strong>Drop files here, or choose them</strong>
        <span class="small muted">
          A run log (CSV, Parquet, JSON Lines), PostgreSQL's EXPLAIN ANALYZE, a DuckDB profile, a Spark event log, OTLP traces,
          ${" "}or a process or model in YAML or JSON.
        </span>
        <input type="file" multiple class="unseen" onChange=${choose} />
      </label>
      <details>
        <summary>Options</summary>
        ${option("system", "System, for an engine's profile", "the engine's name")}
        ${option("process", "Process", "from the file")}
        ${option("columns", "Other column names and units", "duration_ms=Elapsed:s,system=engine")}
      </details>
      <ul class="uploads" aria-label="Files read" aria-live="polite">${uploads.toReversed().map((upload) => html`<${UploadLine} ...${upload} model=${model} />`)}</ul>
    </section>
    <div class="stack">
      ${names.error && html`<${Failure} error=${names.error} retry=${names.reload} />`}
      ${
        exists &&
        hasName &&
        !pending &&
        html`<${Model} key=${model} name=${model} processes=${processes} uploads=${uploads}>
          <${DeleteButton} what="the model ${model}" onDelete=${remove} />
        <//>`
      }
      ${(pending > 0 || (exists && !hasName) || (!names.value && !names.error)) && html`<div class="card"><${Loading} label=${pending ? "Normalizing and fitting" : "Loading"} /></div>`}
      ${
        !exists &&
        !pending &&
        names.value &&
        html`<div class="card"><${Empty} title="No runs yet">
          <p>Once a file is in, this shows what normalization did to it and how well the model fits.</p>
          <p class="row">${models.slice(0, 6).map((name) => html`<a href=${linkTo("data", { model: name })}>See ${name}</a>`)}</p>
        <//></div>`
      }
    </div>
    <${Toast} action=${deleting} />
  </div>`;
}

/** @param {Upload & {model: string}} props */
const UploadLine = ({ file, outcome, error, model }) =>
  html`<li>
    <strong>${file.name}</strong>
    ${error ? html`<${Failure} error=${error} />` : html`<p><${Message} text=${outcome?.summary ?? "Reading…"} /></p>`}
    ${outcome?.process && html`<a href=${linkTo("processes", { name: outcome.process, model })}>Edit ${outcome.process}</a>`}
    ${outcome?.notes?.map((note) => html`<p class="small muted"><${Message} text=${note} /></p>`)}
  </li>`;

/** @param {{name: string, processes: string[], uploads: Upload[], children: unknown}} props */
function Model({ name, processes, uploads, children }) {
  const { value, error, reload } = useRequest(name, async (signal) => {
    /** @type {ModelFile} */
    const model = await fetchJson(route`/models/${name}`, { signal });
    // A model that was fitted elsewhere and then stored has no runs here.
    /** @type {Fit | undefined} */
    const fit =
      uploads.map(({ outcome }) => outcome?.fit).findLast((fitted) => fitted?.model === name) ??
      (model.fit &&
        (await fetchJson(route`/models/${name}/runs`, { signal }).catch((refusal) =>
          refusal.status === 404 ? undefined : Promise.reject(refusal),
        )));
    return { systems: Object.keys(model.systems), fit };
  });
  if (error) return html`<${Failure} error=${error} retry=${reload} />`;
  if (!value) return html`<div class="card"><${Loading} /></div>`;
  const { systems, fit } = value;
  const measured = new Set([
    ...uploads.map(({ outcome }) => outcome?.process),
    ...(fit?.normalization.weights.map(({ process }) => process) ?? []),
  ]);
  const related = processes.filter((process) => measured.has(process));

  return html`<section class="card stack" aria-label="Model">
      <div class="spread"><h2>${name}</h2><div>${children}</div></div>
      <p>It has costs for ${new Intl.ListFormat("en").format(systems) || "no system"}.${!fit && " No runs are stored with it."}</p>
      <p class="row">
        ${(related.length ? related : processes)
          .slice(0, 8)
          .map(
            (process) =>
              html`<a class="button ${related.length ? "primary" : ""}" href=${linkTo("explore", { process, model: name })}>Explore ${process}</a>`,
          )}
        ${related.length === 0 && html`<a class="button" href=${linkTo("processes", { new: "", model: name })}>Write a process</a>`}
      </p>
    </section>
    ${fit && html`<${FitReport} fit=${fit} systems=${systems} /><${NormalizationReport} normalization=${fit.normalization} />`}`;
}
