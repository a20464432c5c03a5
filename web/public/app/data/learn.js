// Takes one dropped file to the server.

import { Problem, asYaml, fetchJson, listNames, route, send, unchangedSince } from "../api/client.js";
import { counted } from "../ui/format.js";

/** @import {Fit, Import} from "#api" */

/** @typedef {{model: string, system: string, process: string, columns: string}} Options Empty where not given. */
/** @typedef {{summary: string, notes?: string[], process?: string, fit?: Fit}} Outcome `process` was saved or is the file's. */

/** @param {Record<string, string>} fields */
const queryOf = (fields) => `?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;

/** A larger JSON file is taken for statistics without being read here. */
const LARGEST_DOCUMENT = 8e6;

/** @param {File} file */
export const mayBeDocument = ({ name, size }) =>
  /\.ya?ml$/i.test(name) || (/\.json$/i.test(name) && size < LARGEST_DOCUMENT);

/** @param {string} text @param {File} file @returns {"model" | "process" | undefined} */
function kindOf(text, file) {
  try {
    const { systems, operators } = JSON.parse(text);
    return systems ? "model" : operators && "process";
  } catch {
    if (/\.json$/i.test(file.name)) return undefined;
    return /^["']?systems["']?\s*:/m.test(text) ? "model" : "process";
  }
}

/** @param {File} file @param {Options} options @returns {Promise<Outcome>} */
export async function learn(file, options) {
  const text = mayBeDocument(file) ? await file.text() : "";
  const kind = text && kindOf(text, file);
  if (kind) return kind === "model" ? keepModel(text, options.model) : keepProcess(text, file);
  const importing = `/imports${queryOf({ system: options.system, name: options.process })}`;
  /** @type {Import | undefined} */
  const imported = /\.(csv|tsv|parquet)$/i.test(file.name)
    ? undefined
    : await fetchJson(importing, { body: file }).catch(unlessRunLog);
  const runs = route`/models/${options.model}/runs`;
  if (!imported) {
    const isStored = options.process && (await listNames("processes")).includes(options.process);
    const fit = await fetchJson(runs + queryOf({ column: options.columns, process: isStored ? options.process : "" }), {
      body: file,
    });
    return { summary: "Added as a run log.", fit };
  }
  const log = await send(importing, { body: file, headers: { Accept: "text/csv" } });
  const fit = await fetchJson(runs, { body: await log.blob() });
  const draft = imported.process ? await keepProcess(imported.process, file) : undefined;
  return {
    summary: `Imported ${counted(imported.runs, "run")} from ${imported.from}. ${draft?.summary ?? ""}`,
    notes: imported.notes,
    process: draft?.process,
    fit,
  };
}

/** What no importer knows may still be a run log. @param {unknown} error */
function unlessRunLog(error) {
  if (!(error instanceof Problem && error.code === "unsupported_media_type")) throw error;
}

/** Saves a process unless its name is taken. @param {string} text @param {File} file @returns {Promise<Outcome>} */
async function keepProcess(text, file) {
  const process = (await fetchJson("/validations/process", asYaml(text))).name || file.name.replace(/\.\w+$/, "");
  if ((await listNames("processes")).includes(process)) {
    return { summary: `The stored process \`${process}\` stays as it is.`, process };
  }
  await send(route`/processes/${process}`, { method: "PUT", ...asYaml(text, unchangedSince(null)) });
  return { summary: `Saved the process \`${process}\`.`, process };
}

/** Saves a model, which never replaces a stored one. @param {string} text @param {string} model */
async function keepModel(text, model) {
  if ((await listNames("models")).includes(model)) {
    throw new Error(`The model \`${model}\` exists. Type a new name above, and drop the file again.`);
  }
  await send(route`/models/${model}`, { method: "PUT", ...asYaml(text, unchangedSince(null)) });
  return { summary: `Saved as the model \`${model}\`.` };
}
