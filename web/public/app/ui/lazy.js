import { useRequest } from "../api/use-request.js";
import { html, useState } from "./html.js";
import { Failure } from "./states.js";

/** A component whose code loads when it is first shown. @param {() => Promise<Function>} load */
export function lazy(load) {
  /** @type {Function | undefined} */
  let component;
  return (/** @type {object} */ props) => {
    const [isLoaded] = useState(Boolean(component));
    const { error } = useRequest(isLoaded ? undefined : "code", async () => (component = await load()));
    if (error) return html`<${Failure} error=${error} retry=${() => location.reload()} />`;
    return component ? html`<${component} ...${props} />` : html`<span class="loading"></span>`;
  };
}
