// Colours for systems and regions, which stay the same while the view changes.

/** @import {Level, Plan, ProcessFile} from "#api" */

/** The colours of the server's pictures, starting with Okabe and Ito's, which colour-blind readers can tell apart. */
const HUES = "56b4e9 e69f00 009e73 cc79a7 0072b2 f0e442 d55e00 771144 00eebb 223399 665500 aa3377 bbccff 99bb88".split(
  " ",
);
/** The colours after the systems' own that sets of systems choose among by name. */
const SPARE_COLOURS = 8;
const GOLDEN_RATIO = 0.618034;

/** @param {string} colour @returns {number[]} Red, green and blue, from 0 to 255. */
export const channelsOf = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** @param {number[]} channels */
const colourOf = (channels) => `#${channels.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;

/** @param {string} from @param {string} to @param {number} share How far towards `to`. */
export function mix(from, to, share) {
  const target = channelsOf(to);
  return colourOf(channelsOf(from).map((value, index) => value + (target[index] - value) * share));
}

/** @param {number} index */
function nthColour(index) {
  if (index < HUES.length) return `#${HUES[index]}`;
  const middle = [130, 185, 155][index % 3];
  return colourOf([0, 1, 2].map((part) => middle + 62 * Math.cos(2 * Math.PI * (index * GOLDEN_RATIO - part / 3))));
}

/** Ever other tints and shades of a colour, the first being itself. @param {string} base @param {number} index */
function nthShade(base, index) {
  if (index === 0) return base;
  const amount = 0.12 + 0.4 * (1 - ((Math.ceil(index / 2) * (1 - GOLDEN_RATIO)) % 1));
  const tinted = index > 4 ? mix(base, nthColour(HUES.length + index), 0.25) : base;
  return index % 2 ? mix(tinted, "#ffffff", amount) : mix(tinted, "#101828", amount * 0.7);
}

/**
 * A set of systems has the colour of the one system that it adds to those which the process is tied to, or else a
 * colour of its own. A plan has a shade of its systems' colour, and a set of types that of its main plan's systems.
 */
export class Palette {
  /** @type {Map<string, string>} */
  #given = new Map();
  /** How many plans have a shade of each colour. @type {Map<string, number>} */
  #shades = new Map();
  /** @type {Set<number>} */
  #taken = new Set();
  #systems;
  #tied;
  #next;

  /** @param {string[]} systems @param {ProcessFile} process */
  constructor(systems, process) {
    this.#tied = new Set(process.operators.flatMap(({ systems: only }) => (only?.length === 1 ? only : [])));
    this.#systems = systems;
    this.#next = systems.length + SPARE_COLOURS;
  }

  /** @param {string} name */
  system(name) {
    return this.#systems.includes(name) ? nthColour(this.#systems.indexOf(name)) : this.#set([name]);
  }

  /** @param {Level} level @param {{key: string, plan: Plan}} region */
  region(level, { key, plan }) {
    const base = () => this.#set(plan.systems);
    if (level === "system") return base();
    return this.#remember([level, key], () => {
      if (level === "type") return base();
      const index = this.#shades.get(base()) ?? 0;
      this.#shades.set(base(), index + 1);
      return nthShade(base(), index);
    });
  }

  /** Every colour so far, by system or region key, for the pictures that the server draws. */
  all() {
    for (const name of this.#systems) this.#set([...new Set([...this.#tied, name])].sort());
    const regions = [...this.#given].map(([key, colour]) => [JSON.parse(key)[1], colour]);
    return Object.fromEntries([...this.#systems.map((name) => [name, this.system(name)]), ...regions]);
  }

  /** @param {string[]} systems */
  #set(systems) {
    return this.#remember(["system", systems.join(" + ")], () => {
      const added = systems.length > 1 ? systems.filter((name) => !this.#tied.has(name)) : systems;
      const index = added.length > 1 ? -1 : this.#systems.indexOf(added[0] ?? systems[0]);
      const free =
        [index, ...this.#spareFor(systems)].find((slot) => slot >= 0 && !this.#taken.has(slot)) ?? this.#next++;
      this.#taken.add(free);
      return nthColour(free);
    });
  }

  /** In an order that depends on the names alone, so that a link mostly shows the same colours. @param {string[]} systems */
  #spareFor(systems) {
    const hash = [...String(systems)].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1009, 0);
    return Array.from({ length: SPARE_COLOURS }, (_, step) => this.#systems.length + ((hash + step) % SPARE_COLOURS));
  }

  /** @param {[Level, string]} key @param {() => string} choose @returns {string} */
  #remember(key, choose) {
    const text = JSON.stringify(key);
    const colour = this.#given.get(text) ?? choose();
    this.#given.set(text, colour);
    return colour;
  }
}
