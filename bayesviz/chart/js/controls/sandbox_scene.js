/** The sandbox's picture, from the numbers that chart/sandbox.py sends. */

import { pack, unpack } from "../arrays.js";
import { captionOf } from "../draw/captions.js";
import { VARIABLES } from "../equations.js";
import { say } from "../format.js";
import { contoursOf, evaluate } from "../maths/gaussian.js";
import { gaussianOf } from "../maths/normals.js";

/** @typedef {import("../types.js").Packed} Packed */
/**
 * @typedef {import("../types.js").Edits & Omit<import("../types.js").RuleScene, "frequencies"> & {
 *   nearMass: string,
 *   conceal: string[],
 *   quoted?: string[] | null,
 *   sigmas: number[],
 *   numbers: Packed,
 *   truth: Packed,
 *   columns: Packed[],
 *   model: string,
 *   fitted: import("../types.js").Gaussian[] | null,
 *   problem: string | null,
 * }} SandboxNumbers
 */

export const COLUMNS = ["x1", "x2"];
/** Of the frame around 0 that the presets are made for. */
const USUAL_HALF = 7;
const ROUND_HALVES = [1, 1.5, 2, 3, 5, 7, 10];
/** If one axis needs this many times the other's range, each gets a scale of its own. */
const MOST_STRETCH = 5;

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
 * @param {SandboxNumbers} given
 * @returns {import("../types.js").Scene}
 */
export function sandboxScene(given) {
  const {
    stamp,
    text,
    classes,
    costs,
    reject,
    rejectCost,
    locked,
    conceal,
    nearMass,
    model,
    numbers,
    truth,
    fitted,
    sigmas,
  } = given;
  const { shapes, normals, sample, added, removed, nearRadii, limits } = given;
  const gaussians = normals.map(gaussianOf);
  const columns = given.columns.map((column) => Array.from(unpack(column)));
  const [count, flat] = [columns[0].length, columns.length === 2];
  const { ranges, equalScales } = frameOf(gaussians, columns, sigmas);
  const features = given.columns.map((values, i) => ({ id: COLUMNS[i], title: VARIABLES[i], values }));
  const training = columns[0].flatMap((_, row) =>
    gaussians.map(
      (gaussian) =>
        evaluate(
          gaussian,
          columns.map((column) => column[row]),
        ).logLikelihood,
    ),
  );
  const caption = [
    text[flat ? "sandbox.caption" : "sandbox.caption_line"],
    fitted ? say(text, "sandbox.caption_fitted", { model, count }) : count > 0 && given.problem,
  ];
  const hint = text[count > 0 && !locked?.includes("table") ? "hint.points" : "hint.handles"];
  return {
    ...{
      stamp,
      text,
      classes,
      costs,
      reject,
      rejectCost,
      locked,
      conceal,
      nearMass,
      model,
      features,
      lastRow: 0,
    },
    quoted: given.quoted,
    frequencies: classes.map(() => 1 / classes.length),
    rows: { total: count, numbers, truth, training: pack(training), heldOut: null },
    picture: {
      kind: flat ? "whole" : "line",
      axes: ranges.map((range, i) => ({
        ...features[i],
        range,
        decimals: 2 - Math.floor(Math.log10((range[1] - range[0]) / 2)),
      })),
      panels: [{ x: 0, y: flat ? 1 : null, gaussians, fitted: fitted ?? undefined }],
      caption: captionOf(given, caption, hint),
      // A circle must look like one. Links that were made with other layers and masses in them show these.
      shading: "flat",
      hide: [],
      show: equalScales ? ["equal_scales", "error"] : ["error"],
      contours: contoursOf([0.5, 0.95], sigmas),
      dashed: fitted && "fitted",
      handles: true,
    },
    sandbox: { shapes, normals, sample, added, removed, nearRadii, limits },
  };
}
