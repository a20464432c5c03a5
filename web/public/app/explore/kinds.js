/**
 * Every kind of diagram: its name, how many parameters it needs, and how to read it.
 * @type {Record<string, {title: string, axes: number, help: string}>}
 */
export const KINDS = {
  plan: {
    title: "Plan diagram",
    axes: 2,
    help: "Click to pin a point, and again to compare two. Scroll to zoom, then drag to pan.",
  },
  cost: { title: "Cost surface", axes: 2, help: "Drag to rotate, scroll to zoom, click to pin a point." },
  curves: {
    title: "Cost curves",
    axes: 1,
    help: "Each choice's cost along the horizontal axis, with the break-evens.",
  },
  contours: { title: "Contours", axes: 2, help: "Lines of equal cost over the regions." },
  margin: { title: "Margin", axes: 2, help: "How much more the runner-up costs than the winner." },
  "toss-ups": { title: "Toss-ups", axes: 2, help: "Dots mark where the runner-up may well be the better choice." },
  regret: { title: "Regret", axes: 2, help: "How much is lost elsewhere by keeping the plan that wins at the point." },
  cardinality: { title: "Cardinality", axes: 2, help: "How many rows an operator puts out." },
  compare: { title: "Compare models", axes: 2, help: "The regions and costs under two models." },
  graph: { title: "Plan graph", axes: 0, help: "The plan that wins at the point." },
  difference: {
    title: "Plan difference",
    axes: 0,
    help: "The plan at A beside that at B, or else beside the runner-up.",
  },
  pareto: { title: "Time against money", axes: 0, help: "The plans that no other beats in both time and money." },
};
