/** The file's Sandbox page, with the controls of ui/pages/sandbox.py. */

import { short } from "../format.js";
import { same } from "./address.js";
import { givenGaussians, sandboxNumbers } from "./sandbox_numbers.js";
import { modelChoice, riskChoice } from "./sidebar.js";
import { box, component, keep, picks, press, rising, segments, select, titled } from "./widgets.js";

/** @typedef {import("./session.js").Session} Session */

const UNEDITED = { added: null, removed: null };

/** @type {(normal: number[]) => number} */
const dimensionsOf = (normal) => (normal.length === 2 ? 1 : 2);
/** @type {(normal: number[]) => number[]} */
const tidy = (normal) => normal.map((value) => Number(value.toPrecision(8)));

/**
 * @param {Session} session
 * @param {boolean} plain In a lesson it has no presets.
 * @returns {import("./explore.js").Page}
 */
export function sandbox(session, plain) {
  const { scene, result } = keep(`numbers ${session.stamp}`, () => sandboxNumbers(session));
  const { settings } = session;
  return {
    parts: [
      !plain && !settings.lock.includes("view") && presets(session),
      component("sandbox", "sandbox", scene),
    ],
    result: keep(JSON.stringify([session.stamp, settings.shares, settings.probe, settings.scale]), () =>
      result(settings),
    ),
  };
}

/** @param {Session} session */
function presets(session) {
  const { shapes, normals } = givenGaussians(session);
  const [d, { t }] = [dimensionsOf(normals[0]), session];
  const offered = session.contents.sandbox.presets[d - 1];
  const names = Object.keys(offered);
  const chosen = (/** @type {string} */ name) => ({
    normals: null,
    [d === 2 ? "gaussians" : "normals"]: offered[name],
    shares: null,
    ...(normals.length > 2 && { losses: null }),
    ...UNEDITED,
  });
  const present = names.filter((name) => same(offered[name], d === 2 ? shapes : normals));
  return box("toolbar", "bv-row st-key-toolbar", [
    picks(
      "presets",
      t("sandbox.presets"),
      names.map((name) => [name, t(`sandbox.preset_${name}`)]),
      present,
      chosen,
    ),
  ]);
}

/**
 * Beside Gaussians that were typed, a newcomer takes their scale.
 * @param {Session} session
 * @param {number} count
 */
function withClassCount(session, count) {
  const { shapes, normals } = givenGaussians(session);
  const { newcomers, sizes } = session.contents.sandbox;
  // The classes take turns, so the same drawn points get other numbers.
  const removed = session.settings.removed.flatMap((/** @type {number} */ number) => {
    const k = (number - 1) % normals.length;
    const renumbered = ((number - 1 - k) / normals.length) * count + k + 1;
    return k < count && renumbered <= Math.max(...sizes) ? [renumbered] : [];
  });
  const others = { shares: null, losses: null, removed };
  if (shapes)
    return { ...others, gaussians: [...shapes, ...newcomers.slice(shapes.length - 2)].slice(0, count) };
  const [all, last] = [[...normals], dimensionsOf(normals[0]) - 1];
  while (all.length < count) {
    const mean = all[0].map((_, i) => all.reduce((sum, normal) => sum + normal[i], 0) / all.length);
    all.push(
      tidy(
        mean.with(last, Math.max(...all.map((normal) => normal[last])) + 3 * Math.sqrt(Number(mean.at(-1)))),
      ),
    );
  }
  return { ...others, normals: all.slice(0, count) };
}

/** @param {Session} session */
export function sandboxSidebar(session) {
  const { t, settings, words, contents } = session;
  const { normals } = givenGaussians(session);
  const { classes, contours, sizes } = contents.sandbox;
  const [d, shown] = [
    dimensionsOf(normals[0]),
    (/** @type {string} */ control) => !settings.lock.includes(control),
  ];
  const inDimensions = (/** @type {number} */ wanted) => ({
    normals: normals.map((n) => tidy(wanted === 1 ? [n[0], n[2]] : [n[0], 0, n[1], 0, n[1]])),
    gaussians: null,
    probe: null,
    ...UNEDITED,
  });
  /** @type {(name: string, options: import("./widgets.js").Option[], now: number, change: (value: number) => any) => HTMLElement} */
  const counted = (name, options, now, change) =>
    titled(name, t(`sandbox.${name}`), segments(name, t(`sandbox.${name}`), options, now, change));
  const radii = contours.some((each) => same(each, settings.sigmas))
    ? contours
    : [...contours, settings.sigmas];
  const radiiTitle = (/** @type {number[]} */ each) =>
    each.map((radius) => `${short(radius)}σ`).join(", ") || t(`sandbox.by_mass_${d}`);
  const edits = shown("table");
  return [
    edits &&
      counted(
        "dimensions",
        [1, 2].map((n) => [n, t(`sandbox.in_${n}`)]),
        d,
        inDimensions,
      ),
    edits &&
      counted(
        "classes",
        classes.slice(1).map((_, i) => [i + 2, String(i + 2)]),
        normals.length,
        (count) => withClassCount(session, count),
      ),
    shown("view") &&
      select(
        "contours",
        t("explore.layer_contours"),
        radii.map((each) => [each, radiiTitle(each)]),
        settings.sigmas,
        (sigmas) => ({ sigmas }),
      ),
    shown("costs") &&
      riskChoice(session, t("sandbox.losses"), ["losses", "reject_below"], {
        classes: classes.slice(0, normals.length),
        text: words.sandbox.text,
      }),
    edits &&
      select(
        "sample",
        t("sandbox.sample"),
        rising(sizes, [settings.sample]).map((n) => [n, String(n)]),
        settings.sample,
        (sample) => ({ sample }),
      ),
    edits &&
      settings.sample > 0 &&
      press("another", t("sandbox.another"), { draw: settings.draw + 1, removed: null }),
    edits &&
      settings.added.length + settings.removed.length > 0 &&
      press("undo", t("sandbox.undo"), UNEDITED),
    ...(shown("model")
      ? modelChoice(session, t("sandbox.model"), Object.values(contents.choices.models))
      : []),
  ];
}
