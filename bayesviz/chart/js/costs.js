/** The cost matrix, to be edited in place. */

import { button, classLabel, html } from "./dom.js";
import { say } from "./format.js";

export class CostEditor {
  /**
   * @param {{classes: import("./types.js").ClassStyle[], text: import("./types.js").Texts}} scene
   * @param {import("./types.js").Send} send
   */
  constructor({ classes, text }, send) {
    const edited = () => {
      if (!this.boxes.flat().every((box) => box.reportValidity())) return;
      const plain = this.boxes.every((row, i) =>
        row.every((box, j) => box.valueAsNumber === Number(i !== j)),
      );
      send({ costs: plain ? null : this.boxes.flat().map((box) => box.valueAsNumber) });
    };
    this.boxes = classes.map((truth) =>
      classes.map((decision) => {
        const title = say(text, "cost_of", { truth: truth.name, decision: decision.name });
        return html("input", {
          type: "number",
          step: "any",
          min: -1e12,
          max: 1e12,
          required: true,
          title,
          "aria-label": title,
          onchange: edited,
        });
      }),
    );
    const head = html(
      "thead",
      {},
      html(
        "tr",
        {},
        html("td"),
        html("th", { scope: "colgroup", colspan: classes.length }, text.cost_decision),
      ),
      html(
        "tr",
        {},
        html("th", { scope: "col" }, text.cost_truth),
        ...classes.map((style) => html("th", { scope: "col", class: "bv-upright" }, classLabel(style))),
      ),
    );
    const rows = classes.map((style, i) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, classLabel(style)),
        ...this.boxes[i].map((box) => html("td", {}, box)),
      ),
    );
    const table = html("table", {}, head, html("tbody", {}, ...rows));
    this.element = html(
      "div",
      { class: "bv bv-costs" },
      html("div", { class: "bv-scroll" }, table),
      button(text.cost_reset, () => send({ costs: null })),
    );
  }

  /** @param {number[] | null} costs Row by row. */
  show(costs) {
    for (const [i, row] of this.boxes.entries()) {
      for (const [j, box] of row.entries()) {
        if (box !== document.activeElement)
          box.valueAsNumber = costs ? costs[i * row.length + j] : Number(i !== j);
      }
    }
  }
}
