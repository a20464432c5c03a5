// Numbers as people read them. `Intl.NumberFormat` has no G, and its start would hold up the first diagram.

/** @import {Objective, Plan} from "#api" */

const PREFIXES = ["", "k", "M", "G", "T"];

/** @param {number} value */
const isExtreme = (value) => value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15);

/** @param {number} value @param {number} digits */
export const significant = (value, digits) => Number(value.toPrecision(digits));

/** Such as 612k. @param {number} value */
export function formatNumber(value, digits = 3) {
  const round = significant(value, digits);
  if (isExtreme(round)) return round.toExponential();
  const power = Math.max(0, Math.floor(Math.log10(Math.abs(round)) / 3));
  return significant(round / 1000 ** power, digits) + PREFIXES[power];
}

/** A round number with all its digits, so that close ticks differ. @param {number} value */
export const formatTick = (value) => formatNumber(value, 12);

/** A parameter's value: whole if a person may have chosen it, and else to three digits. @param {number} value */
const formatGiven = (value) => formatNumber(value, significant(value, 9) === significant(value, 13) ? 9 : 3);

/** Such as "orders = 100k". @param {Record<string, number>} at @param {string[]} names */
export const formatValues = (at, names) => names.map((name) => `${name} = ${formatGiven(at[name])}`);

/** Such as 10,147. @param {number} value */
export const formatExact = (value) =>
  isExtreme(value)
    ? formatTick(value)
    : String(significant(value, 12)).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${formatExact(count)} ${noun}${count === 1 ? "" : "s"}`;

export const [MINUTE, HOUR] = [60e3, 3600e3];

/** Each unit, its milliseconds, and the time from which the next unit is used. @type {[string, number, number][]} */
const TIME_UNITS = [
  ["µs", 1e-3, 0.1],
  ["ms", 1, 999.5],
  ["s", 1e3, 2 * MINUTE],
  ["min", MINUTE, 2 * HOUR],
  ["h", HOUR, Infinity],
];

/** @param {number} ms */
export function formatTime(ms) {
  const [unit, size] = TIME_UNITS.find(([, , below]) => ms > 0 && ms < below) ?? TIME_UNITS[1];
  return `${formatNumber(ms / size)}\u00a0${unit}`;
}

/** Prices are in the model's own currency, so they have no symbol. @param {number} cost @param {Objective} objective */
export const formatCost = (cost, objective) =>
  objective === "money" ? `${formatNumber(cost)}\u00a0a\u00a0run` : formatTime(cost);

/** @param {Plan} plan @param {Objective} objective */
export const costOf = (plan, objective) => (objective === "money" ? (plan.money ?? 0) : plan.time_ms);

/** @param {number[]} interval */
export const formatInterval = ([low, high]) => `${formatTime(low)} to ${formatTime(high)}`;

/** @param {number} share 0.1 is 10%. */
export function formatShare(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${share < 0.0995 ? Number((share * 100).toFixed(1)) : formatExact(Math.round(share * 100))}%`;
}

/** Such as "12% slower" or "costs 3× as much". @param {number} cost @param {number} best @param {Objective} objective */
export function formatMargin(cost, best, objective) {
  const money = objective === "money";
  if (cost <= best) return money ? "as cheap" : "as fast";
  if (best === 0) return money ? "dearer" : "slower";
  if (cost >= 2 * best) return `${formatNumber(significant(cost / best, 2))}× as ${money ? "dear" : "slow"}`;
  return `${formatShare(cost / best - 1)} ${money ? "dearer" : "slower"}`;
}

/** @type {Record<string, number>} */
const SUFFIXES = { "": 0, "%": -2, k: 3, m: 6, g: 9, b: 9, t: 12 };

/**
 * Reads 250000, 250,000, 250k, 2.5e5, 0,25 or 25%.
 * @param {string} text
 * @returns {number | undefined} Nothing if the text is no number.
 */
export function parseNumber(text) {
  const [, digits, suffix] = /^(.*?)([%kmgbt]?)$/.exec(text.toLowerCase().replace(/[\s_]/g, "")) ?? [];
  const hasThousands = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits);
  const plain = hasThousands ? digits.replaceAll(",", "") : digits.replace(",", ".");
  const value = significant(Number(plain) * 10 ** SUFFIXES[suffix], 15);
  return plain && Number.isFinite(value) ? value : undefined;
}
