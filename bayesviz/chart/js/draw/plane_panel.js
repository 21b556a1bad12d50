/** A panel with two axes: regions, and each class's contours and mean. */

import { unpack } from "../arrays.js";
import { assign, svg } from "../dom.js";
import { Field, point } from "../maths/field.js";
import { paths } from "../maths/outlines.js";
import { Tracer } from "../maths/regions.js";
import { Panel } from "./panel.js";
import { cross } from "./strokes.js";

export class PlanePanel extends Panel {
  /**
   * @param {import("../types.js").Panel} panel
   * @param {import("../types.js").Frame} frame
   * @param {import("./panel.js").Drawing} drawing
   * @param {Panel[]} earlier The picture's panels so far.
   */
  constructor(panel, frame, drawing, earlier) {
    const { picture, scene } = drawing;
    const places = [panel.x, Number(panel.y)].map((axis) => unpack(picture.axes[axis].values));
    super(panel, frame, drawing, places);
    const mirror = earlier.find((other) => other instanceof PlanePanel && other.mirrors(this));
    /** @type {PlanePanel | undefined} The same pair the other way round, whose outlines serve here too. */
    this.mirror = /** @type {PlanePanel | undefined} */ (mirror);
    /** @type {Tracer} */
    this.tracer = this.mirror?.tracer ?? new Tracer(this.field);
    this.fittedTracer = panel.fitted && new Tracer(new Field(panel.fitted, frame));
    if (picture.dashed === "frequencies")
      assign(this.reference, { d: this.traced(drawing.atFrequencies).boundary });
    if (!picture.hide.includes("contours")) {
      this.bells.append(...scene.classes.map(({ colour }, k) => this.contours(k, colour)));
    }
  }

  /**
   * A zoom moves one column and one row of the pairs, and ends the likeness there.
   * @param {Panel} other
   */
  mirrors({ panel, frame }) {
    const [ours, theirs] = [
      [this.panel.x, this.panel.y, this.frame.xRange, this.frame.yRange],
      [panel.y, panel.x, frame.yRange, frame.xRange],
    ];
    return String(ours) === String(theirs);
  }

  /** @param {import("../maths/rule.js").Rule} rule */
  traced(rule, rough = false) {
    const loops = this.tracer.trace(rule, rough);
    if (!this.mirror) return paths(loops);
    const [{ width, height }, theirs] = [this.frame, this.mirror.frame];
    return paths(loops, (x, y) => point(width * (1 - y / theirs.height), height * (1 - x / theirs.width)));
  }

  /**
   * @param {number} k
   * @param {string} stroke
   */
  contours(k, stroke) {
    const { x, y } = this.field.bells[k];
    const { kind, handles } = this.drawing.picture;
    const rings = this.drawing.picture.contours.map(({ mass, radius }) =>
      svg("path", {
        class: "bv-contour",
        "data-mass": mass,
        d: this.field.contour(k, radius),
        ...this.strokes.contour,
        stroke,
      }),
    );
    // It must fit on a handle, and in a small panel it must not hide the cloud.
    const size = (handles || kind === "pairs" ? 4.5 : 8) * this.zoom;
    this.above.append(
      svg("path", { class: "bv-mean", d: this.holds(x, y) && cross(x, y, size), ...this.strokes.mean }),
    );
    return svg("g", { "data-class": k }, ...rings);
  }

  /** @param {import("./panel.js").State} state */
  paint(state) {
    const { rule, dragged } = state;
    this.paintRegions(rule, this.traced(rule, dragged));
    this.paintResamples(state, (field) => paths(new Tracer(field).trace(rule, true)).boundary);
    if (this.fittedTracer) assign(this.reference, { d: paths(this.fittedTracer.trace(rule)).boundary });
    if (this.drawing.picture.kind === "slice") {
      // A class that the hidden values make unlikely has no region here, so its contours must fade too.
      const given = rule.posterior(this.panel.gaussians.map(({ logWeight }) => logWeight));
      for (const [k, group] of [...this.bells.children].entries()) {
        const opacity = (0.08 + 0.92 * Math.sqrt(given[k])).toFixed(2);
        for (const part of [group, this.above.children[k]]) assign(part, { opacity });
      }
    }
    return super.paint(state);
  }
}
