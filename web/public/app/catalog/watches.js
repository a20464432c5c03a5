// The watches and their latest changes, kept up to date.

import { route, send } from "../api/client.js";
import { useAction, useJson } from "../api/use-request.js";
import { linkTo } from "../location.js";
import { distinctionOf } from "../plan/compare.js";
import { DeleteButton } from "../ui/controls.js";
import { formatShare, formatTime, formatValues } from "../ui/format.js";
import { html, useEffect } from "../ui/html.js";
import { Empty, Failure, Loading, Message, Toast } from "../ui/states.js";

/** @import {Plan, Watch, WatchChange} from "#api" */
/** @import {Loaded} from "../api/use-request.js" */

/** One listing finds every watch that fired. A stream for each would use up the browser's six connections. */
const POLL_MS = 750;
const LAST_CHANGES = 5;

export function Watches() {
  /** @type {Loaded<{watches: Watch[]}>} */
  const { value, error, busy, reload } = useJson("/watches");
  const action = useAction();
  const needsUser = error && "status" in error && [401, 403].includes(Number(error.status));
  useEffect(() => {
    if (busy || needsUser) return;
    const timer = setInterval(() => document.hidden || reload(), POLL_MS);
    return () => clearInterval(timer);
  }, [busy, value, error]);
  /** @param {string} name */
  const remove = (name) => action.run(async () => void (await send(route`/watches/${name}`, { method: "DELETE" })));

  return html`<section class="card stack" aria-label="Watches">
    <div class="spread"><h2>Watches</h2>${value && html`<span class="tag live">Live</span>`}</div>
    ${error ? html`<${Failure} error=${error} retry=${reload} />` : !value && html`<${Loading} />`}
    ${
      value?.watches.length === 0 &&
      html`<${Empty} title="No watches yet">
        <p>A watch tells you when another plan wins. Choose “Watch this answer” in <a href=${linkTo("explore")}>Explore</a>.</p>
      <//>`
    }
    ${value?.watches.map((watch) => html`<${WatchCard} key=${watch.name} watch=${watch} onDelete=${() => remove(watch.name)} />`)}
    <${Toast} action=${action} />
  </section>`;
}

/** @param {Plan | null | undefined} plan */
const nameOf = (plan) => plan?.systems.join(" + ");

/** @param {{watch: Watch, onDelete: () => void}} props */
function WatchCard({ watch, onDelete }) {
  const { name, revision, plan, at, question } = watch;
  /** @type {WatchChange[]} */
  const changes =
    useJson(
      route`/watches/${name}/changes?after=${Math.max(0, revision - LAST_CHANGES)}&limit=${Math.min(revision, LAST_CHANGES)}`,
    ).value?.changes ?? [];
  const documents = [question.process, question.model].filter(
    (source) => typeof source === "string" && !source.includes("\n"),
  );
  return html`<article class="watch stack" aria-label=${name}>
    <div class="spread"><h3>${name}</h3><div><${DeleteButton} what="the watch ${name}" onDelete=${onDelete} /></div></div>
    <p>Recommends <strong>${nameOf(plan)}</strong>, with ${formatTime(plan.time_ms)}.</p>
    <p class="small muted">${[documents.join(" on "), formatValues(at, Object.keys(at)).join(", ")].filter(Boolean).join(": ")}</p>
    ${watch.error && html`<${Failure} error=${new Error(watch.error)} />`}
    <div role="log" aria-label="Changes of ${name}">
      ${changes.toReversed().map(
        (change) => html`<p key=${change.revision} class="change ${change.type}">
          <time class="small muted" dateTime=${change.time}>${new Date(change.time).toLocaleString("en", { dateStyle: "medium", timeStyle: "medium" })}</time>
          <span><${Message} text=${describe(change)} /></span>
        </p>`,
      )}
    </div>
  </article>`;
}

/** @param {WatchChange} change */
function describe({ type, old_plan: before, new_plan: after, saving, saving_ms, error }) {
  if (type === "failed") return `Cannot be answered: ${error}`;
  if (type === "recovered") return "Can be answered again.";
  if (!before || !after) return `Started with ${nameOf(after)}.`;
  const move =
    nameOf(before) === nameOf(after) ? `${distinctionOf(after, before)}` : `${nameOf(before)} → ${nameOf(after)}`;
  return `Plan changed: ${move}${saving == null || saving_ms == null ? "" : `, which saves ${formatTime(saving_ms)} (${formatShare(saving)})`}.`;
}
