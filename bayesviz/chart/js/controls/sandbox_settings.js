/** The sandbox's examples, and its sidebar: dimensions, classes, contours, costs and the sample. */

import { same } from "../arrays.js";
import { say, short } from "../format.js";
import { normalOf, tidy } from "../maths/normals.js";
import { normalised, sum } from "../maths/priors.js";
import { sampleSize } from "../maths/sample.js";
import { givenGaussians, holdsGaussians } from "../scene/sandbox.js";
import { costsFold } from "./costs.js";
import { sortedUnion } from "./widgets.js";

/** @typedef {import("../types.js").Change} Change */
/** @typedef {import("./widgets.js").Option} Option */
/** @typedef {{normal: number[], shape?: number[]}} Given A class's Gaussian. See maths/normals.js. */
/** @typedef {{classes: Given[], shares: number[] | null, losses: number[] | null, probe: unknown[]}} Problem */

/** @type {Record<string, number[][]>} */
const PLANE_EXAMPLES = {
  spheres: [
    [-2, -0.5, 1.2, 1.2, 0],
    [2, 0.5, 1.2, 1.2, 0],
  ],
  shared: [
    [-1.8, 0.3, 1.8, 0.8, 50],
    [1.8, -0.3, 1.8, 0.8, 50],
  ],
  circle: [
    [-0.7, 0, 0.8, 0.8, 0],
    [0.7, 0, 2, 2, 0],
  ],
  parabola: [
    [0, 1.8, 0.6, 1.1, 0],
    [0, -1.5, 2, 1.1, 0],
  ],
  hyperbola: [
    [-1, 1, 1.9, 0.7, 0],
    [1.5, -0.5, 0.7, 1.9, 0],
  ],
  // Duda, Hart and Stork, Pattern Classification, chapter 2, example 1.
  duda: [
    [3, 6, Math.SQRT1_2, Math.SQRT2, 0],
    [3, -2, Math.SQRT2, Math.SQRT2, 0],
  ],
};
/** @type {Record<string, number[][]>} */
const LINE_EXAMPLES = {
  equal: [
    [-2, 1.44],
    [2, 1.44],
  ],
  unequal: [
    [-0.5, 0.5],
    [1, 4],
  ],
};
/** The shapes of a third, a fourth and a fifth class. */
const FURTHER_SHAPES = [
  [0, 3.5, 1, 1, 0],
  [0, -3.5, 1.4, 0.7, 0],
  [4, 3.5, 0.7, 0.7, 0],
];
const SAMPLE_SIZES = [0, 6, 10, 20, 50, 100, 200, 500, 1000];
const CONTOURS = [[], [1], [1, 2], [1, 2, 3]];
const UNEDITED = { added: null, removed: null };

/**
 * The problem before classes or the second dimension were taken away, so that they can come back as they were.
 * @type {{larger?: Problem, planar?: Problem}}
 */
let remembered = {};

/** @type {(classes: Given[]) => number} */
const dimensionsOf = ([{ normal }]) => (normal.length === 2 ? 1 : 2);

/**
 * The examples for these Gaussians' dimensions. Each is a whole problem, so it resets the priors and costs too.
 * @param {import("../types.js").Edits} edits
 * @returns {{name: string, isShown: boolean, choose(): Change}[]}
 */
export function examples({ shapes, normals }) {
  const isPlanar = normals[0].length > 2;
  return Object.entries(isPlanar ? PLANE_EXAMPLES : LINE_EXAMPLES).map(([name, records]) => ({
    name,
    isShown: same(records, isPlanar ? shapes : normals),
    choose() {
      remembered = {};
      const gaussians = isPlanar ? { gaussians: records, normals: null } : { normals: records };
      return { ...gaussians, shares: null, losses: null, reject_below: null, reject_loss: null, ...UNEDITED };
    },
  }));
}

/**
 * As the address has them: by their shapes, as long as every class has one.
 * @param {Given[]} classes
 */
function gaussianSettings(classes) {
  return classes.every(({ shape }) => shape)
    ? { gaussians: classes.map(({ shape }) => shape), normals: null }
    : { gaussians: null, normals: classes.map(({ normal }) => tidy(normal)) };
}

