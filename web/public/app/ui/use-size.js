import { useLayoutEffect, useRef, useState } from "./html.js";

/** @typedef {{width: number, height: number}} Size */

/** A reference to put on an element, and its size in CSS pixels once it is known. */
export function useSize() {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const [size, setSize] = useState(/** @type {Size | undefined} */ (undefined));
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = target;
      if (width && height) setSize((old) => (old?.width === width && old.height === height ? old : { width, height }));
    };
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, []);
  return /** @type {const} */ ([element, size]);
}
