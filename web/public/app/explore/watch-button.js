// Saves the question as a watch.

import { listNames, route, send, unchangedSince } from "../api/client.js";
import { useAction } from "../api/use-request.js";
import { linkTo } from "../location.js";
import { Dialog, TextField } from "../ui/controls.js";
import { html, useState } from "../ui/html.js";
import { Failure } from "../ui/states.js";
import { questionOf } from "./view.js";

/** @import {View} from "./view.js" */

/** @param {{view: View}} props */
export function WatchButton({ view }) {
  const [name, setName] = useState(/** @type {string | undefined} */ (undefined));
  const saving = useAction();
  const save = () =>
    saving.run(async () => {
      if ((await listNames("watches")).includes(name ?? "")) throw new Error("A watch has that name already.");
      await send(route`/watches/${name ?? ""}`, {
        method: "PUT",
        json: { question: questionOf(view) },
        headers: unchangedSince(null),
      });
      location.assign(linkTo("catalog"));
    });
  return html`<button type="button" onClick=${() => setName(view.process)}>Watch this answer</button>
    ${
      name !== undefined &&
      html`<${Dialog} title="Watch this answer" action="Watch" onSubmit=${save} onCancel=${() => setName(undefined)}>
        <p>The server asks again whenever the process, the model or the catalog changes, and tells you if another plan wins.</p>
        <${TextField} label="Name of the watch" required value=${name} onInput=${setName} />
        ${saving.error && html`<${Failure} error=${saving.error} />`}
      <//>`
    }`;
}
