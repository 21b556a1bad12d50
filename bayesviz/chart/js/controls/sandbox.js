/** The sandbox's board: Gaussians and points to drag, with the results for them. */

import { unpack } from "../arrays.js";
import { arrange, assign, button, classLabel, html, refill } from "../dom.js";
import { rounded, say } from "../format.js";
import { gaussianOf, isUsable, normalOf, shapeOf, tidy } from "../maths/normals.js";
import { Rule } from "../maths/rule.js";
import { explainSpot } from "../scene/explanation.js";
import { COLUMNS, holdsGaussians, trueNumbers } from "../scene/sandbox.js";
import { Board } from "./board.js";
import { Explain } from "./explain.js";
import { Handles } from "./handles.js";
import { SandboxFacts } from "./sandbox_facts.js";
import { SandboxRoc } from "./sandbox_roc.js";
import { examples } from "./sandbox_settings.js";
import { ShapeFields } from "./shapes.js";
import { Widgets } from "./widgets.js";

/** @typedef {import("../scene/sandbox.js").SandboxScene} Scene */
/** @typedef {import("../types.js").Edits} Edits */
/** @typedef {import("../types.js").Change} Change */

const DELETE = "delete";

/**
 * Rename the settings that the board's controls change: the sandbox has `shares` and `probe`.
 * @param {Change} change
 */
function asSandboxChange({ priors, point, row, spot, ...rest }) {
  const at = new Map(/** @type {[string, number][] | null | undefined} */ (point));
  const probe = at.size ? COLUMNS.slice(0, at.has("x2") ? 2 : 1).map((id) => at.get(id) ?? "") : null;
  return { ...rest, ...(priors !== undefined && { shares: priors }), ...(point !== undefined && { probe }) };
}

export class Sandbox extends Board {
  /** @type {Edits | undefined} Newer than the scene while a change is on its way. */
  edits;
  /** @type {number[][]} Each class's spreads and angle, also where the address holds its matrix. */
  shapes = [];
  /** @type {number | typeof DELETE | null} What a click does: add a point of this class, or delete one. */
  tool = null;
  reshaped = false;
  /** @type {ShapeFields | undefined} */
  fields;
  /** @type {SandboxFacts | undefined} */
  facts;
  /** @type {ReturnType<typeof trueNumbers> | undefined} Those of the last answer. */
  settled;
  /** @type {SandboxRoc | undefined} Only for two classes. */
  roc;
  /** @type {HTMLElement | undefined} Says that no more points can be edited. */
  full;

  /**
   * @param {HTMLElement} parent
   * @param {import("../types.js").Send} send
   * @param {import("../types.js").Pending} pending
   */
  constructor(parent, send, pending) {
    super(parent, (change) => send(asSandboxChange(change)), pending);
    this.edited = () => pending("gaussians", "normals", "added", "removed");
    this.tools = html("div", { class: "bv-heading" });
    this.examples = new Widgets(send, () => {});
    this.toolbar = html("div", { class: "bv-row bv-toolbar" });
    this.screen.prepend(this.toolbar);
    this.handles = new Handles({
      reshape: (k, shape) => this.reshape(k, shape),
      release: () => this.sendGaussians(),
      drop: (row, place) => this.dropped(row, place),
    });
    this.area.frame.append(this.handles.element);
    this.area.clicked = (hit) =>
      typeof this.tool === "number"
        ? this.edit(null, [this.tool + 1, ...hit.place])
        : this.area.click({ ...hit, rows: [] });
    this.area.painted = () => this.placeHandles();
  }

