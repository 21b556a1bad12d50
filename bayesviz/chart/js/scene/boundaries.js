/** The boundaries that a picture draws, each with its equation. They are found as they are drawn: by tracing. */

import { circleOf, digitsOf, equation, polynomial, VARIABLES, weightedSum } from "../equations.js";
import { inOwnUnits, say, significant } from "../format.js";
import { boundary, conicName, discriminant } from "../maths/boundary.js";
import { dataAt, Field } from "../maths/field.js";
import { conditional, evaluate } from "../maths/gaussian.js";
import { LineTracer, Tracer } from "../maths/regions.js";
import { largest, REJECTED } from "../maths/rule.js";

/** @typedef {import("../types.js").Gaussian} Gaussian */
/** @typedef {import("../types.js").Frame} Frame */
/** @typedef {import("../maths/rule.js").Rule} Rule */
/** @typedef {import("../maths/outcomes.js").Threshold} Threshold */
/**
 * @typedef {object} Edge Between two decisions. On it, Σ weight × prior × density over the classes is 0.
 * @property {number} first A class.
 * @property {number} second A later class, or REJECTED.
 * @property {number} likeliest The class whose posterior a threshold of rejection is about.
 * @property {number[]} places Where it lies, if there is one axis.
 */

/** A space is searched in this many planes, each so many pixels wide. */
const [LEVELS, LEVEL_PIXELS] = [34, 170];

/**
 * Each edge once, in the order of the classes.
 * @param {Rule} rule
 * @param {{before: number, after: number, at?: number, logs?: number[]}[]} changes With the log-likelihoods there.
 * @returns {Edge[]}
 */
function edgesOf(rule, changes) {
  /** @type {Map<number, Edge>} */
  const edges = new Map();
  for (const { before, after, at, logs } of changes) {
    const [low, high] = [Math.min(before, after), Math.max(before, after)];
    const [first, second] = low === REJECTED ? [high, low] : [low, high];
    const posterior = second === REJECTED && rule.reject && rule.costs && logs && rule.posterior(logs);
    const likeliest = posterior ? posterior.indexOf(largest(posterior)) : first;
    const key = 1e4 * first + 100 * (second === REJECTED ? 99 : second) + likeliest;
    const places = [...(edges.get(key)?.places ?? []), ...(at === undefined ? [] : [at])];
    edges.set(key, { first, second, likeliest, places });
  }
  return [...edges].sort(([a], [b]) => a - b).map(([, edge]) => edge);
}

/** @type {(gaussians: Gaussian[], rule: Rule, frame: Frame) => Parameters<typeof edgesOf>[1]} */
function changesIn(gaussians, rule, frame) {
  const field = new Field(gaussians, frame);
  if (gaussians[0].mean.length === 1) {
    const intervals = new LineTracer(field).trace(rule);
    return intervals.slice(1).map(({ from, decision }, i) => ({
      before: intervals[i].decision,
      after: decision,
      at: dataAt(frame, from, 0)[0],
      logs: [...field.at(from, 0)],
    }));
  }
  const steps = new Tracer(field).trace(rule).flat();
  return steps
    .filter(({ decision, neighbour }) => neighbour > decision)
    .map(({ decision, neighbour, to }) => ({
      before: decision,
      after: neighbour,
      logs: [...field.at(to.x, to.y)],
    }));
}

/** @type {(gaussians: Gaussian[], rule: Rule, frame: Frame) => Edge[]} On one axis or two. */
export const edgesIn = (gaussians, rule, frame) => edgesOf(rule, changesIn(gaussians, rule, frame));

/**
 * @param {Gaussian[]} gaussians On two axes or three.
 * @param {Rule} rule
 * @param {number[][]} ranges Of the 3-D figure.
 */
export function edgesInSpace(gaussians, rule, [xRange, yRange, [low, high]]) {
  const frame = { left: 0, top: 0, width: LEVEL_PIXELS, height: LEVEL_PIXELS, xRange, yRange };
  if (gaussians[0].mean.length === 2) return edgesIn(gaussians, rule, frame);
  const even = Array.from({ length: LEVELS }, (_, i) => low + ((high - low) * i) / (LEVELS - 1));
  const planes = [...even, ...gaussians.map(({ mean }) => mean[2])].map((z) =>
    gaussians.map((each) => conditional(each, [0, 1], [2], [z])),
  );
  const changes = planes.flatMap((plane) => changesIn(plane, rule, frame));
  return edgesOf(rule, changes);
}

