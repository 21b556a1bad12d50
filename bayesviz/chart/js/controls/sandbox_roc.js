/** The sandbox's ROC curve, folded under the sliders, with a dot that follows the rule. */

import { assign, html, note, setText, svg } from "../dom.js";
import { fixed, percent, say } from "../format.js";
import { gaussianOf } from "../maths/normals.js";
import { rocCurve } from "../maths/roc.js";

/** The plot's side and its corner, in the drawing's own units. */
const [SIDE, LEFT, TOP] = [190, 54, 10];
const TICKS = [0, 0.25, 0.5, 0.75, 1];
/** @type {(x: number, y: number) => number[]} */
const placeOf = (x, y) => [LEFT + SIDE * x, TOP + SIDE * (1 - y)];

export class SandboxRoc {
  /** The Gaussians that the curve was drawn for, as text. */
  drawn = "";
  repaint = () => {};

  /** @param {import("../types.js").Scene} scene */
  constructor({ text, classes }) {
    this.text = text;
    this.names = { first: classes[0].name, second: classes[1].name };
    this.curve = svg("path", {
      class: "bv-roc-curve",
      fill: "none",
      stroke: classes[1].colour,
      "stroke-width": 2.5,
    });
    this.dot = svg("circle", { class: "bv-roc-dot", r: 5, fill: "currentColor" });
    this.area = html("strong");
    this.about = html("p");
    const drawing = svg(
      "svg",
      { viewBox: "0 0 260 242", role: "img", "aria-label": text.roc_title },
      this.axes(),
      this.curve,
      this.dot,
    );
    this.element = html(
      "details",
      { class: "bv-roc", ontoggle: () => this.repaint() },
      html("summary", {}, text.roc_title),
      drawing,
      this.area,
      this.about,
      note(text.roc_help),
    );
  }

  axes() {
    const { text, names } = this;
    const faint = { stroke: "currentColor", opacity: 0.2 };
    const marks = TICKS.flatMap((share) => {
      const [x, y] = placeOf(share, share);
      return [
        svg("path", { d: `M${x},${TOP}v${SIDE}M${LEFT},${y}h${SIDE}`, ...faint }),
        svg("text", { x, y: TOP + SIDE + 15 }, String(share)),
        svg("text", { x: LEFT - 6, y: y + 4, "text-anchor": "end" }, String(share)),
      ];
    });
    return svg(
      "g",
      { fill: "currentColor", "font-size": 12, "text-anchor": "middle" },
      ...marks,
      svg("path", {
        d: `M${placeOf(0, 0)}L${placeOf(1, 1)}`,
        ...faint,
        opacity: 0.5,
        "stroke-dasharray": "2 3",
      }),
      svg("text", { x: LEFT + SIDE / 2, y: TOP + SIDE + 34 }, say(text, "roc_false_alarms", names)),
      svg("text", { transform: `translate(13,${TOP + SIDE / 2}) rotate(-90)` }, say(text, "roc_hits", names)),
    );
  }

  /**
   * The curve takes too long to follow a handle, so it fades until that is let go.
   * @param {number[][]} normals
   * @param {number[][]} outcomes Of the present rule.
   * @param {boolean} reshaping
   */
  show(normals, outcomes, reshaping) {
    const { text, names, element } = this;
    this.repaint = () => this.show(normals, outcomes, reshaping);
    if (!element.open) return;
    if (!reshaping && this.drawn !== String(normals)) {
      const { points, area } = rocCurve(normals.map(gaussianOf));
      this.drawn = String(normals);
      assign(this.curve, { d: `M${points.map(([x, y]) => placeOf(x, y)).join("L")}` });
      setText(this.area, say(text, "roc_area", { area: fixed(area, normals[0].length === 2 ? 6 : 4) }));
    }
    for (const part of [this.curve, this.area]) part.style.opacity = reshaping ? "0.35" : "";
    const [falseAlarms, hits] = outcomes.map((row) => row[1]);
    const [cx, cy] = placeOf(falseAlarms, hits);
    assign(this.dot, { cx, cy });
    setText(
      this.about,
      say(text, "roc_now", { ...names, hits: percent(hits), false_alarms: percent(falseAlarms) }),
    );
  }
}
