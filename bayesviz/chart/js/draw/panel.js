/** What every panel paints beneath Plotly's points: regions, boundaries, and marks around rows. */

import { unpack } from "../arrays.js";
import { assign, html, refill, svg } from "../dom.js";
import { Field, pixelX, pixelY } from "../maths/field.js";
import { largest, REJECTED, Rule } from "../maths/rule.js";
import { quotedOfClasses } from "../scene/quoted.js";
import { drawnArrows } from "./arrows.js";
import {
  crosshairs,
  diamond,
  MANY_POINTS,
  markerScale,
  ring,
  square,
  strokes,
  UNDECIDED,
} from "./strokes.js";

/** @typedef {import("../types.js").Frame} Frame */
/**
 * @typedef {object} Drawing What all the panels of a picture share.
 * @property {import("../types.js").Scene} scene
 * @property {import("../types.js").Picture} picture
 * @property {import("./plot.js").Theme} theme
 * @property {Rule} atFrequencies
 *
 * @typedef {object} State What changes during a drag.
 * @property {Rule} rule
 * @property {Int8Array} decisions Of the rows, by the classifier on all ticked features.
 * @property {Record<string, number> | undefined} place The point being explained.
 * @property {boolean} [dragged] True while a prior is being dragged. Boundaries are then traced roughly.
 * @property {boolean} [hurried] True in a frame of a drag that moves only the regions, and not words or marks.
 */

const FADE_PIXELS = 4;

export class Panel {
  /**
   * @param {import("../types.js").Panel} panel
   * @param {Frame} frame
   * @param {Drawing} drawing
   * @param {ArrayLike<number>[]} places The drawn rows' x and y, in the frame's units.
   */
  constructor(panel, frame, drawing, [xs, ys]) {
    const { scene, picture, theme } = drawing;
    this.panel = panel;
    this.frame = frame;
    this.drawing = drawing;
    this.field = new Field(panel.gaussians, frame);
    this.xs = Float64Array.from(xs, (x) => pixelX(frame, x));
    this.ys = Float64Array.from(ys, (y) => pixelY(frame, y));
    this.zoom = theme.zoom * (picture.kind === "pairs" ? 0.62 : 1);
    this.markZoom =
      this.zoom *
      markerScale(
        xs.length,
        (frame.width * (picture.kind === "pairs" ? picture.axes.length : 1)) / theme.zoom,
      );
    this.strokes = strokes(this.zoom);

    const shaded = picture.shading === "posterior";
    const fills = [...scene.classes.map(({ colour }) => colour).entries(), [REJECTED, UNDECIDED]];
    this.regions = new Map(
      fills.map(([decision, fill]) => {
        const opacity = decision === REJECTED ? 0.42 : shaded ? 0.36 : theme.dark ? 0.22 : 0.15;
        const name = decision === REJECTED ? "bv-region bv-undecided" : "bv-region";
        return [
          decision,
          svg("path", { class: name, "data-decision": decision, fill, "fill-opacity": opacity }),
        ];
      }),
    );
    this.fadeLayer = shaded ? html("canvas", { style: "display:block;width:100%;height:100%" }) : null;
    this.bells = svg("g");
    this.resamples = svg("g");
    /** The priors under which the resamples' boundaries were traced. */
    this.resampledAt = "";
    this.reference = svg("path", { class: "bv-reference", ...this.strokes.reference });
    this.boundary = svg("path", { class: "bv-boundary", ...this.strokes.boundary });
    this.wrong = svg("path", { class: "bv-wrong", ...strokes(this.markZoom).wrong });
    this.differs = svg("path", { class: "bv-differs", ...strokes(this.markZoom).differs });
    this.referred = svg("path", { class: "bv-referred", ...strokes(this.markZoom).referred });
    // Hundreds of diamonds blur into one another, so they are fainter.
    if (xs.length > MANY_POINTS)
      assign(this.differs, { "stroke-dasharray": null, "stroke-width": 1, "stroke-opacity": 0.4 });

    const { left: x, top: y, width, height } = frame;
    const fadeLayer = this.fadeLayer && svg("foreignObject", { width, height }, this.fadeLayer);
    /** @type {(layer: string, elements: (SVGElement | null)[]) => (SVGElement | null)[]} */
    const unlessHidden = (layer, elements) => (picture.hide.includes(layer) ? [] : elements);
    this.element = svg(
      "svg",
      { class: "bv-panel", x, y, width, height },
      ...unlessHidden("regions", [...this.regions.values(), fadeLayer]),
      this.bells,
      ...unlessHidden("regions", [this.resamples, this.reference, this.boundary]),
      svg("rect", { width, height, fill: "none", stroke: "currentColor", opacity: 0.3 }),
    );
    // Marks lie above the points: a crowd of those would hide them.
    const halo = svg("path", { fill: "none", stroke: theme.background, "stroke-width": 6 * this.zoom });
    this.crosshairs = [halo, svg("path", { class: "bv-chosen", ...this.strokes.chosen })];
    this.above = svg("g");
    this.notes = svg("g", {
      class: "bv-cut",
      fill: "currentColor",
      "font-size": 14 * this.zoom,
      "font-weight": 600,
    });
    this.overlay = svg(
      "svg",
      { x, y, width, height },
      this.differs,
      ...(showsRings(drawing) ? [this.referred, this.wrong] : []),
      this.above,
      picture.arrows && drawnArrows(picture.arrows, frame, theme, this.obstacles()),
      ...this.crosshairs,
      this.notes,
    );
  }

