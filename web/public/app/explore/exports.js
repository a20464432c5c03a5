// Takes the view out of the browser: as a file, a link or a command.

import { addressOf, currentToken, send } from "../api/client.js";
import { useAction } from "../api/use-request.js";
import { linkTo } from "../location.js";
import { Dialog, Menu } from "../ui/controls.js";
import { html, useState } from "../ui/html.js";
import { Toast } from "../ui/states.js";
import { pictureColours } from "./picture-colours.js";
import { axesOf, diagramOf, questionOf, sweepOf, writeView } from "./view.js";

/** @import {Scene} from "./page.js" */

/** One word for a POSIX shell, whatever it holds. @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** The token itself is never copied. @param {string} path @param {object} request @param {string} [file] */
const curlOf = (path, request, file) =>
  [
    `curl --fail-with-body ${quoted(addressOf(path))}`,
    currentToken() && '-H "Authorization: Bearer $BREAKEVEN_TOKEN"',
    `-H 'Content-Type: application/json' -d ${quoted(JSON.stringify(request))}`,
    file && `-o ${file}`,
  ]
    .filter(Boolean)
    .join(" ");

/** @param {string} command @param {object} request @param {string} [file] */
const commandOf = (command, request, file) =>
  [
    `breakeven ${command} --server ${quoted(new URL(".", document.baseURI).href)}`,
    `--request ${quoted(JSON.stringify(request))}`,
    file && `-o ${file}`,
  ]
    .filter(Boolean)
    .join(" ");

/** @param {Scene} scene */
export function Exports(scene) {
  const { view, process } = scene;
  const action = useAction();
  const [uncopied, setUncopied] = useState("");

  /** @param {string} path @param {object} request @param {string} name @param {string} format */
  const download = (path, request, name, format) => () =>
    action.run(async () => {
      const colours = path === "/sweeps" ? undefined : await pictureColours(scene);
      const file = await (await send(path, { json: { ...request, colours, format } })).blob();
      const link = Object.assign(document.createElement("a"), {
        href: URL.createObjectURL(file),
        download: `${view.process}-${name}.${format}`,
      });
      link.click();
      setTimeout(URL.revokeObjectURL, 60_000, link.href);
    });
  /** @param {() => string} write */
  const copy = (write) => () =>
    action.run(async () => {
      try {
        await navigator.clipboard.writeText(write());
        return "Copied";
      } catch {
        // A page served over plain HTTP from another machine has no clipboard.
        setUncopied(write());
      }
    });

  const diagram = (/** @type {string} */ format) => download("/diagrams", diagramOf(view), view.kind, format);
  const report = (/** @type {string} */ format) => download("/reports", sweepOf(view), "report", format);
  const grid = (/** @type {string} */ format) => download("/sweeps", sweepOf(view), "grid", format);
  const downloads = [
    ["Diagram as SVG", diagram("svg")],
    ["Diagram as PNG", diagram("png")],
    ["Report as SVG", report("svg")],
    ["Report as PNG", report("png")],
    ["Report as HTML", report("html")],
    ...(axesOf(process).length > 1
      ? [
          ["Grid as CSV", grid("csv")],
          ["Grid as Parquet", grid("parquet")],
        ]
      : []),
  ];
  const copies = [
    ["Link to this view", copy(() => new URL(linkTo("explore", writeView(view)), location.href).href)],
    ["Question as curl", copy(() => curlOf("/what-if", questionOf(view)))],
    ["Question as a command", copy(() => commandOf("ask", questionOf(view)))],
    ["Diagram as curl", copy(() => curlOf("/diagrams", diagramOf(view), "diagram.svg"))],
    ["Diagram as a command", copy(() => commandOf("diagram", diagramOf(view), "diagram.svg"))],
  ];
  const close = () => setUncopied("");

  return html`<div class="row exports">
    <${Menu} icon="copy" label="Copy" items=${copies} /><${Menu} icon="download" label="Download" items=${downloads} />
    <${Toast} action=${action} />
    ${
      uncopied &&
      html`<${Dialog} title="Copy this" action="Done" onSubmit=${close} onCancel=${close}>
        <textarea readonly rows="6" aria-label="Text to copy" value=${uncopied}
          onFocus=${(/** @type {{currentTarget: HTMLTextAreaElement}} */ event) => event.currentTarget.select()} />
      <//>`
    }
  </div>`;
}
