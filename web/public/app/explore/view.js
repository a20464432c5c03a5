// Everything that the Explore page shows, as it stands in the URL and as it goes to the server.

import { clamp } from "../diagrams/scale.js";
import { KINDS } from "./kinds.js";

/** @import {Level, ModelFile, Objective, ProcessFile} from "#api" */
/** @import {Camera} from "../diagrams/relief.js" */
/** @import {Pair} from "../diagrams/scale.js" */

/**
 * @typedef {object} View
 * @property {string} process
 * @property {string} model
 * @property {string} [x]
 * @property {string} [y]
 * @property {string} kind
 * @property {Level} level
 * @property {Objective} objective
 * @property {number} reduce
 * @property {Record<string, number>} at The point A, as far as it is not at the defaults.
 * @property {boolean} pinned Whether a click set A, so that the next one sets B.
 * @property {Pair} [second] The point B, along x and y.
 * @property {Pair} [xRange]
 * @property {Pair} [yRange]
 * @property {string[]} without
 * @property {Record<string, string>} pin
 * @property {Record<string, number>} scale
 * @property {number} [maxSystems]
 * @property {boolean} relay
 * @property {Camera} [camera]
 * @property {string} [operator] For the cardinality diagram.
 * @property {string} [otherModel] For the comparison.
 */

/** @typedef {(change: Partial<View> | ((view: View) => Partial<View>), replace?: boolean) => void} Update */

/** Whatever is malformed takes its default. @param {URLSearchParams} query @returns {View} */
export function readView(query) {
  const text = (/** @type {string} */ name) => query.get(name) || undefined;
  /** @template {string} T @param {string} name @param {T[]} choices The first is the default. */
  const oneOf = (name, choices) => choices.find((choice) => choice === query.get(name)) ?? choices[0];
  /** @param {string} name @param {number} count @returns {any} */
  const numbers = (name, count) => {
    const list = text(name)?.split(",").map(Number);
    return list?.length === count && list.every(Number.isFinite) ? list : undefined;
  };
  /** @param {string} prefix */
  const under = (prefix) =>
    [...query].filter(([key]) => key.startsWith(prefix)).map(([key, value]) => [key.slice(prefix.length), value]);
  /** @param {string} prefix */
  const numbersUnder = (prefix) =>
    Object.fromEntries(under(prefix).flatMap(([key, value]) => (Number.isFinite(+value) ? [[key, +value]] : [])));
  const camera = numbers("camera", 3);
  return {
    process: text("process") ?? "",
    model: text("model") ?? "",
    x: text("x"),
    y: text("y"),
    kind: oneOf("kind", Object.keys(KINDS)),
    level: oneOf("level", ["system", "type", "plan"]),
    objective: oneOf("objective", ["time", "money"]),
    reduce: numbers("reduce", 1)?.[0] ?? 0,
    at: numbersUnder("at."),
    pinned: query.has("pinned"),
    second: numbers("second", 2),
    xRange: numbers("x_range", 2),
    yRange: numbers("y_range", 2),
    without: query.getAll("without"),
    pin: Object.fromEntries(under("pin.")),
    scale: numbersUnder("scale."),
    maxSystems: numbers("max_systems", 1)?.[0],
    relay: query.has("relay"),
    camera: camera && [camera[0], clamp(camera[1], 10, 70), clamp(camera[2], 0.5, 6)],
    operator: text("operator"),
    otherModel: text("other_model"),
  };
}

const DEFAULTS = readView(new URLSearchParams());

/** @param {View} view */
export function writeView(view) {
  const query = new URLSearchParams();
  for (const [field, value] of Object.entries(view)) {
    const name = field.replace(/[A-Z]/, (letter) => `_${letter.toLowerCase()}`);
    if (value === undefined || value === DEFAULTS[/** @type {keyof View} */ (field)]) continue;
    if (field === "without") for (const system of view.without) query.append(name, system);
    else if (typeof value !== "object" || Array.isArray(value)) query.set(name, String(value));
    else for (const [key, entry] of Object.entries(value)) query.set(`${name}.${key}`, String(entry));
  }
  return query;
}

