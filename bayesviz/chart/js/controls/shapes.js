/** The boxes for each sandbox Gaussian: its mean and matrix as a book prints them, and its spreads and angle. */

import { assign, classLabel, html, refill, warning } from "../dom.js";
import { say, short } from "../format.js";
import { isUsable } from "../maths/normals.js";
import { between, NumberBox, notice } from "./number_box.js";

/** @typedef {import("../types.js").Edits} Edits */
/** @typedef {[form: "normal" | "shape", index: number, name: string]} Cell Which number a box holds. */

/** @type {Cell[][]} */
const IN_PLANE = [
  [
    ["normal", 0, "x"],
    ["normal", 2, "11"],
    ["normal", 3, "12"],
    ["shape", 2, "first"],
    ["shape", 4, "angle"],
  ],
  [
    ["normal", 1, "y"],
    ["normal", 3, "21"],
    ["normal", 4, "22"],
    ["shape", 3, "second"],
  ],
];
/** @type {Cell[][]} */
const ON_LINE = [
  [
    ["normal", 0, "mean"],
    ["normal", 1, "variance"],
    ["shape", 1, "deviation"],
  ],
];

export class ShapeFields {
  /** @type {Map<number, {typed: number[], over: string}>} By class: a typed matrix that is not yet a valid covariance. */
  drafts = new Map();
  /** @type {{normals: number[][], shapes: number[][]}} */
  shown = { normals: [], shapes: [] };

  /**
   * @param {Pick<import("../types.js").Scene, "classes" | "frequencies" | "text">} scene
   * @param {Edits} edits
   * @param {Record<Cell[0], (k: number, numbers: number[]) => void>} typed
   */
  constructor({ classes, text }, { normals, limits }, typed) {
    const cells = normals[0].length === 2 ? ON_LINE : IN_PLANE;
    const group = { text, notice: notice() };
    const [least, most] = limits.variances.map(Math.sqrt);
    /** @type {(cell: Cell) => import("./number_box.js").Kind} */
    const kindOf = ([form, index, name]) => {
      if (form === "shape")
        return name === "angle"
          ? between(text, -360, 360)
          : { min: least, max: most, advice: text.type_spread };
      const isMean = 2 * index + 1 < normals[0].length;
      return isMean ? between(text, -limits.mean, limits.mean) : between(text, -(most ** 2), most ** 2);
    };
    /** @type {(k: number, cell: Cell, value: number) => void} */
    const entered = (k, [form, index], value) => {
      const normal = this.shown.normals[k];
      const numbers = (form === "shape" ? this.shown.shapes[k] : (this.drafts.get(k)?.typed ?? normal)).with(
        index,
        value,
      );
      this.drafts.delete(k);
      if (form === "shape" || isUsable(numbers, limits)) typed[form](k, numbers);
      else this.drafts.set(k, { typed: numbers, over: String(normal) });
      this.show(this.shown);
    };
    this.scene = { classes, text };
    this.problems = html("div", { role: "alert" });
    this.boxes = classes.map((style, k) =>
      cells.map((row) =>
        row.map((cell) => {
          const title = say(text, `shape_${cell[2]}_of`, style);
          return {
            cell,
            box: new NumberBox(group, kindOf(cell), { title, "aria-label": title }, (value) =>
              entered(k, cell, value),
            ),
          };
        }),
      ),
    );
    const headings =
      cells === ON_LINE
        ? { μ: 1, "σ²": 1, σ: 1 }
        : { μ: 1, Σ: 2, [text.shape_spreads]: 1, [text.shape_angle]: 1 };
    const head = Object.entries(headings).map(([title, colspan], index) =>
      html("th", { scope: "col", colspan, "data-form": index > 1 && "shape" }, title),
    );
    this.bodies = classes.map((style, k) =>
      html(
        "tbody",
        {},
        ...this.boxes[k].map((row, index) =>
          html(
            "tr",
            {},
            !index && html("th", { scope: "rowgroup", rowspan: cells.length }, classLabel(style)),
            ...row.map(({ cell, box }) =>
              html("td", { "data-cell": cell[2], "data-form": cell[0] }, box.element),
            ),
          ),
        ),
      ),
    );
    const table = html(
      "table",
      { class: "bv-shapes" },
      html("thead", {}, html("tr", {}, html("td"), ...head)),
      ...this.bodies,
    );
    const showShapes = html("input", {
      type: "checkbox",
      onchange: () => assign(table, { "data-shapes": showShapes.checked }),
    });
    const words = text[cells === ON_LINE ? "show_deviations" : "show_shapes"];
    // A phone has room for the picture, the priors and the result, and no more.
    this.element = html(
      "details",
      { class: "bv-gaussians", open: !matchMedia("(max-width: 600px)").matches },
      html("summary", {}, text[cells === ON_LINE ? "gaussians_on_line" : "gaussians_in_plane"]),
      table,
      html("label", { class: "bv-switch" }, showShapes, words),
      group.notice,
      this.problems,
    );
  }

  /** @param {{normals: number[][], shapes: number[][]}} gaussians */
  show({ normals, shapes }) {
    this.shown = { normals, shapes };
    for (const [k, rows] of this.boxes.entries()) {
      // A draft waits for its other entries, until the class is changed in some other way.
      if (this.drafts.get(k)?.over !== String(normals[k])) this.drafts.delete(k);
      const numbers = { normal: this.drafts.get(k)?.typed ?? normals[k], shape: shapes[k] };
      for (const {
        cell: [form, index],
        box,
      } of rows.flat()) {
        const value = Math.abs(numbers[form][index]) < 1e-14 ? 0 : numbers[form][index];
        const exact = short(value);
        box.show(
          value,
          exact.length < 8 || (form === "normal" && 2 * index + 1 < normals[k].length)
            ? exact
            : short(value, 4),
        );
      }
      assign(this.bodies[k], { "data-draft": this.drafts.has(k) });
    }
    refill(this.problems, ...[...this.drafts].map(([k, { typed }]) => warning(this.matrixProblem(k, typed))));
  }

  /**
   * @param {number} k
   * @param {number[]} normal
   */
  matrixProblem(k, normal) {
    const { text, classes } = this.scene;
    const [across, both, up] = normal.length === 2 ? [normal[1], 0, 1] : normal.slice(2);
    const limit = Math.sqrt(across * up);
    const key =
      Math.min(across, up) <= 0
        ? "no_variance"
        : Math.abs(both) > 0.999 * limit
          ? "not_definite"
          : "tiny_variance";
    return say(text, key, { name: classes[k].name, limit: short(limit, 4) });
  }
}
