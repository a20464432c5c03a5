// The diagrams that the server draws, with the choices that they need.

import { Picture } from "../diagrams/picture.js";
import { clamp } from "../diagrams/scale.js";
import { Select } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { Empty } from "../ui/states.js";
import { KINDS } from "./kinds.js";
import { pictureColours } from "./picture-colours.js";
import { diagramOf } from "./view.js";

/** @import {Size} from "../ui/use-size.js" */
/** @import {Scene} from "./page.js" */

/** @param {{scene: Scene, size: Size}} props */
export function Drawn({ scene, size }) {
  const { view, update, process, models, theme } = scene;
  const [width, height] = [size.width, size.height + 60].map((pixels) => clamp(pixels, 320, 2400));
  const lacksSecond = view.kind === "compare" && !view.otherModel && Object.keys(view.scale).length === 0;
  const lacksPrices = view.kind === "pareto" && scene.answer.value && scene.answer.value.best.money == null;
  return html`${
    view.kind === "cardinality" &&
    html`<${Select} inline label="Operator" value=${view.operator ?? ""} options=${[["", "the last with rows"], ...process.operators.map(({ id }) => id)]}
      onChange=${(/** @type {string} */ operator) => update({ operator: operator || undefined })} />`
  }
    ${
      view.kind === "compare" &&
      html`<${Select} inline label="Compare with" value=${view.otherModel ?? ""}
        options=${[["", "unscaled costs"], ...models.filter((name) => name !== view.model)]}
        onChange=${(/** @type {string} */ otherModel) => update({ otherModel: otherModel || undefined })} />`
    }
    <div class="figure drawn">
      ${lacksSecond && html`<${Empty} title="Nothing to compare yet">Choose another model above, or change a system under “Scale costs”.<//>`}
      ${lacksPrices && html`<${Empty} title="This model has no prices">Give its systems a price_per_hour to weigh time against money.<//>`}
      ${
        !lacksSecond &&
        !lacksPrices &&
        html`<${Picture} request=${{ ...diagramOf(view), theme, width, height }} colours=${(/** @type {AbortSignal} */ signal) => pictureColours(scene, signal)}
          label="${KINDS[view.kind].title}. ${KINDS[view.kind].help}" />`
      }
    </div>`;
}
