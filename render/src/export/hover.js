// Shows what lies under the pointer: a plot's cell, or else the title of a shape.

/** @typedef {{title: string, from: number, to: number, scale: "linear" | "log"}} Axis */
/** @typedef {{name: string, quantity: "plain" | "time" | "percent", rows: (number | null)[][]}} Field */
/**
 * @typedef {object} Reading
 * @property {{left: number, top: number, width: number, height: number}} area
 * @property {Axis} x
 * @property {Axis} y
 * @property {number} columns
 * @property {number[][]} runs For each row of cells, pairs of a region and how many cells it has.
 * @property {string[]} labels
 * @property {Field | null} field
 */

const picture = document.querySelector("svg");
const tip = document.getElementById("tip");
/** @type {Reading[]} */
const readings = JSON.parse(document.getElementById("readings").textContent);
const plain = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
/** Each unit's milliseconds, its name, and the time from which it is used. */
const TIME_UNITS = [
  [3600e3, "h", 7200e3],
  [60e3, "min", 120e3],
  [1e3, "s", 1e3],
];

// The browser would show these too, late and beside the tip.
for (const title of picture.querySelectorAll("title")) {
  if (title.parentElement === picture) picture.ariaLabel = title.textContent;
  else title.parentElement.dataset.tip = title.textContent;
  title.remove();
}

/** @type {(value: number, quantity: Field["quantity"]) => string} */
function show(value, quantity) {
  if (quantity === "percent") return `${plain.format(100 * value)}%`;
  if (quantity === "plain") return plain.format(value);
  const [size, unit] = TIME_UNITS.find(([, , from]) => value >= from) ?? [1, "ms"];
  return `${plain.format(value / size)} ${unit}`;
}

/** @type {(axis: Axis, share: number) => string} */
function place({ title, from, to, scale }, share) {
  const at = (part) => (scale === "log" ? from ** (1 - part) * to ** part : from + (to - from) * part);
  // Enough to tell apart places a hundredth of the axis from each other, however narrow it is.
  const digits = Math.ceil(Math.log10(Math.abs(at(share) / (at(share + 0.01) - at(share))))) + 1;
  const maximumSignificantDigits = Math.min(Math.max(digits || 3, 3), 15);
  return `${title} = ${at(share).toLocaleString("en", { maximumSignificantDigits })}`;
}

/** @type {(field: Field, x: number, y: number) => number | null} */
function between({ rows }, x, y) {
  const last = rows.length - 1;
  const [i, j] = [x, y].map((share) => Math.min(Math.floor(share * last), last - 1));
  const [along, up] = [x * last - i, y * last - j];
  const [a, b, c, d] = [rows[j][i], rows[j][i + 1], rows[j + 1][i], rows[j + 1][i + 1]];
  if ([a, b, c, d].includes(null)) return rows[Math.round(y * last)][Math.round(x * last)];
  return (a + (b - a) * along) * (1 - up) + (c + (d - c) * along) * up;
}

/** @type {(reading: Reading, point: DOMPoint) => string | undefined} */
function describe({ area, x: xAxis, y: yAxis, columns, runs, labels, field }, point) {
  const [across, up] = [(point.x - area.left) / area.width, 1 - (point.y - area.top) / area.height];
  if (Math.min(across, up) < 0 || Math.max(across, up) > 1) return undefined;
  const [i, j] = [Math.round(across * (columns - 1)), Math.round(up * (runs.length - 1))];
  const [x, y] = [i / (columns - 1), j / (runs.length - 1)];
  let run = 0;
  for (let end = runs[j][1]; end <= i; end += runs[j][run + 1]) run += 2;
  const label = labels[runs[j][run]];
  const value = field && label !== undefined ? between(field, x, y) : null;
  const lines = [label ?? "No plan can run", place(xAxis, x), place(yAxis, y)];
  if (value !== null) lines.push(`${field.name} ≈ ${show(value, field.quantity)}`);
  return lines.join("\n");
}

/** @param {PointerEvent} event */
function follow({ clientX, clientY, target }) {
  const point = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
  const cell = readings.map((reading) => describe(reading, point)).find(Boolean);
  const [mark, shape] = ["g[data-tip]", "[data-tip]"].map((selector) => target.closest(selector)?.dataset.tip);
  tip.textContent = mark ?? cell ?? shape ?? "";
  tip.hidden = !tip.textContent;
  const beside = (at, size, room) => `${Math.max(0, at + 14 + size < room ? at + 14 : at - 14 - size)}px`;
  tip.style.left = beside(clientX, tip.offsetWidth, document.documentElement.clientWidth);
  tip.style.top = beside(clientY, tip.offsetHeight, innerHeight);
}

document.addEventListener("pointermove", follow);
document.addEventListener("pointerdown", follow);
document.addEventListener("scroll", () => (tip.hidden = true));
