// The Explore page: finds the process and the model, then asks about them.

import { fetchJson, listNames, route } from "../api/client.js";
import { useJson, usePaced, useRequest } from "../api/use-request.js";
import { Palette } from "../diagrams/colours.js";
import { linkTo } from "../location.js";
import { Select } from "../ui/controls.js";
import { Kept, html, useMemo, useRef } from "../ui/html.js";
import { Empty, Failure, Loading } from "../ui/states.js";
import { Controls } from "./controls.js";
import { Details } from "./details.js";
import { Headline } from "./headline.js";
import { Stage } from "./stage.js";
import { fitted, questionOf, readView, writeView } from "./view.js";

/** @import {Answer, ModelFile, ProcessFile, Sample} from "#api" */
/** @import {Loaded} from "../api/use-request.js" */
/** @import {PageProps} from "../location.js" */
/** @import {Theme} from "../ui/theme.js" */
/** @import {Update, View} from "./view.js" */

/**
 * @typedef {object} Scene What every part of the page is given.
 * @property {View} view
 * @property {Update} update
 * @property {ProcessFile} process
 * @property {ModelFile} model
 * @property {string[]} models The names of all stored models.
 * @property {Palette} palette
 * @property {Theme} theme
 * @property {Loaded<Answer>} answer At the point A.
 */

/** In a drag, words need not change as often as the diagram does. */
const ANSWER_EVERY_MS = 150;

/** By process and model, kept while the user looks at other pages. @type {Map<string, Palette>} */
const palettes = new Map();

/** @param {PageProps & {theme: Theme}} props */
export function ExplorePage({ query, navigate, theme }) {
  const stored = useRequest("names", () =>
    Promise.all([listNames("processes"), listNames("models"), fetchJson("/samples")]),
  );
  const [processes = [], models = [], listing] = stored.value ?? [];
  /** @type {Sample[]} */
  const samples = listing?.samples ?? [];
  const view = readView(query);
  view.process ||= (samples.find(({ model }) => model === view.model) ?? samples[0])?.process ?? processes[0] ?? "";
  const sample = samples.find(({ process }) => process === view.process);
  view.model ||= sample?.model ?? models[0] ?? "";
  if (sample && !view.x && !view.y) {
    const level = query.has("level") ? view.level : (sample.level ?? view.level);
    Object.assign(view, { x: sample.x ?? undefined, y: sample.y ?? undefined, level });
  }

  const names = JSON.stringify([view.process, view.model]);
  const documents = useRequest(stored.value && view.process && view.model ? names : undefined, async (signal) => {
    const paths = [route`/processes/${view.process}`, route`/models/${view.model}`];
    const [process, model] = await Promise.all(paths.map((path) => fetchJson(path, { signal })));
    return { process, model };
  });

  if (stored.error) return html`<div class="page"><${Failure} error=${stored.error} retry=${stored.reload} /></div>`;
  if (!stored.value) return html`<${Loading} />`;
  if (!view.process || !view.model) {
    return html`<${Empty} title="Nothing to explore yet">
      <p>A diagram needs a process, which says what is to be run, and a model of what each system costs.</p>
      <p class="row">
        ${!view.model && html`<a class="button primary" href=${linkTo("data")}>Learn a model from your data</a>`}
        ${!view.process && html`<a class="button primary" href=${linkTo("processes")}>Write a process</a>`}
      </p>
    <//>`;
  }

  /** A sample brings its own model, unless the model in view is the user's. @param {string} process */
  function chooseProcess(process) {
    const isSampleModel = samples.some(({ model }) => model === view.model);
    const own = samples.filter((other) => other.process === process).map(({ model }) => model);
    navigate("explore", { process, model: (isSampleModel && !own.includes(view.model) && own[0]) || view.model });
  }
  /** @param {string} model */
  const chooseModel = (model) =>
    navigate("explore", writeView({ ...view, model, objective: "time", otherModel: undefined }));
  const loaded = documents.busy ? undefined : documents.value;
  const description = sample?.model === view.model ? sample.description : loaded?.process.description;
  const sources = html`<section class="sources" aria-label="Process and model">
    <${Select} label="Process" value=${view.process} options=${processes} onChange=${chooseProcess} />
    <${Select} label="Model" value=${view.model} options=${models} onChange=${chooseModel} />
    ${description && html`<p class="small muted">${description}</p>`}
  </section>`;

  const standIn =
    documents.error && !documents.busy
      ? html`<${Failure} error=${documents.error} retry=${documents.reload} />`
      : html`<${Loading} />`;
  return html`<${Workspace} ...${{ loaded, view, navigate, models, theme, sources, standIn }} />`;
}

/**
 * The choice of documents stays in place, and in focus, while others load.
 * @param {Pick<Scene, "view" | "models" | "theme"> & Pick<PageProps, "navigate"> & {loaded?: Pick<Scene, "process" | "model">, sources: unknown, standIn: unknown}} props
 */
function Workspace({ loaded, sources, standIn, navigate, ...props }) {
  const view = loaded ? fitted(props.view, loaded) : props.view;
  const palette = useMemo(() => {
    if (!loaded) return undefined;
    const systems = Object.keys(loaded.model.systems);
    const key = JSON.stringify([view.process, systems]);
    return palettes.set(key, palettes.get(key) ?? new Palette(systems, loaded.process)).get(key);
  }, [loaded]);
  const point = JSON.stringify(view.at);
  const paced = usePaced(point, ANSWER_EVERY_MS);
  const at = loaded && paced !== point ? fitted({ ...view, at: JSON.parse(paced) }, loaded).at : view.at;
  const asked = useJson(loaded && "/what-if", { ...questionOf({ ...view, at }), per_system: false });
  const answer = { ...asked, busy: asked.busy || paced !== point };
  // Parts that are not drawn again keep an older `update`, which must still start from the newest view.
  const newest = useRef(view);
  newest.current = view;
  /** @type {Update} */
  const update = (change, replace) => {
    const now = newest.current;
    navigate("explore", writeView({ ...now, ...(typeof change === "function" ? change(now) : change) }), replace);
  };
  const scene = { ...props, ...loaded, view, update, palette, answer };
  return html`<div class="explore">
    <div class="question">${sources}${loaded && html`<${Controls} ...${scene} />`}</div>
    <div class="answer">${loaded ? html`<${Headline} ...${scene} /><${Stage} ...${scene} />` : standIn}</div>
    ${answer.value && html`<${Kept} on=${[answer.value, view.pinned, view.objective, view.x, view.y, view.second]} draw=${() => html`<${Details} ...${scene} />`} />`}
  </div>`;
}
