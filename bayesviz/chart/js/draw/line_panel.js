/** A panel with one axis: each class's density times its prior, and the thresholds between them. */

import { unpack } from "../arrays.js";
import { assign, refill, svg } from "../dom.js";
import { ownValue, short } from "../format.js";
import { dataAt, Field, pixelX, point } from "../maths/field.js";
import { traceIntervals } from "../maths/regions.js";
import { REJECTED } from "../maths/rule.js";
import { Panel } from "./panel.js";

/** @typedef {import("../maths/rule.js").Rule} Rule */
/** @typedef {ReturnType<typeof traceIntervals>} Intervals */

/** @param {number} classes The share of the height that the rug takes. */
const rugShare = (classes) => Math.min(0.3, 0.045 * classes + 0.02);

/**
 * Each drawn row's height in the rug, from 0 to 1: a lane per class.
 * @param {import("../types.js").Scene} scene
 */
export function rugHeights({ classes, rows }) {
  const truth = unpack(rows.truth);
  const lane = rugShare(classes.length) / classes.length;
  return Array.from(unpack(rows.numbers), (_, row) => lane * (classes.length - truth[row] - 0.5));
}

/** @param {import("../types.js").Picture} picture */
export const showsError = ({ kind, show }) => kind === "line" && show.includes("error");

export class LinePanel extends Panel {
  /**
   * @param {import("../types.js").Panel} panel
   * @param {import("../types.js").Frame} frame
   * @param {import("./panel.js").Drawing} drawing
   */
  constructor(panel, frame, drawing) {
    const { scene, picture } = drawing;
    const alone = picture.kind === "line";
    const rug = alone ? [unpack(picture.axes[panel.x].values), rugHeights(scene)] : [[], []];
    super(panel, { ...frame, yRange: [0, 1] }, drawing, rug);
    this.floor = frame.height * (1 - (alone ? rugShare(scene.classes.length) : 0));
    this.labels = svg("g", { fill: "currentColor", "font-size": 13 * this.zoom });
    if (alone) this.overlay.append(this.labels);
    this.fittedField = panel.fitted && new Field(panel.fitted, this.frame);
    if (picture.dashed === "frequencies")
      assign(this.reference, { d: this.thresholds(traceIntervals(this.field, this.atFrequencies)) });
  }

  /** @param {Intervals} intervals */
  thresholds(intervals) {
    return intervals.slice(1).reduce((path, { from }) => `${path}M${from},0V${this.frame.height}`, "");
  }

  /** @param {import("./panel.js").State} state */
  paint(state) {
    const { rule } = state;
    const { scene, picture } = this.drawing;
    const intervals = traceIntervals(this.field, rule);
    const regions = new Map();
    for (const { from, to, decision } of intervals) {
      regions.set(decision, `${regions.get(decision) ?? ""}M${from},0H${to}V${this.frame.height}H${from}Z`);
    }
    this.paintRegions(rule, { regions, boundary: this.thresholds(intervals) });
    if (this.fittedField)
      assign(this.reference, { d: this.thresholds(traceIntervals(this.fittedField, rule)) });

    // The scale holds still until a curve would leave the frame, so that a prior visibly scales its curve.
    const top = Math.max(1.3 * this.tallest(scene.frequencies), 1.08 * this.tallest(rule.priors));
    const shapes = scene.classes.flatMap(({ colour }, k) => {
      const scale = (rule.priors[k] * this.floor) / top;
      const errors = intervals.filter(({ decision }) => decision !== k && decision !== REJECTED);
      /** @type {(from: number, to: number) => string} */
      const area = (from, to) =>
        `M${from},${this.floor}L${this.curve(k, scale, from, to)}L${to},${this.floor}Z`;
      const curve = { ...this.strokes.contour, stroke: colour, "stroke-width": 2.5 * this.zoom };
      return [
        picture.histogram &&
          svg("path", {
            class: "bv-histogram",
            d: this.bars(picture.histogram, k, scale),
            fill: colour,
            opacity: 0.35,
          }),
        showsError(picture) &&
          svg("path", {
            class: "bv-error",
            d: errors.map((e) => area(e.from, e.to)).join(""),
            fill: colour,
            opacity: 0.8,
          }),
        !picture.hide.includes("contours") &&
          svg("path", { class: "bv-curve", d: `M${this.curve(k, scale, 0, this.frame.width)}`, ...curve }),
        !picture.hide.includes("contours") &&
          !picture.contours[0].mass &&
          svg("path", {
            class: "bv-contour",
            d: this.sigmaLines(k, scale),
            ...this.strokes.contour,
            stroke: colour,
          }),
      ];
    });
    refill(this.bells, ...shapes);
    if (picture.kind === "line") this.paintLabels(top, picture.hide.includes("regions") ? [] : intervals);
    return super.paint(state);
  }

