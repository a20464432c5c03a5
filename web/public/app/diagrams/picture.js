// A diagram that the server draws. It is shown as an image, in which nothing can run.

import { send } from "../api/client.js";
import { useRequest } from "../api/use-request.js";
import { html, useEffect, useMemo } from "../ui/html.js";
import { Failure, Loading } from "../ui/states.js";

/** @param {{request: object, colours: (signal: AbortSignal) => Promise<object>, label: string}} props */
export function Picture({ request, colours, label }) {
  const { value, error, busy, reload } = useRequest(request, async (signal) =>
    (await send("/diagrams", { json: { ...request, colours: await colours(signal) }, signal })).blob(),
  );
  const address = useMemo(() => value && URL.createObjectURL(value), [value]);
  useEffect(() => () => address && URL.revokeObjectURL(address), [address]);
  if (error) return html`<${Failure} error=${error} retry=${reload} />`;
  return address ? html`<img class="picture" src=${address} alt=${label} aria-busy=${busy} />` : html`<${Loading} />`;
}