/**
 * One more class. Beside Gaussians that were typed, it takes their scale.
 * @param {Given[]} classes
 * @returns {Given}
 */
function furtherClass(classes) {
  const shape = FURTHER_SHAPES[classes.length - 2];
  if (classes.every((each) => each.shape)) return { shape, normal: normalOf(shape) };
  const [normals, last] = [classes.map(({ normal }) => normal), dimensionsOf(classes) - 1];
  const mean = normals[0].map((_, i) => sum(normals.map((normal) => normal[i])) / normals.length);
  const beyond = Math.max(...normals.map((normal) => normal[last])) + 3 * Math.sqrt(Number(mean.at(-1)));
  return { normal: mean.with(last, beyond).map((value) => Number(value.toPrecision(8))) };
}

/**
 * The classes that stay keep their Gaussians, the ratios of their priors, and their costs.
 * @param {Problem} now
 * @param {import("../types.js").Settings} settings
 * @param {number} count
 * @returns {Change}
 */
function withClassCount(now, { sample, removed }, count) {
  const present = now.classes.length;
  const { larger } = remembered;
  const earlier = larger && dimensionsOf(larger.classes) === dimensionsOf(now.classes) ? larger : now;
  const known = Math.max(count, present, earlier.classes.length);
  const classes = [...now.classes, ...earlier.classes.slice(present)];
  while (classes.length < known) classes.push(furtherClass(classes));

  const [weights, earlierWeights] = [now, earlier].map((each) => each.shares ?? each.classes.map(() => 1));
  const scale = sum(weights) / (sum(earlierWeights.slice(0, present)) || sum(weights));
  const shares = classes.map((_, k) => {
    const added = k < earlierWeights.length ? scale * earlierWeights[k] : sum(weights) / present;
    return weights[k] ?? Number(added.toPrecision(9));
  });
  /** @type {(i: number, j: number) => number} */
  const cost = (i, j) => {
    const source = [now, earlier].find((each) => Math.max(i, j) < each.classes.length);
    return source?.losses?.[i * source.classes.length + j] ?? Number(i !== j);
  };
  /** @type {(size: number, entry: typeof cost) => number[]} */
  const matrix = (size, entry) =>
    Array.from({ length: size ** 2 }, (_, at) => entry(Math.floor(at / size), at % size));
  remembered.larger = { ...now, classes, shares, losses: matrix(known, cost) };

  const [keptShares, losses] = [shares.slice(0, count), matrix(count, cost)];
  return {
    ...gaussianSettings(classes.slice(0, count)),
    shares: new Set(keptShares).size > 1 ? keptShares : null,
    losses: same(
      losses,
      matrix(count, (i, j) => Number(i !== j)),
    )
      ? null
      : losses,
    // The classes take turns in a sample, so the same drawn points get other numbers.
    sample: sampleSize(sample),
    removed: (Array.isArray(sample) ? [] : removed).flatMap((/** @type {number} */ number) => {
      const k = (number - 1) % present;
      const renumbered = ((number - 1 - k) / present) * count + k + 1;
      return k < count && renumbered <= Math.max(...SAMPLE_SIZES) ? [renumbered] : [];
    }),
  };
}

/**
 * The marginals on x₁.
 * @param {Problem} now
 * @returns {Change}
 */
function onLine(now) {
  remembered.planar = now;
  const classes = now.classes.map(({ normal }) => ({ normal: [normal[0], normal[2]] }));
  return { ...gaussianSettings(classes), probe: now.probe[0] === "" ? null : now.probe.slice(0, 1) };
}

/**
 * A class that was in the plane before gets its x₂ and its correlation back. Any other is round.
 * @param {Problem} now
 * @returns {Change}
 */
function inPlane(now) {
  const { planar } = remembered;
  const classes = now.classes.map(({ normal: [mean, variance] }, k) => {
    const earlier = planar?.classes[k];
    if (!earlier) return { normal: [mean, 0, variance, 0, variance] };
    const [x, y, across, both, up] = earlier.normal;
    if (same(tidy([x, across]), [mean, variance])) return earlier;
    return { normal: [mean, y, variance, both * Math.sqrt(variance / across), up] };
  });
  const isSamePoint = planar && (now.probe[0] ?? "") === (planar.probe[0] ?? "");
  return { ...gaussianSettings(classes), probe: isSamePoint ? planar.probe : now.probe };
}