/** @type {(rule: Rule, edge: Edge) => number[]} */
function weightsOf({ priors, outcomeCosts, reject }, { first, second, likeliest }) {
  const weights = outcomeCosts.map((costs, k) =>
    second === REJECTED && reject
      ? Number(k === likeliest) - reject
      : Number(costs.at(second)) - costs[first],
  );
  return weights.map((weight, k) => (priors[k] > 0 ? weight : 0));
}

/** @type {(gaussian: Gaussian, factor: number) => Gaussian} */
const times = (gaussian, factor) => ({ ...gaussian, logWeight: gaussian.logWeight + Math.log(factor) });

/**
 * A threshold as it is written everywhere on a screen. In the sandbox it is a problem's answer, so it has more digits.
 * @param {import("../types.js").Scene} scene
 * @param {import("../types.js").Axis} axis
 * @param {number} place
 */
export function thresholdText({ sandbox }, axis, place) {
  if (!sandbox) return significant(inOwnUnits(axis, place), 11);
  const share = Math.abs(place / (axis.range[1] - axis.range[0]));
  return share < 1e-8 ? "0" : significant(place, 5 + Math.max(0, Math.ceil(Math.log10(share))));
}

/**
 * An edge's kind of curve and its equation. Where more than two classes take part it is no conic, and is written
 * with the discriminant functions.
 * @param {import("../types.js").Scene} scene
 * @param {{gaussians: Gaussian[], axis?: import("../types.js").Axis}} panel With its axis, if it has only one.
 * @param {Rule} rule
 * @param {Edge} edge
 * @returns {{curve: string, equation: string, needsFunctions?: boolean}}
 */
export function writtenEdge(scene, { gaussians, axis }, rule, edge) {
  const [{ text }, weights] = [scene, weightsOf(rule, edge)];
  if (axis) {
    const places = edge.places.map((place) => `${VARIABLES[0]} = ${thresholdText(scene, axis, place)}`);
    return { curve: "", equation: places.join(", ") };
  }
  const sides = [1, -1].map((sign) => [...weights.keys()].filter((k) => sign * weights[k] > 0));
  if (sides.some(({ length }) => length !== 1)) {
    const sums = sides.map((side) =>
      weightedSum(side.map((k) => [Math.abs(weights[k]), `exp(${functionName(scene, k)})`])),
    );
    return { curve: text["conic.general"], equation: sums.join(" = "), needsFunctions: true };
  }
  const [first, second] = sides.map(([k]) => times(gaussians[k], rule.priors[k] * Math.abs(weights[k])));
  const g = boundary(first, second);
  const circle = circleOf(g);
  const kind =
    g.linear.length === 2 ? conicName(first, second) : g.quadratic.flat().some(Boolean) ? "quadric" : "plane";
  return {
    curve: circle ? say(text, "conic.circle_at", circle) : text[`conic.${kind}`],
    equation: equation(g),
  };
}

/** @type {(scene: import("../types.js").Scene, k: number) => string} A table's classes have long names, so they are numbered. */
export const functionName = ({ sandbox, classes }, k) => `g_${sandbox ? classes[k].name : k + 1}(x)`;

/**
 * The discriminant function of each class that can occur. They are subtracted, so all have one more digit than any needs.
 * @param {import("../types.js").Scene} scene
 * @param {Gaussian[]} gaussians
 * @param {number[]} weights The priors, which may be multiplied by the costs of errors.
 */
export function discriminantLines(scene, gaussians, weights) {
  const possible = [...weights.keys()].filter((k) => weights[k] > 0);
  const functions = possible.map((k) => discriminant(times(gaussians[k], weights[k])));
  const digits = Math.max(...functions.map(digitsOf)) + 1;
  return possible.map((k, i) => ({
    k,
    line: `${functionName(scene, k)} = ${polynomial(functions[i], digits)}`,
  }));
}

/** @type {(rule: Rule, gaussians: Gaussian[], thresholds: Threshold[]) => Edge[]} */
export const edgesAt = (rule, gaussians, thresholds) =>
  edgesOf(
    rule,
    thresholds.map((each) => ({
      ...each,
      logs: gaussians.map((one) => evaluate(one, [each.at]).logLikelihood),
    })),
  );
