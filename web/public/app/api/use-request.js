// Hooks that tie requests to components.

import { useEffect, useLayoutEffect, useMemo, useState } from "../ui/html.js";
import { fetchJson } from "./client.js";

/** An answer takes a frame or two to reach the page, so one request at a time would halve the updates of a drag. */
const MOST_RUNNING = 2;
/** Once the newest request has been wanted this long, the older ones are given up. */
const PATIENCE_MS = 200;

/**
 * @template T
 * @typedef {object} Loaded
 * @property {T} [value] The last value, which stays while the next one loads.
 * @property {Error} [error]
 * @property {boolean} busy Whether the value or error is for an earlier key.
 * @property {() => void} reload
 */

/** @template T @typedef {{key: string, load: (signal: AbortSignal) => Promise<T>}} Job */

/**
 * Runs a few jobs at a time and skips all but the newest of those that wait. Aborting on each change instead would show
 * nothing while a slider moves faster than the server answers.
 * @template T
 */
class Latest {
  /** @type {Job<T> | undefined} */
  #waiting;
  /** Oldest first. @type {AbortController[]} */
  #running = [];
  #timer = 0;

  /** @param {(outcome: {key: string, value?: T, error?: Error}) => void} publish */
  constructor(publish) {
    this.publish = publish;
  }

  /** @param {Job<T> | undefined} job Nothing stops the work. */
  want(job) {
    clearTimeout(this.#timer);
    this.#waiting = job;
    if (!job) return this.#abortOldest(Infinity);
    this.#start();
    this.#timer = setTimeout(() => {
      this.#abortOldest(this.#running.length - (this.#waiting ? 0 : 1));
      this.#start();
    }, PATIENCE_MS);
  }

  /** @param {number} count */
  #abortOldest(count) {
    for (const controller of this.#running.splice(0, count)) controller.abort();
  }

  async #start() {
    const job = this.#waiting;
    if (!job || this.#running.length >= MOST_RUNNING) return;
    this.#waiting = undefined;
    const controller = new AbortController();
    this.#running.push(controller);
    const outcome = await job.load(controller.signal).then(
      (value) => ({ value }),
      (error) => ({ error }),
    );
    if (controller.signal.aborted) return;
    this.#abortOldest(this.#running.indexOf(controller));
    this.#running.shift();
    this.#start();
    this.publish({ key: job.key, ...outcome });
  }
}

/**
 * Loads a value whenever `key` changes.
 * @template T
 * @param {unknown} key Compared as JSON. While it is undefined nothing loads, and the last value is forgotten.
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @returns {Loaded<T>}
 */
export function useRequest(key, load) {
  const [outcome, setOutcome] = useState(/** @type {{key?: string, value?: T, error?: Error}} */ ({}));
  const [attempt, setAttempt] = useState(0);
  const latest = useMemo(() => new Latest(setOutcome), []);
  const wanted = key === undefined ? undefined : JSON.stringify([key, attempt]);
  useLayoutEffect(() => {
    latest.want(wanted === undefined ? undefined : { key: wanted, load });
    if (wanted === undefined && outcome.key) setOutcome({});
  }, [wanted]);
  useEffect(() => () => latest.want(undefined), []);
  const reload = () => setAttempt((count) => count + 1);
  if (wanted === undefined) return { busy: false, reload };
  return { value: outcome.value, error: outcome.error, busy: outcome.key !== wanted, reload };
}

/**
 * The JSON at a path, or its answer to `json`.
 * @param {string | undefined} path Nothing loads while it is undefined.
 * @param {unknown} [json]
 * @returns {Loaded<any>}
 */
export const useJson = (path, json) =>
  useRequest(path && [path, json], (signal) => fetchJson(path ?? "", { json, signal }));

/** Whether `key` has stayed the same for `delay` milliseconds. @param {string} key @param {number} delay */
export function useSettled(key, delay) {
  const current = useMemo(() => ({}), [key]);
  const [settled, setSettled] = useState({});
  useEffect(() => {
    const timer = setTimeout(setSettled, delay, current);
    return () => clearTimeout(timer);
  }, [current]);
  return settled === current;
}

/** A text that follows `text` at once, but at most once in `interval` milliseconds. @param {string} text @param {number} interval */
export function usePaced(text, interval) {
  const last = useMemo(() => ({ text, time: 0 }), []);
  const [, wake] = useState({});
  const wait = last.time + interval - performance.now();
  if (text !== last.text && wait <= 0) Object.assign(last, { text, time: performance.now() });
  useLayoutEffect(() => {
    const timer = text === last.text ? 0 : setTimeout(wake, wait + 1, {});
    return () => clearTimeout(timer);
  });
  return last.text;
}

/** The state of something that the user starts, such as saving. */
export function useAction() {
  const [state, setState] = useState(/** @type {{busy?: boolean, error?: Error, message?: string}} */ ({}));
  /** @param {() => Promise<string | void>} work It may give a message for the user. */
  const run = async (work) => {
    setState({ busy: true });
    try {
      setState({ message: (await work()) ?? undefined });
    } catch (error) {
      setState({ error: /** @type {Error} */ (error) });
    }
  };
  return { ...state, run, clear: () => setState({}) };
}