  /**
   * @param {State} state
   * @returns {number} How many drawn rows lie in another region than the one they are decided into.
   */
  paint(state) {
    const { rule, decisions, place } = state;
    if (this.fadeLayer) this.paintFadeLayer(this.fadeLayer, rule);
    if (state.hurried) return 0;
    const { scene, picture } = this.drawing;
    const truth = unpack(scene.rows.truth);
    const compares = ["marginal", "slice", "fisher"].includes(picture.kind);
    const diamonds = showsDiamonds(picture);
    const { heldOut } = scene.rows;
    const marking = scene.marks === "sure" ? new Rule(scene.frequencies, { reject: 0.99 }) : rule;
    const marked = heldOut && scene.marks !== "training" ? marking.decideAll(unpack(heldOut)) : decisions;
    let [wrong, referred, differs, differing] = ["", "", "", 0];
    for (let row = 0; row < this.xs.length; row++) {
      const [x, y, decision] = [this.xs[row], this.ys[row], decisions[row]];
      if (marked[row] !== truth[row] && this.holds(x, y)) {
        if (marked[row] !== REJECTED)
          wrong += ring(Math.round(x * 10) / 10, Math.round(y * 10) / 10, 8 * this.markZoom);
        else if (scene.marks === "held_out") referred += square(x, y, 6 * this.markZoom);
      }
      if (compares && decision !== rule.decide(this.field.at(x, y))) {
        differing++;
        if (diamonds && this.holds(x, y)) differs += diamond(x, y, 15 * this.markZoom);
      }
    }
    assign(this.wrong, { d: wrong });
    assign(this.referred, { d: referred });
    assign(this.differs, { d: differs });
    const d = this.chosenPath(place ?? {});
    for (const path of this.crosshairs) assign(path, { d });
    if (scene.quoted) refill(this.notes, ...this.classNotes(state));
    return differing;
  }

  /** What a label should not cover: any point, and least of all a mean or a wrong row. */
  obstacles() {
    const { scene, atFrequencies } = this.drawing;
    const rule = scene.priors ? new Rule(scene.priors, scene) : atFrequencies;
    const [decisions, truth] = [rule.decideAll(unpack(scene.rows.training)), unpack(scene.rows.truth)];
    return [
      ...Array.from(this.xs, (x, row) => ({ x, y: this.ys[row], matters: decisions[row] !== truth[row] })),
      ...this.field.bells.map(({ x, y }) => ({ x, y, matters: true })),
    ];
  }

  /**
   * What a lesson quotes of each class, in a top corner. On a line, the vertical scale has the left one.
   * @param {State} state
   */
  classNotes(state) {
    const { classes } = this.drawing.scene;
    const place = this.panel.y === null ? { x: this.frame.width - 10, "text-anchor": "end" } : { x: 10 };
    return quotedOfClasses(this.drawing, state).map((note, k) => {
      const glyph = svg("tspan", { fill: classes[k].colour }, classes[k].glyph);
      return note && svg("text", { ...place, y: (22 + 19 * k) * this.zoom }, glyph, ` ${note}`);
    });
  }

  /** @type {(x: number, y: number) => boolean} */
  holds = (x, y) => x >= 0 && x <= this.frame.width && y >= 0 && y <= this.frame.height;