/** @template T @param {Record<string, T>} map @param {(key: string, value: T) => boolean} keep */
const only = (map, keep) => Object.fromEntries(Object.entries(map).filter(([key, value]) => keep(key, value)));

/**
 * The view without what the documents do not have, as in a link from before an edit.
 * @param {View} view @param {{process: ProcessFile, model: ModelFile}} documents @returns {View}
 */
export function fitted(view, { process, model: { systems } }) {
  const { parameters = {}, operators } = process;
  const axes = axesOf(process);
  const x = axes.find((name) => name === view.x) ?? (axes.length === 1 ? axes[0] : undefined);
  const y = axes.find((name) => name === view.y && name !== x);
  const isSystem = (/** @type {string} */ name) => Object.hasOwn(systems, name);
  const isOperator = (/** @type {string} */ name) => operators.some(({ id }) => id === name);
  /** @param {string | undefined} axis @param {View["xRange"]} range */
  const usable = (axis, range) =>
    axis && range && range[0] < range[1] && (range[0] > 0 || parameters[axis].scale !== "log") ? range : undefined;
  return {
    ...view,
    x,
    y,
    xRange: usable(x, view.xRange),
    yRange: usable(y, view.yRange),
    second: x && y ? view.second : undefined,
    kind: KINDS[view.kind].axes <= axes.length ? view.kind : ["graph", "curves"][axes.length],
    at: only(view.at, (name) => Object.hasOwn(parameters, name)),
    without: view.without.filter(isSystem),
    pin: only(view.pin, (operator, system) => isOperator(operator) && isSystem(system)),
    scale: only(view.scale, isSystem),
  };
}

/** A copy without one entry, or with a new value for it. @template T @param {Record<string, T>} map @param {string} key @param {T} [value] */
export const withEntry = (map, key, value) =>
  value === undefined ? only(map, (other) => other !== key) : { ...map, [key]: value };

/** Leaves out what the server assumes anyway, so that copied requests are short. @param {Record<string, any>} request */
const tidy = (request) =>
  only(request, (_, value) => value && (typeof value !== "object" || Object.keys(value).length));

/** The values of the two axes at a point. @param {View} view @param {Pair} point */
export const onAxes = ({ x = "", y = "" }, point) => ({ [x]: point[0], [y]: point[1] });

/** The question at A, or at another point of the diagram. @param {View} view @param {Pair} [point] */
export function questionOf(view, point) {
  const { process, model, level, without, pin, scale, relay } = view;
  const at = { ...view.at, ...(point && onAxes(view, point)) };
  const objective = view.objective === "money" && "money";
  return tidy({ process, model, at, level, objective, without, pin, scale, relay, max_systems: view.maxSystems });
}

/** The sweep in view. @param {View} view */
export function sweepOf(view) {
  const { x, y, reduce } = view;
  return { ...questionOf(view), ...tidy({ x, y, x_range: view.xRange, y_range: view.yRange, reduce }) };
}

/** The same sweep, but unchanged when A moves within the diagram. @param {View} view */
export const sweepWithoutPoint = (view) =>
  sweepOf({ ...view, at: only(view.at, (name) => name !== view.x && name !== view.y) });

/** The diagram in view. @param {View} view */
export function diagramOf(view) {
  const { kind, camera, second, otherModel } = view;
  /** @type {Record<string, Record<string, unknown>>} */
  const extras = {
    cost: { azimuth: camera && (camera[0] || 360), elevation: camera?.[1] },
    "toss-ups": { kind: "plan", toss_ups: true },
    cardinality: { operator: view.operator },
    difference: { other_at: second && { ...view.at, ...onAxes(view, second) } },
    compare: { other_model: otherModel, labels: otherModel && [view.model, otherModel] },
  };
  return { ...sweepOf(view), kind, ...tidy(extras[kind] ?? {}) };
}

/** The parameters that can be an axis. @param {ProcessFile} process */
export const axesOf = ({ parameters = {} }) =>
  Object.keys(parameters).filter((name) => parameters[name].min < parameters[name].max);