  /**
   * @param {Scene} scene
   * @param {import("../types.js").Result} result
   */
  updatePanels(scene, result) {
    const { classes, text, features, locked } = scene;
    const priors = this.priorsFor(scene);
    if (!this.edits || !(this.handles.busy || this.edited())) this.take(scene.sandbox);
    const edits = /** @type {Edits} */ (this.edits);
    const typed = {
      shape: (/** @type {number} */ k, /** @type {number[]} */ shape) => {
        this.reshape(k, shape);
        this.sendGaussians();
      },
      normal: (/** @type {number} */ k, /** @type {number[]} */ normal) => {
        this.setMatrix(k, normal);
        this.sendGaussians();
      },
    };
    this.fields = this.part(
      "fields",
      [classes, text, features.length],
      () => new ShapeFields(scene, edits, typed),
    );
    this.reshaped = String(edits.normals) !== String(scene.sandbox.normals);
    this.fields.show({ normals: edits.normals, shapes: this.shapes });
    for (const box of this.fields.element.querySelectorAll("td input"))
      assign(box, { disabled: holdsGaussians(locked) });
    this.facts = this.part("facts", [text], () => new SandboxFacts(text));
    const rule = new Rule(result.priors, scene);
    this.settled = this.part("numbers", [scene.key, result.priors, this.area.flat.panels.length], () => {
      const found = trueNumbers(scene.sandbox.normals.map(gaussianOf), rule);
      const [panel] = this.area.flat.panels;
      if (panel) this.facts?.write(scene, rule, found, panel.frame);
      return found;
    });
    this.explain = this.part("explain", [text, features.length], () => new Explain(scene, this.send, false));
    this.explain.scene = scene;
    const explanation = explainSpot(scene, edits.normals.map(gaussianOf), result.settings.probe);
    this.explain.show(explanation, null, result !== this.latest?.[1] || this.pending("probe"));
    const explains = !locked.includes("explain");
    this.roc = classes.length === 2 ? this.part("roc", [text], () => new SandboxRoc(scene)) : undefined;
    const roc = explains && this.roc?.element;
    // A lesson keeps it out of the way, unless its step speaks of it.
    const rocIsBeside = scene.quoted?.includes("roc_area") ?? true;
    if (roc && scene.quoted) roc.open = rocIsBeside;
    arrange(this.side, [
      priors.element,
      rocIsBeside && roc,
      this.fields.element,
      this.facts.beside,
      explains && this.explain.summary,
    ]);
    arrange(this.area.corner, [explains && this.explain.brief]);
    arrange(this.below, [
      !rocIsBeside && roc,
      explains && this.explain.element,
      explains && this.facts.below,
    ]);
    return priors;
  }

  /**
   * The row above the picture: the examples, and the tools for points.
   * @param {Scene} scene
   * @param {import("../types.js").Result} result
   */
  updateHeader(scene, result) {
    super.updateHeader(scene, result);
    const { classes, text, locked, rows } = scene;
    const offered = examples(scene.sandbox);
    const isPlain = new Rule(result.priors, scene).isPlain && new Set(result.priors).size === 1;
    const shown = offered.find(({ isShown }) => isShown && isPlain)?.name;
    /** @type {import("./widgets.js").Option[]} */
    const options = offered.map(({ name }) => [name, text[`sandbox.preset_${name}`]]);
    const choice = this.examples.select(
      "examples",
      text["sandbox.presets"],
      shown ? options : [[null, text["sandbox.presets"]], ...options],
      shown ?? null,
      (chosen) => offered.find(({ name }) => name === chosen)?.choose() ?? {},
      { hasLabel: false },
    );
    this.examples.finish();
    this.part("tools", [classes, text], () => this.buildTools(scene));
    assign(this.tools, { "data-no-points": rows.total === 0 });
    // An example sets the Gaussians, the priors and the costs.
    const hasExamples = !["view", "table", "model", "priors", "costs"].some((control) =>
      locked.includes(control),
    );
    const hasTools = !locked.includes("table") && (!scene.quoted || rows.total > 0);
    arrange(this.toolbar, [hasExamples && choice, hasTools && this.tools]);
  }

  /** @param {Edits} edits */
  take(edits) {
    this.edits = structuredClone(edits);
    // A matrix does not say which axis is the first, so a shape that still fits it stays.
    const fitting = (/** @type {number[]} */ normal, /** @type {number} */ k) =>
      this.shapes[k] && String(tidy(normalOf(this.shapes[k]))) === String(normal)
        ? this.shapes[k]
        : shapeOf(normal);
    this.shapes = this.edits.shapes ?? edits.normals.map(fitting);
  }

  /** @param {Scene} scene */
  buildTools({ classes, text }) {
    this.tool = null;
    const tools = [...classes.keys(), /** @type {typeof DELETE} */ (DELETE)];
    const buttons = tools.map((tool) => {
      const choose = () => {
        this.tool = this.tool === tool ? null : tool;
        for (const [index, each] of buttons.entries())
          assign(each, { "aria-pressed": String(tools[index] === this.tool) });
      };
      if (tool === DELETE)
        return button(text.point_delete, choose, { "aria-pressed": "false", "data-deletes": true });
      const adder = button("", choose, {
        "aria-pressed": "false",
        "aria-label": say(text, "point_add", classes[tool]),
      });
      return refill(adder, classLabel(classes[tool]));
    });
    this.full = html("p", { class: "bv-warning", role: "alert", hidden: true }, text.points_full);
    refill(this.tools, html("span", {}, text.point_tools), ...buttons, this.full);
  }

