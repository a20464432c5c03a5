// How well a model fits, and what normalization did to its logs.

import { Palette } from "../diagrams/colours.js";
import { placed } from "../diagrams/overlays.js";
import { shareOf, timeTicksOf } from "../diagrams/scale.js";
import { Swatch, Table } from "../ui/controls.js";
import { counted, formatExact, formatNumber, formatShare, formatTime } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Message } from "../ui/states.js";

/** @import {Fit, Normalization} from "#api" */

/** Longer tables show their first rows. */
const MOST_ROWS = 500;

/** @param {number | null | undefined} value @param {(value: number) => string} format */
const optional = (value, format) => (value == null ? "–" : format(value));

/** @param {{fit: Fit, systems: string[]}} props */
export function FitReport({ fit, systems }) {
  const palette = new Palette(systems, { operators: [] });
  const worstFirst = fit.entries.toSorted((a, b) => (b.median_error ?? Infinity) - (a.median_error ?? Infinity) || 0);
  return html`<section class="card stack" aria-label="Fit">
    <h2>How well it fits</h2>
    <p>
      ${`Fitted to ${counted(fit.runs, "execution")} from ${counted(fit.logs, "log")}. `}
      ${
        fit.median_error == null
          ? "That is too few to check the model against runs that it has not seen."
          : html`On runs that it had not seen, half of its predictions are within <strong>${formatShare(fit.median_error)}</strong>
              ${" "}and nine in ten within ${optional(fit.p90_error, formatShare)}.`
      }
    </p>
    <div class="halves">
      <${Scatter} points=${fit.points} palette=${palette} />
      <${Table} label="Entries, least certain first" columns=${["System", "Entry", "Runs", "Error"]} numeric=${[2, 3]}
        rows=${worstFirst
          .slice(0, MOST_ROWS)
          .map(({ system, entry, runs, median_error }) => [
            html`<${Swatch} colour=${palette.system(system)} />${system}`,
            entry,
            formatExact(runs),
            optional(median_error, formatShare),
          ])} />
    </div>
  </section>`;
}

/** Predicted against measured, on logarithmic axes. @param {{points: Fit["points"], palette: Palette}} props */
function Scatter({ points, palette }) {
  const shown = points.filter((point) => point.measured_ms > 0 && point.predicted_ms > 0);
  if (shown.length === 0) return null;
  const times = shown.flatMap((point) => [point.measured_ms, point.predicted_ms]);
  const span = { scale: "log", min: Math.min(...times) / 3, max: Math.max(...times) * 3 };
  const ticks = timeTicksOf(span, 5);
  const percent = (/** @type {number} */ ms) => shareOf(span, ms) * 100;
  return html`<div class="scatter">
    <div class="plot" role="img" aria-label="Predicted against measured times. A right prediction lies on the diagonal.">
      <svg viewBox="0 0 100 100">
        ${ticks.map((tick) => html`<path class="rule" d="M${percent(tick)} 0V100M0 ${100 - percent(tick)}H100" />`)}
        ${shown.map(
          ({ system, entry, measured_ms, predicted_ms }) =>
            html`<circle cx=${percent(measured_ms)} cy=${100 - percent(predicted_ms)} r=${shown.length > 200 ? 0.7 : 1.4} fill=${palette.system(system)}>
              <title>${`${system} ${entry}: measured ${formatTime(measured_ms)}, predicted ${formatTime(predicted_ms)}`}</title>
            </circle>`,
        )}
        <path d="M0 100L100 0" />
      </svg>
      ${ticks.map(
        (tick) => html`<span class="tick x" style=${placed([shareOf(span, tick), 0])}>${formatTime(tick)}</span>
          <span class="tick y" style=${placed([0, shareOf(span, tick)])}>${formatTime(tick)}</span>`,
      )}
      <span class="axis-title x">measured</span><span class="axis-title y">predicted</span>
    </div>
  </div>`;
}

/** @param {{normalization: Normalization}} props */
export function NormalizationReport({ normalization: { rows_read, rows_kept, changes, slowdowns, weights } }) {
  const slowed = slowdowns.filter(({ max_share, most_instances }) => max_share * most_instances > 1);
  return html`<section class="card stack" aria-label="Normalization">
    <h2>What normalization did</h2>
    <p>It kept ${formatExact(rows_kept)} of ${counted(rows_read, "row")}.${changes.length === 0 && " None needed a correction."}</p>
    ${
      changes.length > 0 &&
      html`<${Table} label="Changes" columns=${["Step", "Rows", "Effect", "Why", "First at"]} numeric=${[1]}
        rows=${changes.map(({ step, rows, effect, reason, first }) => [step, formatExact(rows), effect, html`<${Message} text=${reason} />`, first])} />`
    }
    ${slowed.map(
      ({ system, entry, most_instances, max_share }) =>
        html`<p>${`With ${most_instances} instances at once, ${system} ${entry ?? ""} took ${formatNumber(most_instances * max_share)}× as long.`}</p>`,
    )}
    <details>
      <summary>Mean times by operator</summary>
      <${Table} label="Mean times by operator" numeric=${[3, 4, 5, 6]}
        columns=${["System", "Operator", "Entry", "Runs", "Logged", "Normalized", "Weight (NC)"]}
        rows=${weights
          .slice(0, MOST_ROWS)
          .map((weight) => [
            weight.system,
            weight.operator ?? "–",
            weight.entry,
            formatExact(weight.runs),
            formatTime(weight.logged_ms),
            formatTime(weight.normalized_ms),
            optional(weight.weight, formatNumber),
          ])} />
      ${weights.length > MOST_ROWS && html`<p class="small muted">The first ${MOST_ROWS} of ${formatExact(weights.length)}.</p>`}
    </details>
  </section>`;
}
