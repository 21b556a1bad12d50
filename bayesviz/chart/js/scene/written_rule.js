/** The sandbox's rule written out, as a problem sheet asks for it. */

import { weightedSum } from "../equations.js";
import { say, sentences, short } from "../format.js";
import { lossWeights } from "../maths/boundary.js";
import { thresholds } from "../maths/outcomes.js";
import { REJECTED } from "../maths/rule.js";
import {
  discriminantLines,
  edgesAt,
  edgesIn,
  functionName,
  thresholdText,
  writtenEdge,
} from "./boundaries.js";

export class WrittenRule {
  /**
   * @param {import("../types.js").Scene} scene
   * @param {import("../types.js").Gaussian[]} gaussians
   * @param {import("../maths/rule.js").Rule} rule
   * @param {import("../types.js").Frame} frame What is drawn of the plane. On a line, every threshold is given.
   */
  constructor(scene, gaussians, rule, frame) {
    this.scene = scene;
    this.gaussians = gaussians;
    this.rule = rule;
    this.axis = gaussians[0].mean.length === 1 ? scene.picture?.axes[0] : undefined;
    this.thresholds = this.axis ? thresholds(gaussians, rule) : [];
    /** Null where no weighting of the priors gives the decision. */
    this.weights = rule.costs && rule.rejects ? null : lossWeights(rule);
    const edges = this.axis ? edgesAt(rule, gaussians, this.thresholds) : edgesIn(gaussians, rule, frame);
    this.edges = edges.map((edge) => ({ ...edge, ...writtenEdge(scene, this, rule, edge) }));
  }

  get discriminants() {
    const [{ scene, weights }, { costs, priors }] = [this, this.rule];
    const weighted = priors.map((prior, k) => prior * (weights?.[k] ?? 1));
    const functions = discriminantLines(scene, this.gaussians, weighted);
    const lines = functions.map(({ line }) => line);
    if (costs && !weights) {
      const risk = (/** @type {number} */ j) =>
        weightedSum(functions.map(({ k }) => [costs[k][j], `exp(${functionName(scene, k)})`]));
      lines.push(...scene.classes.map(({ name }, j) => `r_${name}(x) = ${risk(j)}`));
    }
    const kind = costs ? (weights ? "losses" : "risks") : "priors";
    return { about: scene.text[`sandbox.discriminants_${kind}`], lines };
  }

  /** @param {import("./boundaries.js").Edge} edge What holds on it. */
  condition({ first, second, likeliest }) {
    const [names, { reject, rejectCost }] = [this.scene.classes.map(({ name }) => name), this.rule];
    if (second !== REJECTED) {
      const symbol = this.weights ? "g" : "r";
      return `${symbol}_${names[first]} = ${symbol}_${names[second]}`;
    }
    return rejectCost === null
      ? `P(${names[likeliest]} | x) = ${short(reject)}`
      : `R(${names[first]} | x) = ${short(rejectCost)}`;
  }

  get boundaries() {
    const [{ text }, { edges, rule }] = [this.scene, this];
    const rejection = rule.rejectCost === null ? "reject" : "reject_cost";
    const about = sentences(text, [
      edges.some(({ second }) => second !== REJECTED) &&
        text[this.weights ? "sandbox.boundaries" : "sandbox.boundaries_risks"],
      edges.some(({ second }) => second === REJECTED) && text[`sandbox.boundaries_${rejection}`],
      edges.length > 1 && this.gaussians.length > 2 && text["details.boundaries_hidden"],
      !edges.length && text["details.no_boundary"],
    ]);
    return { about, lines: edges.map((edge) => `${this.condition(edge)}: ${edge.equation}`) };
  }

  /** What the boundary is, in a line or two beside the picture. */
  get summary() {
    const { scene, axis, edges, thresholds } = this;
    const { text } = scene;
    if (!edges.length) return [text["details.no_boundary"]];
    if (axis) return this.lineSummary(thresholds.map(({ at }) => thresholdText(scene, axis, at)));
    if (this.gaussians.length > 2) return [];
    const [{ curve, equation, second }, other] = edges;
    if (other) return [text["sandbox.undecided_between"], equation, other.equation];
    return [
      say(text, second === REJECTED ? "sandbox.undecided_edge" : "sandbox.boundary", { curve }),
      equation,
    ];
  }

  /** @param {string[]} places The thresholds, as they are written. */
  lineSummary(places) {
    const [{ text }, { thresholds }] = [this.scene, this];
    const between = places.filter(
      (_, i) => thresholds[i].before !== REJECTED && thresholds[i].after !== REJECTED,
    );
    const [ends, decisions] = [
      ["−∞", ...places, "∞"],
      [thresholds[0].before, ...thresholds.map(({ after }) => after)],
    ];
    const undecided = decisions.flatMap((decision, i) =>
      decision === REJECTED ? [say(text, "sandbox.undecided_from", { low: ends[i], high: ends[i + 1] })] : [],
    );
    const count = between.length;
    return [...(count ? [say(text, "sandbox.thresholds", { count, places: between })] : []), ...undecided];
  }
}
