/** The key to a flat picture's lines and marks. */

import { html, svg } from "./dom.js";
import { say, short } from "./format.js";
import { showsReference } from "./panel.js";
import { cross, diamond, ring, strokes, UNDECIDED } from "./strokes.js";

/** @typedef {{sample: SVGElement, label: string}} Entry A sample is drawn in a box of 22 × 20. */

/**
 * @param {import("./panel.js").Setting} setting
 * @param {import("./rule.js").Rule} rule
 * @returns {Entry[]}
 */
export function keyEntries(setting, rule) {
  const { scene, picture } = setting;
  const look = strokes(0.9);
  const [regions, contours, points] = ["regions", "contours", "points"].map(
    (layer) => !picture.hide.includes(layer),
  );
  const [flat, sandbox] = [picture.kind !== "line", picture.kind === "sandbox"];
  const masses = picture.contours.map(({ mass }) => `${short(100 * mass)}%`).join(", ");
  /** @type {[boolean, string, string, object][]} */
  const entries = [
    [regions, sandbox ? "true_boundary" : "boundary", "M1,10H21", look.boundary],
    [regions && Boolean(scene.reject), "undecided", "M3,3H19V17H3Z", { fill: UNDECIDED, opacity: 0.5 }],
    [
      contours && flat,
      "contours",
      "M1,10a10,6 0 1 0 20,0a10,6 0 1 0 -20,0",
      { ...look.contour, stroke: UNDECIDED },
    ],
    [contours && flat && !sandbox, "mean", cross(11, 10, 4.5), look.mean],
    [Boolean(picture.histogram), "histogram", "M3,17V10H9V3H15V17Z", { fill: UNDECIDED, opacity: 0.5 }],
    [Boolean(picture.errorArea), "error", "M2,17Q11,16 19,4V17Z", { fill: UNDECIDED }],
    [points && scene.rows.total > 0, sandbox ? "truly_wrong" : "wrong", ring(11, 10, 6.5), look.wrong],
    [points && ["marginal", "fisher"].includes(picture.kind), "differs", diamond(11, 10, 9), look.differs],
    [regions && showsReference(setting, rule), sandbox ? "fitted" : "reference", "M1,10H21", look.reference],
  ];
  return entries
    .filter(([shown]) => shown)
    .map(([, name, d, style]) => ({
      sample: svg("path", { d, ...style }),
      label: say(scene.text, `key_${name}`, { masses }),
    }));
}

/** @param {Entry} entry */
export function keyItem({ sample, label }) {
  return html("span", {}, svg("svg", { viewBox: "0 0 22 20", "aria-hidden": "true" }, sample), label);
}

/**
 * On screen the prior sliders are the classes' legend. A saved picture needs its own.
 * @param {import("./types.js").Scene} scene
 * @param {number[]} priors
 * @returns {Entry[]}
 */
export function classEntries({ classes, text, picture }, priors) {
  return classes.map(({ name, colour, glyph }, k) => ({
    sample: svg("text", { x: 5, y: 15, fill: colour }, picture ? glyph : "●"),
    label: say(text, "class_with_prior", { name, prior: short(priors[k], 3) }),
  }));
}
