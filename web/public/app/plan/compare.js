// How two plans differ, and what to call them.

import { counted } from "../ui/format.js";

/** @import {Level, ModelFile, Plan, Step} from "#api" */

/** Where and how a step runs. @param {Step} step */
export const placementOf = ({ system, variant }) => (variant ? `${system} · ${variant}` : system);

/** The operators that two plans treat differently. @param {Plan} from @param {Plan} to @returns {{operator: string, from?: Step, to?: Step}[]} */
export function changesOf(from, to) {
  const [before, after] = [from, to].map(({ steps }) => new Map(steps.map((step) => [step.operator, step])));
  const decisions = (/** @type {Step | undefined} */ step) =>
    JSON.stringify([step?.system, step?.variant, step?.inputs, step?.path_order]);
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((operator) => ({ operator, from: before.get(operator), to: after.get(operator) }))
    .filter((change) => decisions(change.from) !== decisions(change.to));
}

/** The key of the region that a plan belongs to. @param {Plan} plan @param {Level} level @param {ModelFile} model */
export function keyOf(plan, level, model) {
  if (level === "plan") return plan.id;
  const names = plan.systems.map((name) => (level === "type" && model.systems[name]?.type) || name);
  return [...new Set(names)].sort().join(" + ");
}

/** What sets a plan apart from another on the same systems, such as "enrich on polars". @param {Plan} plan @param {Plan} usual */
export function distinctionOf(plan, usual) {
  const changes = changesOf(usual, plan);
  if (changes.length === 0) return "other transfers";
  const { operator, from, to } = changes[0];
  const more = changes.length > 1 ? ` and ${counted(changes.length - 1, "more change")}` : "";
  if (!to) return `no ${operator}${more}`;
  if (from?.system !== to.system) return `${operator} on ${to.system}${more}`;
  return from.variant === to.variant
    ? `${operator} reordered${more}`
    : `${operator} by ${to.variant ?? "plain"}${more}`;
}
