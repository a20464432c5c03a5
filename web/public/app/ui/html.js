// The templates and hooks that every component uses.

import htm from "../../vendor/htm.js";
import { useMemo } from "../../vendor/hooks.js";
import { h } from "../../vendor/preact.js";

export { render } from "../../vendor/preact.js";
export { useEffect, useErrorBoundary, useId, useLayoutEffect, useMemo, useRef, useState } from "../../vendor/hooks.js";

/** A template whose values become text nodes and properties, never markup. */
export const html = htm.bind(h);

/**
 * Draws its part again only when one of `on` changes, which keeps a drag from redrawing the whole page.
 * @param {{on: unknown[], draw: () => Children}} props
 */
export const Kept = ({ on, draw }) => useMemo(draw, on);

/** @typedef {import("../../vendor/preact.js").ComponentChildren} Children */
/** @typedef {Event & {currentTarget: HTMLInputElement}} FieldEvent */