/**
 * Samples with equal classes, and if the priors differ, with classes in proportion to them.
 * @param {import("../types.js").Texts} text
 * @param {import("../types.js").Settings} settings
 * @returns {Option[]}
 */
function sampleOptions(text, { sample, shares }) {
  const priors = new Set(shares).size > 1 ? normalised(shares) : null;
  // Rounding the running total keeps the sum.
  /** @type {(size: number, priors: number[]) => number[]} */
  const split = (size, priors) =>
    priors.map(
      (_, k) => Math.round(size * sum(priors.slice(0, k + 1))) - Math.round(size * sum(priors.slice(0, k))),
    );
  const unequal = priors ? SAMPLE_SIZES.slice(1).map((size) => split(size, priors)) : [];
  const options = [...sortedUnion(SAMPLE_SIZES, Array.isArray(sample) ? [] : [sample]), ...unequal, sample];
  const title = (/** @type {number | number[]} */ each) =>
    Array.isArray(each)
      ? say(text, "sandbox.sizes", { count: sum(each), sizes: each.join(" + ") })
      : String(each);
  return [...new Map(options.map((each) => [title(each), each]))].map(([words, each]) => [each, words]);
}

/**
 * @param {import("./widgets.js").Widgets} widgets
 * @param {import("../records.js").SandboxRecord} record
 * @param {import("../types.js").Settings} settings
 */
export function sandboxSettings(widgets, record, settings) {
  const [{ button, labelled, segments, select }, { text, classes: styles }] = [widgets, record];
  const t = (/** @type {string} */ key) => text[`sandbox.${key}`];
  const { shapes, normals } = givenGaussians(record, settings);
  const classes = normals.map((normal, k) => ({ normal, shape: shapes?.[k] }));
  const now = { classes, shares: settings.shares, losses: settings.losses, probe: settings.probe };
  const [d, { sample, draw, lock, sigmas, added, removed }] = [dimensionsOf(classes), settings];

  /** @type {(name: string, options: Option[], value: number, change: (value: number) => Change) => HTMLElement} */
  const choice = (name, options, value, change) =>
    labelled(name, t(name), segments(name, t(name), options, value, change));
  /** @type {number[][]} */
  const radii = CONTOURS.some((each) => same(each, sigmas)) ? CONTOURS : [...CONTOURS, sigmas];
  /** @type {Option[][]} */
  const [dimensions, counts, contours, sizes] = [
    [1, 2].map((n) => [n, t(`in_${n}`)]),
    styles.slice(1).map((_, i) => [i + 2, String(i + 2)]),
    radii.map((each) => [each, each.map((radius) => `${short(radius)}σ`).join(", ") || t(`by_mass_${d}`)]),
    sampleOptions(text, settings),
  ];
  const [canEdit, canReshape] = [!lock.includes("table"), !holdsGaussians(lock)];
  const costs = {
    classes: styles.slice(0, classes.length),
    text,
    names: ["losses", "reject_below", "reject_loss"],
  };
  return [
    canReshape &&
      choice("dimensions", dimensions, d, (wanted) => (wanted === 1 ? onLine(now) : inPlane(now))),
    canReshape && choice("classes", counts, classes.length, (count) => withClassCount(now, settings, count)),
    !lock.includes("view") &&
      select("contours", t("contours"), contours, sigmas, (chosen) => ({ sigmas: chosen })),
    ...(lock.includes("costs") ? [] : costsFold(widgets, costs, settings)),
    canEdit &&
      select("sample", t("sample"), sizes, sample, (size) => ({
        sample: size,
        ...(Array.isArray(size) || Array.isArray(sample) ? UNEDITED : {}),
      })),
    canEdit && sample !== 0 && button("another", t("another"), { draw: draw + 1, ...UNEDITED }),
    canEdit && added.length + removed.length > 0 && button("undo", t("undo"), UNEDITED),
  ];
}
