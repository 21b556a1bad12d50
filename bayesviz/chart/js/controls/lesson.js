/** A lesson's words, and the box in which a student answers its question. */

import { arrange, assign, button, html, memoizer, note, setText } from "../dom.js";
import { rounded, say } from "../format.js";
import { withDiseaseNumbers } from "./disease_text.js";
import { NumberBox, notice } from "./number_box.js";

/** @typedef {import("../records.js").Exercise} Exercise */
/** @typedef {import("../records.js").StepRecord} Step */

/**
 * Whether it rounds to the printed answer. Without its sign, 75.2% may be typed as 75.2 or as 0.752.
 * @param {number} number What was typed, so 0.752 for "75.2%".
 * @param {boolean} hasPercentSign
 * @param {Exercise} exercise
 */
function isRight(number, hasPercentSign, { value, decimals, percent }) {
  const roundsTo = (/** @type {number} */ x) => Math.sign(x) * rounded(Math.abs(x) * (1 + 1e-12), decimals);
  const meanings = !percent ? [number] : hasPercentSign ? [100 * number] : [number, 100 * number];
  return meanings.some((x) => Math.abs(roundsTo(x) - value) < 0.1 / 10 ** decimals);
}

/**
 * Scores read like 41/50, so a student may write that where 41 is asked for.
 * @param {string} typed
 * @param {Exercise} exercise
 */
function isCountOutOf(typed, { value, decimals, percent }) {
  const [, count, total] = typed.match(/^(\d+) *\/ *(\d+)$/) ?? [];
  return !percent && decimals === 0 && Number(count) === value && Number(total) >= value;
}

/**
 * @param {Exercise} exercise
 * @param {import("../types.js").Texts} text
 */
function answerBox(exercise, text) {
  const { decimals, percent } = exercise;
  const [problem, verdict] = [notice(), html("p", { class: "bv-verdict", role: "status" })];
  /** @param {"right" | "wrong" | null} outcome */
  const announce = (outcome) =>
    setText(assign(verdict, { "data-outcome": outcome }), outcome ? text[outcome] : "");
  const judge = (/** @type {number} */ number) => {
    const hasPercentSign = box.typed.endsWith("%");
    // The box would show 0.18 for "18%", just before the label's own sign, and 0.82 for "41/50".
    if (hasPercentSign || box.typed.includes("/")) box.show(number, box.typed);
    const isMeant = isRight(number, hasPercentSign, exercise) || isCountOutOf(box.typed, exercise);
    announce(Number.isNaN(number) ? null : isMeant ? "right" : "wrong");
  };
  const kind = { min: -1e300, max: 1e300, optional: true, keepsMistakes: true, advice: text.type_number };
  const box = new NumberBox({ text, notice: problem }, kind, {}, judge);
  box.element.addEventListener("input", () => announce(null));
  const digits = say(text, decimals > 0 ? "decimals" : decimals ? "nearest" : "whole", {
    count: decimals,
    unit: 10 ** -decimals,
  });
  const label = html("label", {}, text.answer, box.element, percent && "%");
  return html(
    "div",
    { class: "bv-exercise" },
    html(
      "div",
      { class: "bv-heading" },
      label,
      button(text.check, () => box.finish()),
    ),
    note(digits),
    problem,
    verdict,
  );
}

const SMALLEST_FORMULA = 56; // per cent

export class LessonText {
  element = html("div", { class: "bv bv-lesson" });
  /** So that what a student has typed outlasts the reveal. */
  part = memoizer();
  resizes = new ResizeObserver(() => this.fitFormulas());

  constructor() {
    this.resizes.observe(this.element);
  }

  /** A formula that cannot wrap is made smaller, since a presenter's clicker cannot scroll it. */
  async fitFormulas() {
    await document.fonts.ready;
    for (const formula of this.element.querySelectorAll(".bv-displayed")) {
      for (let size = 100; size >= SMALLEST_FORMULA; size -= 4) {
        assign(formula, { style: `font-size:${size}%` });
        if (formula.scrollWidth <= formula.clientWidth) break;
      }
    }
  }

  release() {
    this.resizes.disconnect();
  }

  /**
   * @param {Step} step
   * @param {Record<string, any>} settings
   */
  show(step, settings) {
    const { id, where, revealed, text } = step;
    const { parts, exercise, problem } = withDiseaseNumbers(step, settings);
    /** @type {(part: string, tag: "h2" | "div", attributes?: import("../dom.js").Attributes) => HTMLElement | undefined} */
    const words = (part, tag, attributes = {}) =>
      parts[part]
        ? this.part(part, parts[part], () => Object.assign(html(tag, attributes), { innerHTML: parts[part] }))
        : undefined;
    const question = words("question", "div", { class: "bv-question" });
    const lead = question?.querySelector(":scope > p:first-child") ?? question;
    if (!exercise && lead && !lead.querySelector(".bv-predict"))
      lead.prepend(html("strong", { class: "bv-predict" }, text.predict));
    arrange(this.element, [
      this.part("where", where, () => note(where)),
      words("title", "h2"),
      words("text", "div"),
      question,
      exercise !== null && this.part("exercise", [id, exercise, text], () => answerBox(exercise, text)),
      revealed &&
        exercise !== null &&
        html("p", { class: "bv-solution" }, say(text, "solution", { number: exercise.printed })),
      words("answer", "div", { class: "bv-answer", role: "status" }),
      problem !== null && html("p", { class: "bv-warning", role: "alert" }, problem),
    ]);
    this.fitFormulas();
  }
}
