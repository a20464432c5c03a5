// Light or dark: the system's choice until the user makes one.

import { useEffect, useLayoutEffect, useState } from "./html.js";

const KEY = "breakeven.theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @typedef {"light" | "dark"} Theme */

/** @returns {[Theme, () => void]} The theme, and a function that switches it. */
export function useTheme() {
  const [chosen, setChosen] = useState(localStorage.getItem(KEY));
  const [systemIsDark, setSystemIsDark] = useState(prefersDark.matches);
  const theme = (chosen ? chosen === "dark" : systemIsDark) ? "dark" : "light";
  useEffect(() => prefersDark.addEventListener("change", (event) => setSystemIsDark(event.matches)), []);
  useLayoutEffect(() => document.documentElement.setAttribute("data-theme", theme), [theme]);
  const toggle = () => {
    const other = theme === "dark" ? "light" : "dark";
    localStorage.setItem(KEY, other);
    setChosen(other);
  };
  return [theme, toggle];
}
