// Places the operators of a graph in layers, from the sources down.

/** @typedef {{id: string, inputs: string[]}} Vertex */
/** @typedef {{x: number, layer: number}} Spot `x` is a share of the graph's width. */

/** The room that an edge takes in a layer which it only passes, a vertex taking 1. */
const PASSAGE = 0.2;

/**
 * Each vertex lies just above its highest reader, and each layer is in depth-first order, so a tree has no crossings.
 * @param {Vertex[]} vertices Without cycles.
 * @returns {{spots: Map<string, Spot>, edges: {from: string, to: string, spots: Spot[]}[], layers: number, columns: number}}
 */
export function layOut(vertices) {
  const inputs = new Map(vertices.map((vertex) => [vertex.id, vertex.inputs]));
  /** @type {Map<string, string[]>} */
  const readers = new Map(vertices.map(({ id }) => [id, []]));
  for (const vertex of vertices) for (const input of vertex.inputs) readers.get(input)?.push(vertex.id);

  /** @type {Map<string, number>} */
  const heights = new Map();
  /** @param {string} id @returns {number} */
  function heightOf(id) {
    const height = heights.get(id) ?? Math.max(-1, ...(readers.get(id) ?? []).map(heightOf)) + 1;
    heights.set(id, height);
    return height;
  }
  const layers = Math.max(0, ...vertices.map(({ id }) => heightOf(id))) + 1;

  const widths = new Array(layers).fill(0);
  /** @type {Spot[]} */
  const all = [];
  /** @param {number} height @param {number} room */
  function take(height, room) {
    const layer = layers - 1 - height;
    const spot = { x: widths[layer] + room / 2, layer };
    widths[layer] += room;
    all.push(spot);
    return spot;
  }

  /** @type {ReturnType<typeof layOut>["edges"]} */
  const edges = [];
  /** @type {Map<string, Spot>} */
  const spots = new Map();
  /** @param {string} id @returns {Spot} */
  function place(id) {
    const known = spots.get(id);
    if (known) return known;
    const spot = take(heightOf(id), 1);
    spots.set(id, spot);
    for (const input of new Set(inputs.get(id)?.filter((name) => inputs.has(name)))) {
      const passed = Array.from({ length: heightOf(input) - heightOf(id) - 1 }, (_, step) =>
        take(heightOf(input) - 1 - step, PASSAGE),
      );
      edges.push({ from: input, to: id, spots: [place(input), ...passed, spot] });
    }
    return spot;
  }
  for (const { id } of vertices) if (heightOf(id) === 0) place(id);

  const columns = Math.max(1, ...widths);
  for (const spot of all) spot.x = (spot.x + (columns - widths[spot.layer]) / 2) / columns;
  return { spots, edges, layers, columns };
}