  /**
   * @param {number} k
   * @param {number[]} shape
   */
  reshape(k, shape) {
    const { edits } = this;
    const normal = tidy(normalOf(shape));
    if (!edits || !isUsable(normal, edits.limits)) return;
    const { farthest, thinnest } = edits.limits;
    // The address's shorter form has narrower limits.
    if (shape.some((value) => Math.abs(value) > farthest) || Math.min(shape[2], shape[3]) < thinnest)
      edits.shapes = null;
    this.set(k, shape, normal);
  }

  /**
   * @param {number} k
   * @param {number[]} normal
   */
  setMatrix(k, normal) {
    if (!this.edits) return;
    const d = normal.length === 2 ? 1 : 2;
    const moved = [...normal.slice(0, d), ...this.shapes[k].slice(d)];
    const sameMatrix = String(normal.slice(d)) === String(this.edits.normals[k].slice(d));
    if (sameMatrix && this.edits.shapes) return this.reshape(k, moved);
    this.edits.shapes = null;
    this.set(k, sameMatrix ? moved : shapeOf(normal), normal);
  }

  /**
   * @param {number} k
   * @param {number[]} shape
   * @param {number[]} normal
   */
  set(k, shape, normal) {
    if (!this.edits) return;
    this.shapes[k] = shape;
    this.edits.normals[k] = normal;
    this.reshaped = true;
    this.frameRequest ||= requestAnimationFrame(() => this.paint());
  }

  sendGaussians() {
    const { edits, shapes } = this;
    const before = this.scene?.sandbox;
    if (!edits) return;
    // Matrices that came from shapes have digits that nobody typed.
    const normals = edits.normals.map((normal, k) =>
      before?.shapes && String(normal) === String(before.normals[k]) ? tidy(normalOf(shapes[k])) : normal,
    );
    this.send(edits.shapes ? { gaussians: shapes, normals: null } : { gaussians: null, normals });
  }

  paint() {
    const { edits, area, scene, result, priors, explain, settled } = this;
    const picture = area.flat.drawing?.picture;
    if (!edits || !scene || !result || !priors || !explain || !settled) return;
    const gaussians = edits.normals.map(gaussianOf);
    if (this.reshaped && picture?.panels[0].gaussians.length === gaussians.length) {
      picture.panels[0].gaussians = gaussians;
      area.flat.arrange();
      this.fields?.show({ normals: edits.normals, shapes: this.shapes });
    }
    explain.explanation = explainSpot(scene, gaussians, result.settings.probe);
    super.paint();
    const rule = new Rule(priors.values, scene);
    const isMoving = this.ahead || this.reshaped || this.edited();
    const found = isMoving ? trueNumbers(gaussians, rule, true) : settled;
    this.facts?.show(scene, rule, found, isMoving);
    this.roc?.show(edits.normals, found.outcomes, this.reshaped);
    // The sample belongs to the last shapes until the host has answered.
    assign(this.element, { "data-reshaped": this.reshaped });
  }

  placeHandles() {
    const [panel] = this.area.flat.panels;
    if (panel && this.edits) this.handles.show(panel, this.shapes, this.edits.limits);
  }

  /**
   * @param {number} row
   * @param {number[] | null} place Null if the point was clicked and not moved.
   */
  dropped(row, place) {
    if (!this.scene) return;
    const { numbers, truth } = this.scene.rows;
    if (this.tool === DELETE) this.edit(unpack(numbers)[row], null);
    else if (place) this.edit(unpack(numbers)[row], [unpack(truth)[row] + 1, ...place]);
    else
      this.area.explain({
        point: this.scene.features.map(({ id, values }) => [id, values && unpack(values)[row]]),
      });
  }

  /**
   * Delete a point, add one, or both, which moves it.
   * @param {number | null} number
   * @param {number[] | null} point
   */
  edit(number, point) {
    if (!this.edits || !this.full) return;
    const { sample, limits } = this.edits;
    let { added, removed } = this.edits;
    if (number !== null && number <= sample) removed = [...removed, number];
    else if (number !== null) {
      const shown = String(this.scene?.sandbox?.added[number - sample - 1]);
      const index = added.findIndex((each) => String(each) === shown);
      added = added.filter((_, i) => i !== index);
    }
    if (point) {
      const [k, ...place] = point;
      const axes = this.scene?.picture?.axes ?? [];
      added = [
        ...added,
        [k, ...place.map((value, i) => (axes[i] ? rounded(value, Math.max(axes[i].decimals, 2)) : 0))],
      ];
    }
    this.full.hidden = Math.max(added.length, removed.length) <= limits.edits;
    if (!this.full.hidden) return;
    Object.assign(this.edits, { added, removed });
    this.send({ added, removed });
    this.paint();
  }
}
