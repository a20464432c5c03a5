// Short names for the API's types. `npm run check` generates openapi.d.ts from the OpenAPI file.

import type { components } from "./openapi.js";

type Schemas = components["schemas"];

export type Axis = Schemas["Axis"];
export type Class = Schemas["Class"];
export type Expense = Schemas["Expense"];
export type Import = Schemas["Import"];
export type Level = Schemas["Level"];
export type ModelFile = Schemas["ModelFile"];
export type Normalization = Schemas["Normalization"];
export type Objective = Schemas["Objective"];
export type Parameter = Schemas["Parameter"];
export type ProcessFile = Schemas["ProcessFile"];
export type Resource = Schemas["Resource"];
export type ResourceDetails = Schemas["ResourceDetails"];
export type Sample = Schemas["Sample"];
export type Fit = Schemas["ModelFit"];

// A request may leave out any field of a plan, so the schema has them as optional. An answer always gives these.
type With<T, Fields> = Omit<T, keyof Fields> & Fields;
type Given<T, Field extends keyof T> = With<T, Required<Pick<T, Field>>>;

export type Step = Given<Schemas["Step"], "operator" | "kind" | "system" | "inputs" | "rows_out">;
export type Plan = With<
  Given<Schemas["Plan"], "id" | "time_ms" | "systems">,
  {
    steps: Step[];
    transfers: Given<Schemas["Transfer"], "operator" | "from" | "to" | "time_ms">[];
    extrapolations?: Required<Schemas["Extrapolation"]>[];
  }
>;
export type BreakEven = With<Schemas["BreakEven"], { plan: Plan }>;
export type Answer = With<Schemas["Answer"], { best: Plan; alternatives: Plan[]; break_evens: BreakEven[] }>;
export type Region = With<Schemas["Region"], { plan: Plan }>;
export type CompactGrid = With<Schemas["CompactGrid"], { regions: Region[] }>;
export type Watch = With<Schemas["Watch"], { plan: Plan }>;
export type WatchChange = With<Schemas["NumberedWatchChange"], { old_plan?: Plan; new_plan?: Plan }>;
