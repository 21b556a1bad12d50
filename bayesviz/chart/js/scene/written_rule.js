/** The sandbox's rule written out, as a problem sheet asks for it. */

import { equation, pairsOf, polynomial, weightedSum } from "../equations.js";
import { say, sentences, short, significant } from "../format.js";
import { boundary, conicName, discriminant, lossWeights } from "../maths/boundary.js";

const THRESHOLD_DIGITS = 7;

export class WrittenRule {
  /**
   * @param {Pick<import("../types.js").Scene, "text" | "classes">} scene
   * @param {import("../types.js").Gaussian[]} gaussians
   * @param {import("../maths/rule.js").Rule} rule
   */
  constructor({ text, classes }, gaussians, rule) {
    this.text = text;
    this.rule = rule;
    this.names = classes.map(({ name }) => name);
    this.possible = [...classes.keys()].filter((k) => rule.priors[k] > 0);
    const weights = lossWeights(rule);
    /** False where no weighting of the priors gives the cheapest decision. */
    this.weighs = Boolean(weights);
    this.gaussians = gaussians.map((each, k) => ({
      ...each,
      logWeight: rule.logPriors[k] + Math.log(weights?.[k] ?? 1),
    }));
  }

  get discriminants() {
    const { names, possible, weighs } = this;
    const { costs } = this.rule;
    const lines = possible.map((k) => `g_${names[k]}(x) = ${polynomial(discriminant(this.gaussians[k]))}`);
    if (costs && !weighs) {
      const risk = (/** @type {number} */ j) =>
        weightedSum(possible.map((k) => [costs[k][j], `exp(g_${names[k]}(x))`]));
      lines.push(...names.map((name, j) => `r_${name}(x) = ${risk(j)}`));
    }
    return {
      about: this.text[`sandbox.discriminants_${costs ? (weighs ? "losses" : "risks") : "priors"}`],
      lines,
    };
  }

  /** For two classes and a cost of not deciding: where each decision's expected cost equals that cost. */
  get edgesOfRejection() {
    const { names, gaussians } = this;
    const { rejectCost: c, outcomeCosts } = this.rule;
    if (c === null || names.length !== 2 || this.possible.length < 2 || !this.weighs) return null;
    const [[rightA, wrongA], [wrongB, rightB]] = outcomeCosts;
    // The posterior odds of the first class at each edge, and where the two decisions cost the same.
    const [odds, even] = [
      [(wrongB - c) / (c - rightA), (c - rightB) / (wrongA - c)],
      (wrongB - rightB) / (wrongA - rightA),
    ];
    const costWhereEven = (rightA * even + wrongB) / (even + 1);
    if (costWhereEven <= c) return null; // no case is left undecided
    return odds.flatMap((ratio, j) => {
      if (!(ratio > 0 && Number.isFinite(ratio))) return [];
      const [first, second] = gaussians;
      const shifted = { ...second, logWeight: second.logWeight + Math.log(ratio / even) };
      return [`R(${names[j]} | x) = ${short(c)}: ${equation(boundary(first, shifted))}`];
    });
  }

  get boundaries() {
    const { text, names, gaussians, weighs, edgesOfRejection } = this;
    if (edgesOfRejection) return { about: text["sandbox.boundaries_reject_cost"], lines: edgesOfRejection };
    const lines = pairsOf(weighs ? this.possible : []).flatMap(([i, j]) => {
      const g = boundary(gaussians[i], gaussians[j]);
      return [...g.quadratic.flat(), ...g.linear].some(Boolean)
        ? [`g_${names[i]} = g_${names[j]}: ${equation(g)}`]
        : [];
    });
    const about = sentences(text, [
      text[weighs ? "sandbox.boundaries" : "sandbox.boundaries_risks"],
      lines.length > 1 && text["details.boundaries_hidden"],
      this.rule.reject > 0 && text["sandbox.boundaries_reject"],
      this.rule.rejectCost !== null && say(text, "caption.reject_cost", { cost: this.rule.rejectCost }),
    ]);
    return { about, lines };
  }

  /**
   * What the boundary is, in a line or two beside the picture.
   * @param {number[] | null} thresholds In one dimension.
   */
  summary(thresholds) {
    const { text, gaussians } = this;
    const nowhere = [text["sandbox.no_boundary"]];
    if (thresholds) {
      const spread = Math.sqrt(Math.min(...gaussians.map(({ covariance }) => covariance[0][0])));
      const places = thresholds.map((x) =>
        significant(Math.abs(x) < 1e-7 * spread ? 0 : x, THRESHOLD_DIGITS),
      );
      return places.length ? [say(text, "sandbox.thresholds", { count: places.length, places })] : nowhere;
    }
    if (gaussians.length > 2 || this.possible.length < 2 || !this.weighs) return [];
    const [first, second] = gaussians;
    const curve = conicName(first, second);
    if (curve === "nowhere") return nowhere;
    return [
      say(text, "sandbox.boundary", { curve: text[`conic.${curve}`] }),
      equation(boundary(first, second)),
    ];
  }
}
