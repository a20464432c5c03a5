// Mouse, touch and wheel on a picture, as a few gestures.

import { useMemo } from "../ui/html.js";

/** @import {Pair} from "./scale.js" */

/** A pointer that strays less than this many pixels is a click. */
const CLICK_SLACK = 4;

/**
 * @typedef {object} Gestures Places are shares of the element, from its lower left corner.
 * @property {(place: Pair | undefined) => void} hover
 * @property {(place: Pair) => void} click
 * @property {(by: Pair, to: Pair, target: HTMLElement) => void} drag `target` is where the drag began.
 * @property {(factor: number, about: Pair) => boolean} zoom Says whether there was room; if not, the page scrolls.
 */

/** @param {MouseEvent} event @returns {Pair} */
function placeOf(event) {
  const box = /** @type {HTMLElement} */ (event.currentTarget).getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
}

/** @param {MouseEvent} a @param {MouseEvent} b */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @param {Gestures} gestures @returns Handlers to spread on the element. */
export function useGestures({ hover, click, drag, zoom }) {
  /** @type {Map<number, {event: PointerEvent, place: Pair, target: HTMLElement, moved: boolean}>} */
  const pressed = useMemo(() => new Map(), []);
  return {
    /** @param {PointerEvent} event */
    onPointerDown(event) {
      if (event.button !== 0) return;
      /** @type {HTMLElement} */ (event.currentTarget).setPointerCapture(event.pointerId);
      const target = /** @type {HTMLElement} */ (event.target);
      pressed.set(event.pointerId, { event, place: placeOf(event), target, moved: pressed.size > 0 });
    },
    /** @param {PointerEvent} event */
    onPointerMove(event) {
      const place = placeOf(event);
      const last = pressed.get(event.pointerId);
      if (!last) return hover(place);
      if (!last.moved && distance(event, last.event) < CLICK_SLACK) return;
      const other = [...pressed.values()].find((pointer) => pointer !== last);
      pressed.set(event.pointerId, { event, place, target: last.target, moved: true });
      hover(undefined);
      if (!other) return drag([place[0] - last.place[0], place[1] - last.place[1]], place, last.target);
      other.moved = true;
      zoom((distance(event, other.event) + 1) / (distance(last.event, other.event) + 1), other.place);
    },
    /** @param {PointerEvent} event */
    onPointerUp(event) {
      const last = pressed.get(event.pointerId);
      pressed.delete(event.pointerId);
      if (last && !last.moved) click(placeOf(event));
    },
    /** @param {PointerEvent} event */
    onPointerCancel: (event) => pressed.delete(event.pointerId),
    onPointerLeave: () => hover(undefined),
    /** @param {WheelEvent} event */
    onWheel(event) {
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
      // A pinch on a touchpad arrives as a wheel with the control key, in small steps.
      if (zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), placeOf(event))) event.preventDefault();
    },
  };
}

/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

/**
 * A handler of keys that leaves the browser's own shortcuts alone.
 * @param {(direction: Pair, shift: boolean) => void} arrow
 * @param {Record<string, () => void>} keys
 */
export const onKeys = (arrow, keys) => (/** @type {KeyboardEvent} */ event) => {
  const key = event.key === "=" ? "+" : event.key;
  if (event.ctrlKey || event.metaKey || event.altKey || !(key in ARROWS || key in keys)) return;
  event.preventDefault();
  if (key in ARROWS) arrow(ARROWS[key], event.shiftKey);
  else keys[key]();
};