  /** @param {number[]} priors */
  tallest(priors) {
    const bars = this.drawing.picture.histogram?.densities;
    return Math.max(
      ...this.field.bells.map(({ peak }, k) => priors[k] * Math.max(Math.exp(peak), ...(bars?.[k] ?? []))),
    );
  }

  /**
   * Points of a class's curve between two pixels, closest together around its mean.
   * @param {number} k
   * @param {number} scale Pixels per unit of density.
   * @param {number} from
   * @param {number} to
   */
  curve(k, scale, from, to) {
    const { x: mean, a, peak } = this.field.bells[k];
    const near = Array.from({ length: 101 }, (_, step) => mean + (step - 50) / 10 / Math.abs(a));
    const even = Array.from({ length: 21 }, (_, step) => from + ((to - from) * step) / 20);
    return [...near.filter((x) => x > from && x < to), ...even]
      .sort((left, right) => left - right)
      .map((x) => point(x, this.floor - scale * Math.exp(peak - (a * (x - mean)) ** 2 / 2)))
      .join("L");
  }

  /**
   * Lines from the floor to a class's curve, at so many standard deviations on either side of its mean.
   * @param {number} k
   * @param {number} scale
   */
  sigmaLines(k, scale) {
    const { x: mean, a, peak } = this.field.bells[k];
    const steps = this.drawing.picture.contours.flatMap(({ radius }) => [-radius, radius]);
    return steps
      .map((z) => `M${mean + z / a},${this.floor}v${-scale * Math.exp(peak - z ** 2 / 2)}`)
      .join("");
  }

  /**
   * @param {import("../types.js").Histogram} histogram
   * @param {number} k
   * @param {number} scale
   */
  bars({ edges, densities }, k, scale) {
    const xs = edges.map((edge) => pixelX(this.frame, edge));
    return densities[k]
      .map((density, i) => `M${xs[i] + 1},${this.floor}v${-scale * density}H${xs[i + 1]}V${this.floor}Z`)
      .join("");
  }

  /**
   * The vertical scale and the thresholds' values. They move during a drag, so Plotly cannot draw them.
   * @param {number} top
   * @param {Intervals} intervals
   */
  paintLabels(top, intervals) {
    const { width } = this.frame;
    const unit = 10 ** Math.floor(Math.log10(top / 2));
    const step = unit * ([1, 2, 5].find((factor) => top / (unit * factor) <= 6) ?? 10);
    const ticks = Array.from({ length: Math.ceil((0.96 * top) / step) }, (_, i) => {
      const y = this.floor * (1 - (i * step) / top);
      const line = svg("path", { d: `M0,${y}H${i ? 6 : width}`, stroke: "currentColor", opacity: 0.4 });
      return svg(
        "g",
        {},
        line,
        i > 0 && svg("text", { class: "bv-height", x: 9, y: y + 4 }, short(i * step, 3)),
      );
    });
    const { scene, picture } = this.drawing;
    // In the sandbox a threshold is a problem's answer: worth more digits, and concealed with the scores.
    const [more, kind] = scene.sandbox ? [1, "bv-cut bv-solution"] : [0, "bv-cut"];
    const values = intervals.slice(1, 7).map(({ from }, i) => {
      const place = { x: from + (from > width - 60 ? -5 : 5), y: (17 + 16 * (i % 3)) * this.zoom };
      const text = short(ownValue(picture.axes[0], dataAt(this.frame, from, 0)[0], more));
      return svg(
        "text",
        { ...place, class: kind, "font-weight": 600, "text-anchor": from > width - 60 ? "end" : "start" },
        text,
      );
    });
    refill(this.labels, ...ticks, ...values);
  }
}
