/** The map's boundaries as a table of equations. */

import { html, maths, note, table } from "../dom.js";
import { equation, pairsOf, VARIABLES } from "../equations.js";
import { say, sentences } from "../format.js";
import { boundary, conicName } from "../maths/boundary.js";
import { Rule } from "../maths/rule.js";

const MOST_PAIRS = 45;

/**
 * @param {import("../types.js").Scene} scene
 * @param {number[]} priors
 */
export function equationsTable(scene, priors) {
  const { text, features } = scene;
  const { kind, axes, panels } = /** @type {import("../types.js").Picture} */ (scene.picture);
  const [classes, { gaussians }] = [scene.classes.map(({ name }) => name), panels[0]];
  const titles =
    kind === "fisher"
      ? null
      : axes.map(({ id }) => features.find((each) => each.id === id)?.fittedTitle ?? "");
  const [whole, risky] = [features.length === axes.length, !new Rule(priors, scene).isPlain];
  /** @type {(key: string, fields?: Parameters<typeof say>[2]) => string} */
  const words = (key, fields) => say(text, `details.${key}`, fields);
  const [pairs, flat] = [pairsOf([...classes.keys()]), gaussians[0].mean.length === 2];
  const weighted = gaussians.map((each, k) => ({
    ...each,
    logWeight: each.logWeight + Math.log(priors[k]),
  }));
  const rows = pairs.slice(0, MOST_PAIRS).map(([i, j]) => {
    const cells =
      priors[i] && priors[j]
        ? [
            flat ? text[`conic.${conicName(weighted[i], weighted[j])}`] : "",
            equation(boundary(weighted[i], weighted[j])),
          ]
        : ["", words("zero_prior")];
    const between = words("pair", { first: classes[i], second: classes[j] });
    return [between, ...cells.map((cell) => html("td", { class: "bv-words" }, ...maths(cell)))];
  });
  const variables = (titles ?? [words("axis_x"), words("axis_y")]).map((title, i) =>
    words("variable", { symbol: VARIABLES[i], title }),
  );
  const about = sentences(text, [
    words(whole ? "boundaries_whole" : "boundaries_drawn", { variables }),
    pairs.length > 1 && words("boundaries_hidden"),
    risky && words("boundaries_risk"),
    pairs.length > MOST_PAIRS && words("boundaries_more", { shown: MOST_PAIRS, count: pairs.length }),
  ]);
  const head = [words("between"), flat && words("curve"), words("equation")].map(
    (title) => title && html("th", { scope: "col", class: "bv-words" }, title),
  );
  return html("div", {}, note(about), table(head, rows));
}
