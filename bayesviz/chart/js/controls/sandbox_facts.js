/** The sandbox's results: a few beside the picture, which follow a drag, and the whole rule written out below. */

import { unpack } from "../arrays.js";
import { assign, classLabel, html, maths, note, refill, table } from "../dom.js";
import { asLatex } from "../equations.js";
import { fixed, say, short } from "../format.js";
import { gaussianOf } from "../maths/normals.js";
import { totals } from "../maths/outcomes.js";
import { fittedNumbers } from "../scene/sandbox.js";
import { WrittenRule } from "../scene/written_rule.js";
import { CopyButton } from "./copy.js";

/** @typedef {import("../types.js").Scene} Scene */
/** @typedef {ReturnType<typeof import("../scene/sandbox.js").trueNumbers>} Numbers */
/** @typedef {import("../maths/rule.js").Rule} Rule */

/** Below this, the quadrature's own error would be what is shown. */
const FINEST = 1e-8;

/** @param {number} value */
const share = (value, digits = 4) =>
  value > 0 && value < FINEST ? "< 10⁻⁶ %" : `${short(100 * value, digits)}%`;

export class SandboxFacts {
  cards = html("div", { class: "bv-cards" });
  details = html("div");
  sheet = html("div", { class: "bv-sheet" });
  /** @type {string[]} These and the next are of the last result, and do not follow a drag. */
  notes = [];
  /** @type {ReturnType<typeof fittedNumbers>} */
  fitted = null;
  hasOtherShares = false;

  /** @param {import("../types.js").Texts} text */
  constructor(text) {
    this.copier = new CopyButton(text);
    const more = html("details", {}, html("summary", {}, text.more_numbers), this.details);
    this.beside = html("div", { class: "bv-scores" }, this.cards, more);
    this.below = html("section", { class: "bv-explain" }, html("h2", {}, text.rule_title), this.sheet);
  }

  /**
   * @param {Scene} scene
   * @param {Rule} rule
   * @param {Numbers} numbers
   * @param {boolean} isMoving What does not follow a drag is then faded.
   */
  show(scene, rule, { bayesError, bound, outcomes }, isMoving) {
    const [{ text }, { isPlain, hasCosts, rejects, reject }] = [scene, rule];
    const { error, risk, rejected } = totals(outcomes, rule);
    const digits = isMoving ? 3 : 4;
    /** @type {(title: string, value: string, look?: string) => HTMLElement} */
    const card = (title, value, look = "") =>
      html("div", { class: `bv-score ${look}` }, html("h2", {}, title), html("strong", {}, value));
    const ofFit = this.fitted && totals(this.fitted.outcomes, rule);
    refill(
      this.cards,
      isPlain && card(text.bayes_error, share(bayesError, digits)),
      hasCosts && card(reject ? text.rule_risk : text.bayes_risk, short(risk, digits)),
      !isPlain && !hasCosts && card(text.rule_error, share(error, digits)),
      rejects && card(text.rule_rejected, share(rejected, digits)),
      ofFit && hasCosts && card(text.fitted_risk, `≈ ${short(ofFit.risk, 2)}`, "bv-settled"),
      ofFit && !hasCosts && card(text.fitted_error, `≈ ${share(ofFit.error, 2)}`, "bv-settled"),
      ...this.notes.map((each) => html("p", { class: "bv-changed bv-settled" }, ...maths(each))),
    );
    refill(
      this.details,
      ruleTable(scene, rule, outcomes, this.fitted, digits),
      !isPlain &&
        html(
          "p",
          { class: "bv-changed" },
          say(text, "bayes_error_short", { value: share(bayesError, digits) }),
        ),
      bound !== null &&
        bound >= FINEST &&
        html("p", { class: "bv-changed bv-settled" }, say(text, "bound_short", { value: share(bound) })),
      this.hasOtherShares && html("p", { class: "bv-changed bv-settled" }, text["sandbox.other_shares"]),
    );
    for (const part of [this.beside, this.sheet]) assign(part, { "data-moving": isMoving });
  }

