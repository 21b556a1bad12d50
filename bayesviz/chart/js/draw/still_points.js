/**
 * A copy of Plotly's points on a canvas, which stands in for them during a drag.
 *
 * They do not move, but on every frame that moves a slider Chromium sorts each of them into a layer anew.
 */

import { assign, html } from "../dom.js";

/** With fewer points than this, SVG is quicker than a canvas. */
const MANY = 400;

export class StillPoints {
  canvas = html("canvas", { class: "bv-still", "aria-hidden": "true" });
  /** @type {boolean | undefined} Whether the canvas has the present points. Unknown until the next drag. */
  copied;

  /** @param {HTMLElement} graph */
  constructor(graph) {
    this.graph = graph;
  }

  /** Plotly has drawn again. */
  forget() {
    this.copied = undefined;
    this.canvas.remove();
    this.show(false);
  }

  /** @param {boolean} dragged */
  show(dragged) {
    if (dragged && this.copied === undefined) {
      this.copied = this.graph.querySelectorAll(".point").length >= MANY;
      if (this.copied) this.copy();
    }
    assign(this.graph, { "data-still": dragged && this.copied });
  }

  copy() {
    const { graph, canvas } = this;
    const { left, top, width, height } = graph.getBoundingClientRect();
    const scale = devicePixelRatio;
    Object.assign(canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
    assign(canvas, { style: `width:${canvas.width / scale}px;height:${canvas.height / scale}px` });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** @type {Record<string, Path2D>} */
    const symbols = {};
    for (const subplot of graph.querySelectorAll(".cartesianlayer > .subplot")) {
      const area = graph.querySelector(`.drag[data-subplot=${subplot.classList[1]}]`);
      if (!area) continue;
      const box = area.getBoundingClientRect();
      const [x0, y0] = [scale * (box.left - left), scale * (box.top - top)];
      pen.save();
      pen.beginPath();
      pen.rect(x0, y0, scale * box.width, scale * box.height);
      pen.clip();
      for (const point of /** @type {NodeListOf<SVGElement>} */ (subplot.querySelectorAll(".point"))) {
        const [x, y] = (point.getAttribute("transform")?.match(/[-+.\de]+(?=[,)])/g) ?? []).map(Number);
        const d = point.getAttribute("d") ?? "";
        const { opacity, fill, stroke, strokeWidth } = point.style;
        symbols[d] ??= new Path2D(d);
        pen.setTransform(scale, 0, 0, scale, x0 + scale * x, y0 + scale * y);
        pen.globalAlpha = Number(opacity);
        pen.fillStyle = fill;
        pen.fill(symbols[d]);
        if (!Number.parseFloat(strokeWidth)) continue;
        pen.lineWidth = Number.parseFloat(strokeWidth);
        pen.strokeStyle = stroke;
        pen.stroke(symbols[d]);
      }
      pen.restore();
    }
    graph.append(canvas);
  }
}
