// The one way to the server: the public REST API.

// Relative to the page, so that the viewer also works behind a proxy's prefix.
const ROOT = new URL("api/v1", document.baseURI).href;
const TOKEN_KEY = "breakeven.token";

/** A refusal by the server, or no answer from it. */
export class Problem extends Error {
  /** @param {{status: number, code?: string, detail?: string, message?: string, path?: string, line?: number}} body */
  constructor(body) {
    super(body.detail ?? `The server answered with status ${body.status}.`);
    this.status = body.status;
    this.code = body.code;
    this.line = body.line;
    /** The message for a place where the line is shown anyway. */
    this.withoutLine = [body.path, body.message ?? this.message].filter(Boolean).join(": ");
  }
}

/** @type {(refused: boolean) => Promise<string | undefined>} */
let askForToken = async () => undefined;
/** The prompt that all waiting requests share. @type {Promise<string | undefined> | undefined} */
let prompting;

/** @param {typeof askForToken} prompt Told whether a token was just refused; gives nothing if the user declines. */
export function onTokenNeeded(prompt) {
  askForToken = prompt;
}

export const currentToken = () => sessionStorage.getItem(TOKEN_KEY);

/** @param {string | null} sent @returns {Promise<boolean>} Whether there is another token to try. */
async function renewToken(sent) {
  if (currentToken() !== sent) return true;
  prompting ??= askForToken(sent !== null).finally(() => (prompting = undefined));
  const token = await prompting;
  if (token) sessionStorage.setItem(TOKEN_KEY, token);
  return Boolean(token);
}

/** A path whose values are escaped. @param {TemplateStringsArray} parts @param {(string | number)[]} values */
export const route = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @param {string} path */
export const addressOf = (path) => ROOT + path;

/**
 * @typedef {object} Options
 * @property {string} [method] GET, or POST if there is a body.
 * @property {unknown} [json]
 * @property {BodyInit} [body]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 */

/** @param {string} path @param {Options} [options] @returns {Promise<Response>} A success, or else throws a Problem. */
export async function send(path, options = {}) {
  const { json, signal } = options;
  const body = json === undefined ? options.body : JSON.stringify(json);
  const method = options.method ?? (body === undefined ? "GET" : "POST");
  const token = currentToken();
  const headers = {
    ...(json === undefined ? {} : { "Content-Type": "application/json" }),
    ...(token ? { Authorization: `Bearer ${token}` } : {}),
    ...options.headers,
  };
  const response = await fetch(addressOf(path), { method, headers, body, signal, cache: "no-store" }).catch(() => {
    throw new Problem({ status: 0, detail: "The server does not answer. Is it still running?" });
  });
  if (response.ok) return response;
  const needsToken = response.status === 401 || (response.status === 403 && token !== null);
  if (needsToken && (await renewToken(token))) return send(path, options);
  throw new Problem({ ...(await response.json().catch(() => ({}))), status: response.status });
}

/** @param {string} path @param {Options} [options] @returns {Promise<any>} */
export async function fetchJson(path, options = {}) {
  return (await send(path, { ...options, headers: { Accept: "application/json", ...options.headers } })).json();
}

/** @param {"processes" | "models" | "watches"} collection @returns {Promise<string[]>} */
export async function listNames(collection) {
  /** @type {Record<string, {name: string}[]>} */
  const listing = await fetchJson(`/${collection}`);
  return listing[collection].map(({ name }) => name);
}

/** A header that keeps a write from replacing what this page has not seen. @param {string | null | undefined} etag */
export const unchangedSince = (etag) =>
  /** @type {Record<string, string>} */ (etag ? { "If-Match": etag } : { "If-None-Match": "*" });

/** A stored document as it was written. @param {string} path @param {AbortSignal} [signal] */
export async function fetchText(path, signal) {
  const response = await send(path, { headers: { Accept: "application/yaml, */*" }, signal });
  return {
    text: await response.text(),
    etag: response.headers.get("ETag"),
    type: response.headers.get("Content-Type"),
  };
}

/** The options that send a process or a model as text. @param {BodyInit} body @param {Record<string, string>} [headers] */
export const asYaml = (body, headers) => ({ body, headers: { "Content-Type": "application/yaml", ...headers } });
