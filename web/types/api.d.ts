// Short names for the API's types. `npm run check` generates openapi.d.ts from the OpenAPI file.

import type { components } from "./openapi.js";

type Schemas = components["schemas"];

export type Answer = Schemas["Answer"];
export type Axis = Schemas["Axis"];
export type BreakEven = Schemas["BreakEven"];
export type Class = Schemas["Class"];
export type CompactGrid = Schemas["CompactGrid"];
export type Expense = Schemas["Expense"];
export type Import = Schemas["Import"];
export type Level = Schemas["Level"];
export type ModelFile = Schemas["ModelFile"];
export type Normalization = Schemas["Normalization"];
export type Objective = Schemas["Objective"];
export type Parameter = Schemas["Parameter"];
export type Plan = Schemas["Plan"];
export type ProcessFile = Schemas["ProcessFile"];
export type Region = Schemas["Region"];
export type Resource = Schemas["Resource"];
export type ResourceDetails = Schemas["ResourceDetails"];
export type Sample = Schemas["Sample"];
export type Step = Schemas["Step"];
export type Watch = Schemas["Watch"];
export type Fit = Schemas["FitResponse"];
export type WatchChange = Schemas["NumberedWatchChange"];