  /**
   * @param {Rule} rule
   * @param {{regions: Map<number, string>, boundary: string}} traced
   */
  paintRegions(rule, { regions, boundary }) {
    for (const [decision, path] of this.regions) assign(path, { d: regions.get(Number(decision)) ?? "" });
    assign(this.boundary, { d: boundary });
    assign(this.reference, { visibility: showsReference(this.drawing, rule) ? null : "hidden" });
  }

  /**
   * So many boundaries would slow a drag, so they are taken away until it ends.
   * @param {State} state
   * @param {(field: Field) => string} boundaryOf
   */
  paintResamples({ rule, dragged }, boundaryOf) {
    const { resamples } = this.drawing.picture;
    const priors = dragged ? "" : String(rule.priors);
    if (!resamples || priors === this.resampledAt) return;
    this.resampledAt = priors;
    const look = { class: "bv-resample", ...this.strokes.resample };
    const fields = dragged ? [] : resamples.fits.map((gaussians) => new Field(gaussians, this.frame));
    refill(this.resamples, ...fields.map((field) => svg("path", { ...look, d: boundaryOf(field) })));
  }

  /**
   * Sights on the explained point, or a line where only one of its coordinates was measured.
   * @param {Record<string, number>} place
   */
  chosenPath(place) {
    const { frame, panel } = this;
    const { axes } = this.drawing.picture;
    const x = pixelX(frame, place[axes[panel.x].id]);
    const y = panel.y === null ? Number.NaN : pixelY(frame, place[axes[panel.y].id]);
    if (Number.isNaN(y)) return Number.isNaN(x) ? "" : `M${x},0V${frame.height}`;
    return Number.isNaN(x)
      ? `M0,${y}H${frame.width}`
      : crosshairs(x, y, (this.xs.length > MANY_POINTS ? 14 : 9) * this.zoom);
  }

  /**
   * Fade the regions towards the background where the largest posterior is low. The fading is smooth, so it
   * can be coarse while the regions' edges stay crisp.
   * @param {HTMLCanvasElement} canvas
   * @param {Rule} rule
   */
  paintFadeLayer(canvas, rule) {
    const { width, height } = this.frame;
    canvas.width = Math.ceil(width / FADE_PIXELS);
    canvas.height = this.panel.y === null ? 1 : Math.ceil(height / FADE_PIXELS);
    const [columns, rows] = [canvas.width, canvas.height];
    const image = new ImageData(columns, rows);
    const most = 1 - 1 / rule.priors.length;
    for (let j = 0; j < rows; j++) {
      for (let i = 0; i < columns; i++) {
        const posterior = rule.posterior(
          this.field.at(((i + 0.5) * width) / columns, ((j + 0.5) * height) / rows),
        );
        image.data[4 * (j * columns + i) + 3] = (255 * (1 - largest(posterior))) / most;
      }
    }
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.putImageData(image, 0, 0);
    context.globalCompositeOperation = "source-in";
    context.fillStyle = this.drawing.theme.background;
    context.fillRect(0, 0, columns, rows);
  }

  /**
   * The drawn rows under the pointer, nearest first. Rounded measurements often put several in one place.
   * @param {number} x
   * @param {number} y
   */
  rowsNear(x, y) {
    if (this.drawing.picture.hide.includes("points")) return [];
    const distances = this.xs.map((rowX, row) => Math.hypot(rowX - x, this.ys[row] - y));
    const nearest = Math.min(...distances);
    return nearest > 9 * this.zoom ? [] : [...distances.keys()].filter((row) => distances[row] === nearest);
  }
}

/** @param {Pick<Drawing, "scene" | "picture">} drawing */
export const showsRings = ({ scene, picture }) =>
  scene.rows.total > 0 && !picture.hide.includes("points") && !scene.conceal.includes("model");

/**
 * In a slice most rows are off the plane, and their fading already says so.
 * @param {import("../types.js").Picture} picture
 */
export const showsDiamonds = ({ kind, hide, show }) =>
  ["marginal", "fisher"].includes(kind) && !hide.includes("points") && show.includes("diamonds");

/**
 * The boundary at the data's own priors is dashed only where it is not the present one.
 * @param {Drawing} drawing
 * @param {Rule} rule
 */
function showsReference({ scene, picture }, rule) {
  if (picture.dashed !== "frequencies") return Boolean(picture.dashed);
  return rule.priors.some((prior, k) => Math.abs(prior - scene.frequencies[k]) > 1e-7);
}
