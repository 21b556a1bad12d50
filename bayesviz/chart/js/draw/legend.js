/** The legend of a flat picture's lines and marks. */

import { html, refill, svg } from "../dom.js";
import { inWords, say, short } from "../format.js";
import { quotedError } from "../scene/quoted.js";
import { holdsGaussians } from "../scene/sandbox.js";
import { showsError } from "./line_panel.js";
import { showsDiamonds, showsRings } from "./panel.js";
import { cross, crosshairs, diamond, ring, square, strokes, UNDECIDED } from "./strokes.js";

/**
 * @typedef {object} Entry
 * @property {SVGElement} sample Drawn in a box of 22 × 20.
 * @property {string} label
 * @property {string} [mark] Its class in the picture, without the prefix.
 * @property {boolean} [absent] The picture has no such mark just now, but a drag or a click may bring one.
 */

/**
 * @param {import("./panel.js").Drawing} drawing
 * @param {{shows(mark: string): boolean}} view
 * @returns {Entry[]}
 */
export function markEntries({ scene, picture }, view) {
  const { reject, rejectCost } = scene;
  const [look, rejects] = [strokes(0.9), Boolean(reject) || rejectCost !== null];
  const [regions, contours] = ["regions", "contours"].map((layer) => !picture.hide.includes(layer));
  const flat = picture.kind !== "line";
  const sizes = picture.contours.map(({ mass, radius }) =>
    mass ? `${short(100 * mass)}%` : `${short(radius)}σ`,
  );
  const bySigma = !picture.contours[0].mass;
  const grey = { fill: UNDECIDED, opacity: 0.5 };
  const oval = "M1,10a10,6 0 1 0 20,0a10,6 0 1 0 -20,0";
  /** @type {Record<string, string>} The marks whose texts have other keys. */
  const keys = {
    contour: bySigma ? "sigmas" : picture.sliders ? "slice_contour" : "contour",
    undecided: rejectCost === null ? "rejected" : "too_costly",
    wrong: `wrong_${scene.marks}`,
  };
  /** @type {Record<string, [boolean, string, object]>} */
  const marks = {
    contour: [
      contours && (flat || bySigma),
      flat ? oval : "M7,4V17M15,9V17",
      { ...look.contour, stroke: UNDECIDED },
    ],
    mean: [
      contours && flat && !(picture.handles && !holdsGaussians(scene.locked)),
      cross(11, 10, 4.5),
      look.mean,
    ],
    histogram: [Boolean(picture.histogram), "M3,17V10H9V3H15V17Z", grey],
    error: [showsError(picture), "M2,17Q11,16 19,4V17Z", { fill: UNDECIDED }],
    boundary: [regions, "M1,10H21", look.boundary],
    resample: [Boolean(picture.resamples), "M1,4L21,8M1,10H21M1,17L21,12", look.resample],
    undecided: [regions && rejects, "M3,3H19V17H3Z", grey],
    wrong: [showsRings({ scene, picture }), ring(11, 10, 6.5), look.wrong],
    referred: [
      showsRings({ scene, picture }) && scene.marks === "held_out" && rejects,
      square(11, 10, 5),
      look.referred,
    ],
    differs: [showsDiamonds(picture), diamond(11, 10, 9), look.differs],
    reference: [regions && Boolean(picture.dashed), "M1,10H21", look.reference],
    chosen: [!scene.locked.includes("explain"), flat ? crosshairs(11, 10, 4) : "M11,1V19", look.chosen],
  };
  return Object.entries(marks)
    .filter(([, [possible]]) => possible)
    .map(([mark, [, d, style]]) => ({
      mark,
      sample: svg("path", { d, ...style }),
      label: say(scene.text, `legend_${keys[mark] ?? mark}`, {
        masses: inWords(scene.text, sizes),
        count: sizes.length,
        reject: short(rejectCost ?? reject ?? 0),
      }),
      absent: !view.shows(mark),
    }));
}

export class Legend {
  element = html("div", { class: "bv-legend" });
  /** @type {{drawing: import("./panel.js").Drawing, numbers: string, entries: Entry[]} | undefined} */
  shown;

  /**
   * Called on every frame of a drag, and most of those change nothing here.
   * @param {import("./panel.js").Drawing} drawing
   * @param {{shows(mark: string): boolean}} view
   * @param {import("../maths/rule.js").Rule} rule
   */
  paint(drawing, view, rule) {
    // The sliders are the classes' legend, unless a link hides them.
    const listed = drawing.scene.locked.includes("priors") ? rule.priors : null;
    const error = quotedError(drawing, rule);
    const { shown } = this;
    const same = shown?.drawing === drawing && shown.numbers === String([listed, error]);
    if (same && shown.entries.every(({ mark, absent }) => !mark || view.shows(mark) !== absent)) return;
    const entries = [...(listed ? classEntries(drawing.scene, listed) : []), ...markEntries(drawing, view)];
    for (const entry of entries) if (error && entry.mark === "error") entry.label += ` ${error}`;
    this.shown = { drawing, numbers: String([listed, error]), entries };
    refill(this.element, ...entries.map(legendItem));
  }

  clear() {
    this.shown = undefined;
    refill(this.element);
  }
}

/**
 * An absent mark keeps its room, or a drag could resize the picture.
 * @param {Entry} entry
 */
export function legendItem({ sample, label, absent }) {
  const icon = svg("svg", { viewBox: "0 0 22 20", "aria-hidden": "true" }, sample);
  return html("span", { style: absent && "visibility:hidden;order:1" }, icon, label);
}

/**
 * On screen the prior sliders are the classes' legend. A saved picture needs its own.
 * @param {import("../types.js").Scene} scene
 * @param {number[]} priors
 * @returns {Entry[]}
 */
export function classEntries({ classes, text, frequencies, quoted }, priors) {
  // A lesson that leaves the priors alone does not speak of them.
  const isBare = quoted && priors.every((prior, k) => Math.abs(prior - frequencies[k]) < 1e-7);
  return classes.map(({ name, colour, glyph }, k) => ({
    sample: svg("text", { x: 5, y: 15, fill: colour }, glyph),
    label: isBare ? name : say(text, "class_with_prior", { name, prior: short(priors[k], 3) }),
  }));
}
