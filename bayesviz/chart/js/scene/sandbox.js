/** The sandbox's scene and its numbers, from its settings alone. Both hosts use it. */

import { asMatrix, pack, unpack } from "../arrays.js";
import { VARIABLES } from "../equations.js";
import { say } from "../format.js";
import { contoursOf, evaluate } from "../maths/gaussian.js";
import { gaussianOf, normalOf } from "../maths/normals.js";
import { bhattacharyyaBound, outcomes, totals } from "../maths/outcomes.js";
import { Rule } from "../maths/rule.js";
import { fitOf, sampleOf, sampleSize } from "../maths/sample.js";
import { captionOf } from "./captions.js";

/** @typedef {import("../types.js").Settings} Settings */
/** @typedef {import("../types.js").Gaussian} Gaussian */
/** @typedef {import("../records.js").SandboxRecord} SandboxRecord */
/** @typedef {{gaussians: Gaussian[], training: number[], heldOut: number[] | null}} SampleFit */
/** @typedef {import("../types.js").Scene & {sandbox: import("../types.js").Edits, sampleFit: SampleFit | null}} SandboxScene */

/** Of a panel of the integrals: at rest, during a drag, and for the fitted rule, of which two digits are shown. */
const [EXACT, HURRIED, ROUGH] = [1e-9, 1e-7, 1e-6];

export const COLUMNS = ["x1", "x2"];
/** Of the frame around 0 that the presets are made for. */
const USUAL_HALF = 7;
const ROUND_HALVES = [1, 1.5, 2, 3, 5, 7, 10];
/** If one axis needs this many times the other's range, each gets a scale of its own. */
const MOST_STRETCH = 5;

/** @type {(locked: string[]) => boolean} The Gaussians are the sandbox's data, and also its model. */
export const holdsGaussians = (locked) => locked.includes("table") || locked.includes("model");

/**
 * Each axis's range, and whether both have one scale. It moves in steps, so most drags leave it still.
 * @param {import("../types.js").Gaussian[]} gaussians
 * @param {number[][]} columns Of the sample.
 * @param {number[]} sigmas
 */
function frameOf(gaussians, columns, sigmas) {
  const radius = Math.max(...sigmas, columns.length === 2 ? 2.45 : 3);
  const spans = columns.map((values, i) => {
    const ends = gaussians.flatMap(({ mean, covariance }) =>
      [-radius, radius].map((z) => mean[i] + z * Math.sqrt(covariance[i][i])),
    );
    return [Math.min(...ends, ...values), Math.max(...ends, ...values)];
  });
  const halves = spans.map(([low, high]) => (high - low) / 2);
  const widest = Math.max(...halves);
  if (spans.flat().every((end) => Math.abs(end) <= USUAL_HALF) && widest >= USUAL_HALF / 2.5)
    return { ranges: spans.map(() => [-USUAL_HALF, USUAL_HALF]), equalScales: true };
  const equalScales = widest <= MOST_STRETCH * Math.min(...halves);
  const ranges = spans.map(([low, high], i) => {
    const needed = 1.12 * (equalScales ? widest : halves[i]);
    const unit = 10 ** Math.floor(Math.log10(needed));
    const half = unit * (ROUND_HALVES.find((factor) => unit * factor >= needed) ?? 10);
    const centre = (half / 5) * Math.round((2.5 * (low + high)) / half);
    return [centre - half, centre + half];
  });
  return { ranges, equalScales };
}

/**
 * @param {SandboxRecord} record
 * @param {Settings} settings
 * @returns {Pick<import("../types.js").Edits, "shapes" | "normals">}
 */
export function givenGaussians({ usual }, { gaussians, normals }) {
  const shapes = gaussians.length ? gaussians : usual;
  return normals.length ? { shapes: null, normals } : { shapes, normals: shapes.map(normalOf) };
}

/**
 * @param {{stamp: string, record: SandboxRecord, model: string}} given The model is that fitted to the sample.
 * @param {Settings} settings
 * @returns {SandboxScene}
 */
