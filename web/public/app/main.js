// The frame around the pages: navigation, theme, the token prompt and dropped files.

import { onTokenNeeded } from "./api/client.js";
import { CatalogPage } from "./catalog/page.js";
import { DataPage } from "./data/page.js";
import { ExplorePage } from "./explore/page.js";
import { linkTo, usePlace } from "./location.js";
import { ProcessesPage } from "./processes/page.js";
import { Dialog, IconButton, TextField } from "./ui/controls.js";
import { html, render, useEffect, useErrorBoundary, useLayoutEffect, useMemo, useState } from "./ui/html.js";
import { Empty, Failure } from "./ui/states.js";
import { useTheme } from "./ui/theme.js";

/** @type {Map<string, {title: string, component: Function}>} */
const PAGES = new Map()
  .set("explore", { title: "Explore", component: ExplorePage })
  .set("data", { title: "Data", component: DataPage })
  .set("processes", { title: "Processes", component: ProcessesPage })
  .set("catalog", { title: "Catalog", component: CatalogPage });

function App() {
  const [{ page, query }, navigate] = usePlace();
  const [theme, toggleTheme] = useTheme();
  const [dropped, setDropped] = useState(/** @type {File[] | undefined} */ (undefined));
  // Each page's link leads back to where it was left.
  const lastQueries = useMemo(() => new Map(), []).set(page, query);
  const dragging = useDrop((files) => {
    setDropped(files);
    if (page !== "data") navigate("data", lastQueries.get("data"));
  });
  const title = PAGES.get(page)?.title ?? "Not found";
  useEffect(() => void (document.title = `${title} · Breakeven`), [title]);

  return html`<header>
      <a class="brand" href="#/explore"><img src="icon.svg" alt="" width="24" height="24" /><span>Breakeven</span></a>
      <nav aria-label="Pages">
        ${[...PAGES].map(
          ([name, entry]) =>
            html`<a href=${linkTo(name, lastQueries.get(name))} aria-current=${name === page ? "page" : undefined}>
              ${entry.title}
            </a>`,
        )}
      </nav>
      <${IconButton} icon=${theme === "dark" ? "sun" : "moon"} onClick=${toggleTheme}
        label="Switch to ${theme === "dark" ? "light" : "dark"}" />
    </header>
    <main>
      <h1 class="unseen">${title}</h1>
      <${Page} key=${page} name=${page} query=${query} navigate=${navigate} theme=${theme}
        dropped=${dropped} onTaken=${() => setDropped(undefined)} />
    </main>
    ${dragging && html`<div class="drop-veil">Drop to learn costs from this file</div>`}
    <${TokenPrompt} />`;
}

/** @param {{name: string}} props The others go to the page. */
function Page({ name, ...props }) {
  const [fault, recover] = useErrorBoundary();
  const page = PAGES.get(name);
  if (!page) return html`<${Empty} title="There is no such page"><a href="#/explore">Go to Explore</a><//>`;
  if (fault) return html`<div class="page"><${Failure} error=${fault} retry=${recover} /></div>`;
  return html`<${page.component} ...${props} />`;
}

/** Takes files dropped anywhere. @param {(files: File[]) => void} onDrop @returns {boolean} Whether one hovers. */
function useDrop(onDrop) {
  const [dragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    document.ondragover = document.ondrop = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover");
      if (event.type === "drop") onDrop([...event.dataTransfer.files]);
    };
    document.ondragleave = (event) => event.relatedTarget ?? setDragging(false);
  });
  return dragging;
}

function TokenPrompt() {
  const [asked, setAsked] = useState(
    /** @type {{refused: boolean, resolve: (token?: string) => void} | null} */ (null),
  );
  const [token, setToken] = useState("");
  useLayoutEffect(() => onTokenNeeded((refused) => new Promise((resolve) => setAsked({ refused, resolve }))), []);
  if (!asked) return null;
  /** @param {string} [entered] */
  const finish = (entered) => {
    setAsked(null);
    setToken("");
    asked.resolve(entered);
  };
  return html`<${Dialog} title="This server needs a token" action="Continue"
    onSubmit=${() => finish(token.trim())} onCancel=${() => finish()}>
    <p role="alert">
      ${asked.refused ? "That token does not allow this. Enter another." : "Ask whoever runs the server for one."}
      ${" "}It is kept until you close this tab.
    </p>
    <${TextField} label="Token" type="password" required pattern="[ -~]+" value=${token} onInput=${setToken} />
  <//>`;
}

document.body.replaceChildren();
render(html`<${App} />`, document.body);