  /**
   * @param {import("../scene/sandbox.js").SandboxScene} scene
   * @param {Rule} rule
   * @param {Numbers} numbers
   * @param {import("../types.js").Frame} frame
   */
  write(scene, rule, { bayesError, bound, outcomes }, frame) {
    const [gaussians, fitted] = [scene.sandbox.normals.map(gaussianOf), fittedNumbers(scene, rule)];
    const [{ text, classes }, { isPlain, rejects, reject }] = [scene, rule];
    const wording = new WrittenRule(scene, gaussians, rule, frame);
    const written = [wording.discriminants, wording.boundaries];
    this.notes = wording.summary;
    this.hasOtherShares = Boolean(fitted) && !sharesAgree(scene, rule);
    this.fitted = fitted;
    const { rates, error, risk, rejected } = totals(outcomes, rule);
    // Among three or more classes, such a rule's changes are searched for, and the thinnest regions may be missed.
    const decimals = classes.length > 2 && !isPlain ? 4 : 6;
    const probability = (/** @type {number} */ value) =>
      Math.abs(value) < 1e3 ? fixed(value, decimals) : short(value, decimals);
    const titles = [...classes.map(classLabel), ...(rejects ? [text.legend_undecided] : []), text.error_rate];
    const rows = outcomes.map((row, k) => [
      classLabel(classes[k]),
      ...[...(rejects ? row : row.slice(0, -1)), rates[k]].map(probability),
    ]);
    /** @type {[string, number | null][]} */
    const numbers = [
      [text.bayes_error, bayesError],
      [text.bound, bound],
      [reject ? text.rule_risk : text.bayes_risk, risk],
      [text.rule_error, isPlain ? null : error],
      [text.rule_rejected, rejects ? rejected : null],
    ];
    const lines = numbers.flatMap(([title, value]) => (value === null ? [] : [[title, probability(value)]]));
    const tables = [
      table([text.cost_truth, ...titles], rows, { caption: text.outcomes }),
      table([], lines, { caption: text.overall }),
    ];
    this.copier.show({ label: text.copy_latex, content: asLatex(written.flatMap(({ lines }) => lines)) });
    refill(
      this.sheet,
      ...written.flatMap(({ about, lines }) => [
        note(...maths(about)),
        ...lines.map((line) => html("p", { class: "bv-equation" }, ...maths(line))),
      ]),
      this.copier.element,
      html("div", { class: "bv-level-tables" }, ...tables),
      note(text[reject ? "risk_help_reject" : rejects ? "risk_help_reject_cost" : "risk_help"]),
    );
  }
}

/**
 * Whether the classes' shares of the sample are about their priors.
 * @param {Scene} scene
 * @param {Rule} rule
 */
function sharesAgree({ rows }, { priors }) {
  const truth = Array.from(unpack(rows.truth));
  return priors.every(
    (prior, k) => Math.abs(prior - truth.filter((each) => each === k).length / rows.total) <= 0.020001,
  );
}

/**
 * The true rule's errors, and beside them those of the rule that was fitted to the sample.
 * @param {Scene} scene
 * @param {Rule} rule
 * @param {number[][]} outcomes
 * @param {ReturnType<typeof fittedNumbers>} fitted
 * @param {number} digits Of the true rule's numbers.
 */
function ruleTable({ text, classes, rows }, rule, outcomes, fitted, digits) {
  const columns = [outcomes, ...(fitted ? [fitted.outcomes] : [])].map((each) => totals(each, rule));
  /** @type {(title: string, value: (of: ReturnType<typeof totals>) => number, written?: typeof share) => string[]} */
  const row = (title, value, written = share) => [
    title,
    ...columns.map((each, i) => written(value(each), i ? 2 : digits)),
  ];
  /** @type {(count: number | null) => string} */
  const right = (count) => (count === null ? "–" : `${count}/${rows.total}`);
  const lines = [
    row(text.rule_error, ({ error }) => error),
    ...classes.map((style, k) => row(say(text, "wrong_of", style), ({ rates }) => rates[k])),
    ...(rule.rejects ? [row(text.rule_rejected, ({ rejected }) => rejected)] : []),
    ...(rule.hasCosts ? [row(text.rule_risk, ({ risk }) => risk, short)] : []),
  ];
  if (fitted) {
    lines.push([text.sample_right, right(fitted.byTruth), right(fitted.training)]);
    lines.push([text.sample_held_out, "", right(fitted.heldOut)]);
  }
  return table(["", text.true_rule, ...(fitted ? [text.fitted_rule] : [])], lines, { look: "bv-rules" });
}
