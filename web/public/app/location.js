// The page and its whole state live in the URL's fragment, as `#/page?name=value`.

import { useEffect, useMemo, useState } from "./ui/html.js";

/** Changes that follow each other this closely, as in a drag, make one step of the browser's history. */
const STEP_MS = 250;

/** @typedef {{page: string, query: URLSearchParams}} Place */
/** @typedef {(page: string, query?: URLSearchParams | Record<string, string>, replace?: boolean) => void} Navigate */
/** @typedef {{query: URLSearchParams, navigate: Navigate}} PageProps */

/** @param {string} page @param {URLSearchParams | Record<string, string>} [query] */
export function linkTo(page, query) {
  const text = String(new URLSearchParams(query)).replaceAll("%2C", ",");
  return `#/${page}${text && "?"}${text}`;
}

/** @param {string} fragment @returns {Place} */
function placeOf(fragment) {
  const [, page, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  return { page: page || "explore", query: new URLSearchParams(query) };
}

/** @returns {[Place, Navigate]} */
export function usePlace() {
  const [fragment, setFragment] = useState(location.hash);
  const step = useMemo(() => ({ timer: 0, open: false }), []);

  useEffect(() => {
    const follow = () => {
      clearTimeout(step.timer);
      step.open = false;
      setFragment(location.hash);
    };
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);

  /** @type {Navigate} */
  const navigate = (page, query, replace = false) => {
    const link = linkTo(page, query);
    setFragment(link);
    // Browsers refuse more than a few writes a second, so a drag writes only its start and its end.
    if (!step.open) history[replace || link === location.hash ? "replaceState" : "pushState"](null, "", link);
    step.open ||= !replace;
    clearTimeout(step.timer);
    step.timer = setTimeout(() => {
      step.open = false;
      history.replaceState(null, "", link);
    }, STEP_MS);
  };
  return [useMemo(() => placeOf(fragment), [fragment]), navigate];
}
