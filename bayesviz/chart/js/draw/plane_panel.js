/** A panel with two axes: regions, and each class's contours and mean. */

import { unpack } from "../arrays.js";
import { assign, svg } from "../dom.js";
import { Field } from "../maths/field.js";
import { paths } from "../maths/outlines.js";
import { Tracer } from "../maths/regions.js";
import { Panel } from "./panel.js";
import { cross } from "./strokes.js";

export class PlanePanel extends Panel {
  /**
   * @param {import("../types.js").Panel} panel
   * @param {import("../types.js").Frame} frame
   * @param {import("./panel.js").Drawing} drawing
   */
  constructor(panel, frame, drawing) {
    const { picture, scene } = drawing;
    const places = [panel.x, Number(panel.y)].map((axis) => unpack(picture.axes[axis].values));
    super(panel, frame, drawing, places);
    this.tracer = new Tracer(this.field);
    this.fittedTracer = panel.fitted && new Tracer(new Field(panel.fitted, frame));
    if (picture.dashed === "frequencies")
      assign(this.reference, { d: paths(this.tracer.trace(drawing.atFrequencies)).boundary });
    if (!picture.hide.includes("contours")) {
      this.bells.append(...scene.classes.map(({ colour }, k) => this.contours(k, colour)));
    }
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
    this.paintRegions(rule, paths(this.tracer.trace(rule, dragged)));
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
