/** A panel with one axis: each class's density times its prior, and the thresholds between them. */

import { unpack } from "../arrays.js";
import { assign, refill, svg } from "../dom.js";
import { short } from "../format.js";
import { coordinate, dataAt, Field, pixelX } from "../maths/field.js";
import { LineTracer } from "../maths/regions.js";
import { REJECTED } from "../maths/rule.js";
import { thresholdText } from "../scene/boundaries.js";
import { Panel } from "./panel.js";

/** @typedef {import("../maths/rule.js").Rule} Rule */
/** @typedef {import("../maths/regions.js").Interval[]} Intervals */
/** @typedef {(scale: number, intervals: Intervals) => string} Outline The scale is in pixels per unit of density. */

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
    this.shapes = scene.classes.map(({ colour }, k) => this.shapesOf(k, colour));
    this.bells.append(...this.shapes.flat().map(({ path }) => path));
    this.tracer = new LineTracer(this.field);
    this.fittedTracer = panel.fitted && new LineTracer(new Field(panel.fitted, this.frame));
    if (picture.dashed === "frequencies")
      assign(this.reference, { d: this.thresholds(this.tracer.trace(drawing.atFrequencies)) });
  }

  /** @param {Intervals} intervals */
  thresholds(intervals) {
    return intervals.slice(1).reduce((path, { from }) => `${path}M${from},0V${this.frame.height}`, "");
  }

  /** @param {import("./panel.js").State} state */
  paint(state) {
    const { rule } = state;
    const { scene, picture } = this.drawing;
    const intervals = this.tracer.trace(rule);
    const regions = new Map();
    for (const { from, to, decision } of intervals) {
      regions.set(decision, `${regions.get(decision) ?? ""}M${from},0H${to}V${this.frame.height}H${from}Z`);
    }
    this.paintRegions(rule, { regions, boundary: this.thresholds(intervals) });
    this.paintResamples(state, (field) => this.thresholds(new LineTracer(field).trace(rule)));
    if (this.fittedTracer) assign(this.reference, { d: this.thresholds(this.fittedTracer.trace(rule)) });

    // The scale holds still until a curve would leave the frame, so that a prior visibly scales its curve.
    const top = Math.max(1.3 * this.tallest(scene.frequencies), 1.08 * this.tallest(rule.priors));
    for (const [k, shapes] of this.shapes.entries()) {
      const scale = (rule.priors[k] * this.floor) / top;
      for (const { path, outline } of shapes) assign(path, { d: outline(scale, intervals) });
    }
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
   * A class's paths, each with what gives its outline. They stay, since new elements would slow a drag.
   * @param {number} k
   * @param {string} colour
   * @returns {{path: SVGElement, outline: Outline}[]}
   */
  shapesOf(k, colour) {
    const { picture } = this.drawing;
    const { histogram } = picture;
    const contours = !picture.hide.includes("contours");
    const line = { ...this.strokes.contour, stroke: colour };
    const whole = this.curve(k, 0, this.frame.width);
    /** @type {[import("../dom.js").Attributes, Outline | false | null | undefined][]} */
    const shapes = [
      [
        { class: "bv-histogram", fill: colour, opacity: 0.35 },
        histogram && ((scale) => this.bars(histogram, k, scale)),
      ],
      [
        { class: "bv-error", fill: colour, opacity: 0.8 },
        showsError(picture) && ((scale, intervals) => this.errors(k, scale, intervals)),
      ],
      [
        { class: "bv-curve", ...line, "stroke-width": 2.5 * this.zoom },
        contours && ((scale) => `M${whole(scale)}`),
      ],
      [
        { class: "bv-contour", ...line },
        contours && !picture.contours[0].mass && ((scale) => this.sigmaLines(k, scale)),
      ],
    ];
    return shapes.flatMap(([look, outline]) => (outline ? [{ path: svg("path", look), outline }] : []));
  }

  /**
   * Points of a class's curve between two pixels, closest together around its mean.
   * @param {number} k
   * @param {number} from
   * @param {number} to
   * @returns {(scale: number) => string}
   */
  curve(k, from, to) {
    const { x: mean, a, peak } = this.field.bells[k];
    const near = Array.from({ length: 101 }, (_, step) => mean + (step - 50) / 10 / Math.abs(a));
    const even = Array.from({ length: 21 }, (_, step) => from + ((to - from) * step) / 20);
    const xs = [...near.filter((x) => x > from && x < to), ...even].sort((left, right) => left - right);
    const starts = xs.map((x, i) => `${i ? "L" : ""}${coordinate(x)},`);
    const densities = xs.map((x) => Math.exp(peak - (a * (x - mean)) ** 2 / 2));
    return (scale) => {
      let path = "";
      for (let i = 0; i < xs.length; i++) path += starts[i] + coordinate(this.floor - scale * densities[i]);
      return path;
    };
  }

  /**
   * The areas under a class's curve where another class is decided.
   * @param {number} k
   * @param {number} scale
   * @param {Intervals} intervals
   */
  errors(k, scale, intervals) {
    return intervals
      .filter(({ decision }) => decision !== k && decision !== REJECTED)
      .map(({ from, to }) => `M${from},${this.floor}L${this.curve(k, from, to)(scale)}L${to},${this.floor}Z`)
      .join("");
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
   * @param {import("../records.js").Histogram} histogram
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
    const values = intervals.slice(1, 7).map(({ from, to }, i) => {
      // The next threshold, or the edge, would run through a label on the right.
      const isLeft = to - from < 60 * this.zoom;
      const place = { x: from + (isLeft ? -5 : 5), y: (17 + 16 * (i % 3)) * this.zoom };
      const text = thresholdText(scene, picture.axes[0], dataAt(this.frame, from, 0)[0]);
      return svg(
        "text",
        {
          ...place,
          class: "bv-cut bv-threshold",
          "font-weight": 600,
          "text-anchor": isLeft ? "end" : "start",
        },
        text,
      );
    });
    refill(this.labels, ...ticks, ...values);
  }
}
