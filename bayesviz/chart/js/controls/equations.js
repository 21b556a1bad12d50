/** The map's boundaries as a table of equations. */

import { html, maths, refill } from "../dom.js";
import { equation, pairsOf, VARIABLES } from "../equations.js";
import { say, sentences } from "../format.js";
import { boundary, conicName } from "../maths/boundary.js";

/**
 * What chart/picture.py sends.
 * @typedef {object} Boundaries
 * @property {import("../types.js").Texts} text
 * @property {string[]} classes
 * @property {import("../types.js").Gaussian[]} gaussians
 * @property {string[] | null} titles Of the axes; null on Fisher's plane.
 * @property {boolean} whole
 * @property {number[]} priors
 * @property {boolean} risky
 */

const MOST_PAIRS = 45;

export class Equations {
  element = html("div", { class: "bv" });

  /** @param {Boundaries} boundaries */
  update({ text, classes, gaussians, titles, whole, priors, risky }) {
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
      const between = html("th", { scope: "row" }, words("pair", { first: classes[i], second: classes[j] }));
      return html(
        "tr",
        {},
        between,
        ...cells.map((cell) => html("td", { class: "bv-words" }, ...maths(cell))),
      );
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
    const head = [words("between"), flat && words("curve"), words("equation")].map((title) =>
      title ? html("th", { scope: "col", class: "bv-words" }, title) : html("td"),
    );
    const table = html(
      "table",
      { class: "bv-table" },
      html("thead", {}, html("tr", {}, ...head)),
      html("tbody", {}, ...rows),
    );
    refill(
      this.element,
      html("p", { class: "bv-note" }, about),
      html("div", { class: "bv-scroll", tabindex: 0 }, table),
    );
  }
}
