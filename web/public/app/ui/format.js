// Numbers as people read them.

/** @import {Objective, Plan} from "#api" */

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const compactInFull = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 12 });
const grouped = new Intl.NumberFormat("en", { maximumSignificantDigits: 12 });

/** @param {number} value */
const isExtreme = (value) => value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15);

/** @param {number} value @param {number} digits */
export const significant = (value, digits) => Number(value.toPrecision(digits));

/** Three significant digits, such as 612k. @param {number} value */
export const formatNumber = (value) =>
  isExtreme(value) ? significant(value, 3).toExponential() : compact.format(value).replace("K", "k");

/** A round number with all its digits, so that close ticks differ. @param {number} value */
export const formatTick = (value) =>
  isExtreme(value) ? significant(value, 12).toExponential() : compactInFull.format(value).replace("K", "k");

/** Such as 10,147. @param {number} value */
export const formatExact = (value) => (isExtreme(value) ? formatTick(value) : grouped.format(value));

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${formatExact(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Each unit, its milliseconds, and the time from which the next unit is used. @type {[string, number, number][]} */
const TIME_UNITS = [
  ["µs", 1e-3, 0.1],
  ["ms", 1, 999.5],
  ["s", 1e3, 120e3],
  ["min", 60e3, 120 * 60e3],
  ["h", 3600e3, Infinity],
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
const SUFFIXES = { "": 0, "%": -2, k: 3, m: 6, b: 9, t: 12 };

/**
 * Reads 250000, 250,000, 250k, 2.5e5, 0,25 or 25%.
 * @param {string} text
 * @returns {number | undefined} Nothing if the text is no number.
 */
export function parseNumber(text) {
  const [, digits, suffix] = /^(.*?)([%kmbt]?)$/.exec(text.toLowerCase().replace(/[\s_]/g, "")) ?? [];
  const hasThousands = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits);
  const plain = hasThousands ? digits.replaceAll(",", "") : digits.replace(",", ".");
  const value = significant(Number(plain) * 10 ** SUFFIXES[suffix], 15);
  return plain && Number.isFinite(value) ? value : undefined;
}
