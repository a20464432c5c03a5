// The Catalog page: browse and search the metadata, edit its documents, and see watches fire.

import { useJson } from "../api/use-request.js";
import { linkTo } from "../location.js";
import { Table, TextField, submitting } from "../ui/controls.js";
import { counted, formatExact } from "../ui/format.js";
import { html, useEffect, useState } from "../ui/html.js";
import { Empty, Failure, Loading } from "../ui/states.js";
import { Documents } from "./documents.js";
import { Watches } from "./watches.js";

/** @import {Class, Resource, ResourceDetails} from "#api" */
/** @import {Loaded} from "../api/use-request.js" */
/** @import {PageProps} from "../location.js" */

const EVERYTHING = "search Resource r register r";
const EXAMPLE = "search System s register s where s.transactional = true";
const PAGE = 50;

/** The end of an IRI. @param {string} id */
const localName = (id) => id.split(/[#/]/).at(-1) || id;

/** @param {PageProps} props */
export function CatalogPage({ query, navigate }) {
  // Counts this page's writes, after which what it shows is read again.
  const [edits, setEdits] = useState(0);
  const rule = query.get("rule") || EVERYTHING;
  const id = query.get("id");
  const offset = Math.max(0, Math.floor(Number(query.get("offset"))) || 0);
  const [typed, setTyped] = useState(rule);
  useEffect(() => setTyped(rule), [rule]);
  /** @param {string} resource */
  const link = (resource) =>
    html`<a href=${linkTo("catalog", { rule, id: resource })} title=${resource}>${localName(resource)}</a>`;

  return html`<div class="page wide-first">
    <div class="stack">
      <section class="card stack" aria-label="Resources">
        <h2>Resources</h2>
        <${Classes} key=${edits} rule=${rule} />
        <form class="row bottom rule" onSubmit=${submitting(() => navigate("catalog", { rule: typed }))}>
          <${TextField} label="Rule" value=${typed} onInput=${setTyped} /><button class="primary">Search</button>
        </form>
        <p class="small muted">For example: <a href=${linkTo("catalog", { rule: EXAMPLE })}><code>${EXAMPLE}</code></a></p>
        ${id ? html`<${Details} key="${edits} ${id}" id=${id} rule=${rule} link=${link} />` : html`<${Results} key="${edits} ${offset} ${rule}" rule=${rule} offset=${offset} link=${link} />`}
      </section>
      <${Documents} name=${query.get("document")} onEdited=${() => setEdits(edits + 1)}
        onOpen=${(/** @type {string | undefined} */ name) => navigate("catalog", { rule, ...(name !== undefined && { document: name }) })} />
    </div>
    <${Watches} />
  </div>`;
}

/** @param {{rule: string}} props */
function Classes({ rule }) {
  /** @type {Class[]} */
  const classes = useJson("/catalog/classes").value?.classes ?? [];
  const isPlain = (/** @type {Class} */ { name }) =>
    /^[A-Za-z]\w*$/.test(name) && classes.filter((other) => other.name === name).length === 1;
  const rules = classes.map((entry) => [
    `${entry.name} ${formatExact(entry.resources)}`,
    `search ${isPlain(entry) ? entry.name : `<${entry.id}>`} r register r`,
  ]);
  return html`<nav class="chips" aria-label="Classes">
    ${[["All", EVERYTHING], ...rules].map(
      ([label, own]) =>
        html`<a class="chip" href=${linkTo("catalog", { rule: own })} aria-current=${own === rule}><span class="name">${label}</span></a>`,
    )}
  </nav>`;
}

/** @typedef {(id: string) => unknown} Link */

/** @param {Resource["properties"][string]} values @param {Link} link */
const valuesOf = (values, link) =>
  values.map((value, index) => html`${index > 0 && ", "}${typeof value === "object" ? link(value.id) : String(value)}`);

/** @param {{rule: string, offset: number, link: Link}} props */
function Results({ rule, offset, link }) {
  /** @type {Loaded<{resources: Resource[], total: number}>} */
  const { value, error, reload } = useJson("/catalog/search", { rule, limit: PAGE, offset });
  if (error) return html`<${Failure} error=${error} retry=${reload} />`;
  if (!value) return html`<${Loading} />`;
  if (value.total === 0)
    return html`<${Empty} title="No resource matches">Loosen the rule, or add a document below.<//>`;
  const rows = value.resources.map(({ id, classes, properties }) => [
    link(id),
    classes.map(localName).join(", "),
    html`<div class="facts">
      ${Object.entries(properties).map(([name, values]) => html`<span><span class="muted">${name}</span> ${valuesOf(values.slice(0, 8), link)}${values.length > 8 && ", …"}</span>`)}
    </div>`,
  ]);
  /** @param {number} start @param {string} label */
  const turn = (start, label) => html`<a href=${linkTo("catalog", { rule, offset: String(start) })}>${label}</a>`;
  return html`<${Table} label="Search results" columns=${["Resource", "Class", "Properties"]} rows=${rows} />
    <p class="row small">
      <span class="muted" role="status">${value.total > PAGE && `${offset + 1} to ${offset + rows.length} of `}${counted(value.total, "resource")}</span>
      ${offset > 0 && turn(Math.max(0, offset - PAGE), "Previous")}${offset + PAGE < value.total && turn(offset + PAGE, "Next")}
    </p>`;
}

/** @param {{id: string, rule: string, link: Link}} props */
function Details({ id, rule, link }) {
  /** @type {Loaded<ResourceDetails>} */
  const { value, error, reload } = useJson(`/catalog/resource?${new URLSearchParams({ id })}`);
  const rows = value && [
    ["Class", value.resource.classes.map(localName).join(", ")],
    ...Object.entries(value.resource.properties).map(([name, values]) => [name, valuesOf(values, link)]),
    ["Described by", value.sources.join(", ")],
    [
      "Referenced by",
      value.referenced_by.length
        ? valuesOf(
            value.referenced_by.map((other) => ({ id: other })),
            link,
          )
        : "nothing",
    ],
  ];
  return html`<div class="spread"><h3>${id}</h3><a href=${linkTo("catalog", { rule })}>Back to the results</a></div>
    ${error && html`<${Failure} error=${error} retry=${reload} />`}
    ${rows ? html`<${Table} label="Properties" columns=${["Property", "Value"]} rows=${rows} />` : !error && html`<${Loading} />`}`;
}
