/** "Why this class?": a short answer beside the map, and the whole working beneath it. */

import "./decimal_comma.js";
import { button, html, refill } from "./dom.js";
import { say, short } from "./format.js";
import { decisionSentence, flipSentence, formulas, posteriorBars, termsTable } from "./working.js";

const NOTHING = { row: null, point: null, spot: null };

/**
 * The change that explains one thing and forgets the last.
 * @param {import("./types.js").Change} target
 */
export const explaining = (target) => ({ ...NOTHING, ...target });

export class Explain {
  /** @type {import("./types.js").Explanation | null} */
  explanation = null;
  /** @type {(() => void) | undefined} */
  repaint;

  /**
   * @param {import("./types.js").Scene} scene
   * @param {import("./types.js").Send} send
   * @param {boolean} canSlice
   */
  constructor(scene, send, canSlice) {
    const { text, features } = scene;
    this.scene = scene;
    this.boxes = features.map(({ id }) =>
      html("input", {
        type: "number",
        step: "any",
        name: id,
        placeholder: text.not_measured,
        onchange: () => this.typed(send),
      }),
    );
    const sliceHere = () =>
      send({ view: null, plane: "slice", slice: Object.entries(this.explanation?.measured ?? {}) });
    this.slice = button(text.slice_here, sliceHere);
    this.canSlice = canSlice && features.length > 2;
    this.answer = html("div");
    this.actions = html(
      "div",
      { class: "bv-actions" },
      button(text.show_working, () => this.element.scrollIntoView({ behavior: "smooth", block: "nearest" })),
      this.slice,
    );
    this.clear = button(text.clear, () => send(NOTHING));
    const heading = html("div", { class: "bv-heading" }, html("h2", {}, text.why), this.clear);
    this.summary = html("div", { class: "bv-why" }, heading, this.answer, this.actions);
    this.working = html("div", { class: "bv-working" });
    this.formula = html("div");
    this.folded = html(
      "details",
      { ontoggle: () => this.repaint?.() },
      html("summary", {}, text.formula),
      this.formula,
    );
    const fields = features.map(({ title }, index) =>
      html("label", {}, html("span", { title }, title), this.boxes[index]),
    );
    this.element = html(
      "section",
      { class: "bv-explain" },
      html("h2", {}, text.working),
      html("p", { class: "bv-note" }, text.working_help),
      html("div", { class: "bv-measurements" }, ...fields),
      this.working,
      this.folded,
    );
  }

  /** @param {import("./types.js").Send} send */
  typed(send) {
    const filled = this.boxes.filter((box) => Number.isFinite(box.valueAsNumber));
    send(explaining({ point: filled.map((box) => [box.name, box.valueAsNumber]) }));
  }

  /**
   * @param {import("./types.js").Explanation | null} explanation
   * @param {boolean} outdated True if a newer answer is due.
   */
  show(explanation, outdated) {
    this.explanation = explanation;
    const measured = explanation?.measured ?? {};
    for (const box of this.boxes) {
      // The answer to one box arrives while the user is typing in the next.
      if (!outdated && box !== document.activeElement)
        box.value = Object.hasOwn(measured, box.name) ? short(measured[box.name], 15) : "";
    }
    for (const part of [this.clear, this.actions, this.folded]) part.hidden = !explanation;
    this.slice.hidden = !this.canSlice || this.boxes.some(({ name }) => !Object.hasOwn(measured, name));
  }

  /**
   * @param {import("./rule.js").Rule} rule
   * @param {number[][]} ratios
   */
  paint(rule, ratios) {
    const { scene, explanation } = this;
    const { text } = scene;
    if (!explanation) {
      if (this.answer.textContent !== text.why_hint)
        refill(this.answer, html("p", { class: "bv-note" }, text.why_hint));
      if (this.working.firstChild) refill(this.working);
      return;
    }
    this.repaint = () => this.paint(rule, ratios);
    const decided = decisionSentence(scene, rule.decide(explanation.logLikelihoods));
    const warning = (/** @type {string} */ key) =>
      explanation.far && html("p", { class: "bv-warning" }, say(text, key, { mass: scene.nearMass }));
    refill(
      this.answer,
      html(
        "p",
        { class: "bv-note bv-under" },
        this.subject(explanation),
        html("span", {}, text.term_posterior),
      ),
      posteriorBars(scene.classes, rule.logTerms(explanation.logLikelihoods).posteriors),
      html("p", {}, decided),
      warning("far_short"),
    );
    refill(
      this.working,
      html("div", { class: "bv-scroll", tabindex: 0 }, termsTable(scene, explanation, rule)),
      html(
        "p",
        {},
        this.subject(explanation),
        " ",
        html("strong", {}, decided),
        " ",
        flipSentence(scene, explanation, rule, ratios),
      ),
      warning("far"),
    );
    if (this.folded.open) refill(this.formula, ...formulas(scene, explanation, rule));
  }

  /** @param {import("./types.js").Explanation} explanation */
  subject({ row, truth, measured }) {
    const { text, classes, features } = this.scene;
    if (row !== null)
      return say(text, truth === null ? "subject_row" : "subject_row_of", {
        row,
        name: classes[truth ?? 0].name,
      });
    const count = features.filter(({ id }) => Object.hasOwn(measured, id)).length;
    if (count === 0) return text.subject_spot;
    return say(text, count === features.length ? "subject_point" : "subject_partial", {
      count,
      total: features.length,
    });
  }
}
