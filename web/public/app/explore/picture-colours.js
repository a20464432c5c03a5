import { fetchSweep } from "../api/sweep.js";
import { axesOf, sweepOf } from "./view.js";

/** @import {Scene} from "./page.js" */

/** Enough to find the regions that a legend lists. */
const RESOLUTION = 64;

/**
 * The viewer's colours for a picture that the server is to draw. The viewer may not have drawn its regions yet.
 * @param {Scene} scene
 * @param {AbortSignal} [signal]
 */
export async function pictureColours({ view, process, palette }, signal) {
  if (axesOf(process).length > 1) {
    // If this is refused, so is the picture, with the cause.
    const grid = await fetchSweep({ ...sweepOf(view), resolution: RESOLUTION, costs: false }, signal).catch(
      () => undefined,
    );
    grid?.regions.forEach((region) => palette.region(grid.level, region));
  }
  return palette.all();
}
