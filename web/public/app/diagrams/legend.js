// The regions of a diagram, largest first.

import { Swatch } from "../ui/controls.js";
import { counted, formatShare } from "../ui/format.js";
import { html, useState } from "../ui/html.js";
import { Icon } from "../ui/icons.js";

/** @import {Region} from "#api" */
/** @import {Grid} from "../api/sweep.js" */

const FIRST_REGIONS = 12;
const HINTS = { type: "Drill into its systems", system: "Drill into its plans", plan: "Zoom to this plan" };

/** @param {{grid: Grid, colours: string[], onHighlight: (key?: string) => void, onDrill: (region: Region) => void}} props */
export function Legend({ grid, colours, onHighlight, onDrill }) {
  const [showsAll, setShowsAll] = useState(false);
  const rest = grid.regions.slice(FIRST_REGIONS);
  const restShare = rest.reduce((sum, { share }) => sum + share, 0);
  const clear = () => onHighlight();

  /** @param {Region} region */
  function entry(region) {
    const highlight = () => onHighlight(region.key);
    const drill = () => {
      clear();
      onDrill(region);
    };
    return html`<li key=${region.key}>
      <button type="button" class="entry" title=${HINTS[grid.level]} onClick=${drill}
        onPointerMove=${highlight} onPointerLeave=${clear} onFocus=${highlight} onBlur=${clear}>
        <span class="rank">${region.id + 1}</span><${Swatch} colour=${colours[region.id]} />
        <span class="name">${region.label}</span><span class="share">${formatShare(region.share)}</span>
        <${Icon} name="drill" />
      </button>
    </li>`;
  }

  return html`<div class="legend">
    <ul aria-label="Regions" class=${grid.level === "plan" ? "wide" : ""}>
      ${(showsAll ? grid.regions : grid.regions.slice(0, FIRST_REGIONS)).map(entry)}
    </ul>
    <div class="row small muted">
      ${
        rest.length > 0 &&
        html`<button type="button" class="link" onClick=${() => setShowsAll(!showsAll)}>
          ${showsAll ? "Show fewer" : `Show ${counted(rest.length, "more region")} (${formatShare(restShare)})`}
        </button>`
      }
      ${grid.noPlanShare > 0 && html`<span><span class="swatch none"></span>No plan can run (${formatShare(grid.noPlanShare)})</span>`}
      ${grid.extrapolated?.values.includes(1) && html`<span><span class="swatch hatched"></span>Beyond the measured data</span>`}
    </div>
  </div>`;
}
