// Between a parameter's values and positions along an axis.

import { HOUR, MINUTE, formatNumber, significant } from "../ui/format.js";

/** @import {Axis} from "#api" */
/** @typedef {[number, number]} Pair */
/** @typedef {{scale?: string, min: number, max: number}} Span */

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** Where a value lies: 0 at the span's min and 1 at its max. @param {Span} span @param {number} value */
export function shareOf({ scale, min, max }, value) {
  if (min === max) return 0.5;
  return scale === "log" ? Math.log(value / min) / Math.log(max / min) : (value - min) / (max - min);
}

/** The inverse of `shareOf`, exact at both ends. @param {Span} span @param {number} share */
export function valueAt({ scale, min, max }, share) {
  if (share === 1) return max;
  return scale === "log" ? min * (max / min) ** share : min + (max - min) * share;
}

/** The value with the fewest digits within `slack` of `share`. @param {Span} span @param {number} share @param {number} slack */
export function roundValueAt(span, share, slack) {
  const value = valueAt(span, clamp(share, 0, 1));
  for (let digits = 1; digits < 16 && share > 0 && share < 1; digits++) {
    const round = significant(value, digits);
    if (round >= span.min && round <= span.max && Math.abs(shareOf(span, round) - share) <= slack) return round;
  }
  return value;
}

/** A break-even with the digits that place it to a thousandth of its span. @param {Span} span @param {number} value */
export function formatWithin(span, value) {
  const isTrue = (/** @type {number} */ digits) =>
    Math.abs(shareOf(span, significant(value, digits)) - shareOf(span, value)) <= 0.001;
  return formatNumber(value, [3, 4, 5, 6].find(isTrue) ?? 7);
}

/** A round value just beyond a break-even. @param {Span} span @param {number} value @param {1 | -1} way */
export function justPast(span, value, way) {
  const size = Math.abs(value) || Infinity;
  // A step that is small beside both the value and the span, yet clear of the break-even's last digits.
  const step = Math.max(2e-4 * Math.min(size, span.max - span.min), 2e-7 * Math.abs(value));
  const past = value + way * step;
  return significant(past, clamp(Math.ceil(Math.log10(Math.abs(past) / step)) + 1, 1, 15));
}

/** @param {Axis} axis @returns {Span} */
export const spanOf = ({ scale, values }) => ({ scale, min: values[0], max: values[values.length - 1] });

/** Round values within the span, at most about `most` of them. @param {Span} span @param {number} most @returns {number[]} */
export function ticksOf({ scale, min, max }, most) {
  if (!(max > min)) return [min];
  const inside = (/** @type {number} */ value) => value >= min && value <= max;
  const decades = Math.log10(max / min);
  if (scale === "log" && decades >= 0.9) {
    const multiples = [
      [1, 2, 5],
      [1, 3],
    ].find((list) => decades * list.length * 1.2 <= most) ?? [1];
    const stride = Math.ceil(decades / most);
    const powers = steps(Math.floor(Math.log10(min)), Math.ceil(Math.log10(max)), stride);
    return powers.flatMap((power) => multiples.map((multiple) => Number(`${multiple}e${power}`))).filter(inside);
  }
  // A logarithmic axis crowds even steps at its upper end.
  const least = ((max - min) / most) * (scale === "log" ? Math.sqrt(max / min) : 1);
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((multiple) => multiple * unit >= least) ?? 10);
  return steps(min, max, step).filter(inside);
}

/** As `ticksOf`, for milliseconds: long times are round in minutes or hours. @param {Span} span @param {number} most */
export function timeTicksOf({ scale, min, max }, most) {
  const unit = [HOUR, MINUTE].find((size) => max >= 5 * size) ?? 1;
  if (scale !== "log" || unit === 1) {
    return ticksOf({ scale, min: min / unit, max: max / unit }, most).map((tick) => tick * unit);
  }
  const seconds = steps(-3, 4, 1).map((power) => 10 ** power);
  const hours = steps(0, Math.max(0, Math.log10(max / HOUR)), 1).map((power) => HOUR * 10 ** power);
  const ticks = [...seconds, MINUTE, 10 * MINUTE, ...hours].filter((tick) => tick >= min && tick <= max);
  return ticks.filter((_, index) => index % Math.ceil(ticks.length / (most + 1)) === 0);
}

/** The multiples of `step` around a range. @param {number} from @param {number} to @param {number} step */
function steps(from, to, step) {
  const first = Math.floor(from / step);
  return Array.from({ length: Math.ceil(to / step) - first + 1 }, (_, index) =>
    significant((first + index) * step, 14),
  );
}

/** The narrowest window, as a share of the whole span. */
const DEEPEST_ZOOM = 1e-5;

/**
 * Zooms a window about one of its points and then moves it, without leaving the whole span.
 * @param {Span} whole
 * @param {Span} window
 * @param {{zoom: number, about: number, shift: number}} move `about` and `shift` are shares of the window.
 * @returns {Pair | undefined} The new range, or nothing if it is the whole span.
 */
export function moveWindow(whole, window, { zoom, about, shift }) {
  const [from, to] = [shareOf(whole, window.min), shareOf(whole, window.max)];
  const width = Math.max((to - from) / zoom, DEEPEST_ZOOM);
  if (width > 0.999) return undefined;
  const start = clamp(from + (to - from) * about - width * (about + shift), 0, 1 - width);
  return [roundValueAt(whole, start, width * 1e-5), roundValueAt(whole, start + width, width * 1e-5)];
}
