// Asks for what the opening view needs while the rest of the viewer still loads.

import { prefetch, route } from "./api/client.js";

if (!location.hash) {
  prefetch("/processes");
  prefetch("/models");
  const [sample] = (await prefetch("/samples"))?.samples ?? [];
  if (sample) for (const path of [route`/processes/${sample.process}`, route`/models/${sample.model}`]) prefetch(path);
}