export function sandboxScene({ stamp, record, model }, settings) {
  const { text, nearMass, nearRadii, limits } = record;
  const { sample, added, removed, sigmas, lock: locked, conceal, quoted } = settings;
  const given = givenGaussians(record, settings);
  const gaussians = given.normals.map(gaussianOf);
  const [classes, points] = [record.classes.slice(0, gaussians.length), sampleOf(gaussians, settings)];
  const sampleFit = fitOf(points, classes.length, settings);
  const columns = gaussians[0].mean.map((_, i) => points.map(({ place }) => place[i]));
  const [count, flat] = [points.length, columns.length === 2];
  const { ranges, equalScales } = frameOf(gaussians, columns, sigmas);
  const features = columns.map((values, i) => ({
    id: COLUMNS[i],
    title: VARIABLES[i],
    values: pack(values),
  }));
  const rule = {
    costs: asMatrix(settings.losses, classes.length),
    reject: settings.reject_below,
    rejectCost: settings.reject_loss,
  };
  const empty = classes.find((_, k) => points.every((point) => point.k !== k));
  const problem = empty ? say(text, "sandbox.no_points", { label: empty.name }) : text["sandbox.no_width"];
  const about = [
    text[flat ? "sandbox.caption" : "sandbox.caption_line"],
    sampleFit ? say(text, "sandbox.caption_fitted", { model, count }) : count > 0 && problem,
  ];
  const pointsMove = count > 0 && !locked.includes("table");
  const hint = holdsGaussians(locked) ? "" : text[pointsMove ? "hint.points" : "hint.handles"];
  return {
    key: stamp,
    view: "map",
    ...{ text, classes, model, features, nearMass, nearRadii, locked, conceal, quoted, sampleFit },
    ...rule,
    picture: {
      kind: flat ? "whole" : "line",
      axes: ranges.map((range, i) => ({
        ...features[i],
        range,
        decimals: 2 - Math.floor(Math.log10((range[1] - range[0]) / 2)),
      })),
      panels: [{ x: 0, y: flat ? 1 : null, gaussians, fitted: sampleFit?.gaussians }],
      // A circle must look like one. Links that were made with other layers and masses in them show these.
      shading: "flat",
      hide: [],
      show: equalScales ? ["equal_scales", "error"] : ["error"],
      contours: contoursOf([0.5, 0.95], sigmas),
      dashed: sampleFit && "fitted",
      handles: true,
    },
    caption: captionOf({ text, classes, locked, quoted, view: "map", ...rule }, about, hint),
    rows: {
      total: count,
      numbers: pack(points.map(({ number }) => number)),
      truth: pack(points.map(({ k }) => k)),
      training: pack(
        points.flatMap(({ place }) => gaussians.map((each) => evaluate(each, place).logLikelihood)),
      ),
      heldOut: null,
    },
    frequencies: classes.map(() => 1 / classes.length),
    marks: "training",
    tables: [],
    intro: null,
    sandbox: { ...given, sample: sampleSize(sample), added, removed, limits },
  };
}

/**
 * What the best rule achieves. The Bayes error is the least error at its priors, whatever its costs are.
 * @param {Gaussian[]} gaussians
 * @param {Rule} rule
 */
export function trueNumbers(gaussians, rule, hurried = false) {
  const [likeliest, tolerance] = [new Rule(rule.priors), hurried ? HURRIED : EXACT];
  const found = outcomes(gaussians, rule, tolerance);
  return {
    outcomes: found,
    bayesError: totals(rule.isPlain ? found : outcomes(gaussians, likeliest, tolerance), likeliest).error,
    bound: gaussians.length === 2 ? bhattacharyyaBound(gaussians, rule.priors) : null,
  };
}

/**
 * What the rule achieves with the Gaussians that were fitted: on new points, and on the sample.
 * @param {SandboxScene} scene
 * @param {Rule} rule
 */
export function fittedNumbers({ sandbox, sampleFit, rows }, rule) {
  if (!sampleFit) return null;
  const correct = (/** @type {ArrayLike<number>} */ logs) =>
    rule.tally(rule.decideAll(logs), unpack(rows.truth)).correct;
  return {
    outcomes: outcomes(sandbox.normals.map(gaussianOf), rule, ROUGH, sampleFit.gaussians),
    byTruth: correct(unpack(rows.training)),
    training: correct(sampleFit.training),
    heldOut: sampleFit.heldOut && correct(sampleFit.heldOut),
  };
}
