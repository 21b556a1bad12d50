/** What hovering a row shows: its number, its values and its posteriors. "Why this class?" begins the same. */

import { unpack } from "../arrays.js";
import { bar, classLabel, html, note, refill } from "../dom.js";
import { probability, say, short } from "../format.js";
import { REJECTED, TIE } from "../maths/rule.js";

const MOST_FEATURES = 8;

export class Tooltip {
  element = html("div", { class: "bv-tooltip", role: "tooltip", hidden: true });

  /**
   * @param {import("../types.js").Scene} scene
   * @param {import("../maths/rule.js").Rule} rule
   * @param {number[]} rows The drawn rows in this place. The first is described.
   * @param {{clientX: number, clientY: number}} pointer
   */
  show(scene, rule, rows, { clientX, clientY }) {
    const { element } = this;
    element.hidden = !rows.length;
    if (!rows.length) return;
    const { text, classes, features } = scene;
    const [row] = rows;
    const numbers = unpack(scene.rows.numbers);
    const [logLikelihoods, at] = [unpack(scene.rows.training), row * classes.length];
    const values = features
      .slice(0, MOST_FEATURES)
      .flatMap(({ title, levels, values }) =>
        values
          ? [
              html("span", { class: "bv-class" }, title),
              html("span", {}, levels?.[unpack(values)[row]] ?? short(unpack(values)[row])),
            ]
          : [],
      );
    const others = rows.slice(1, 7).map((other) => numbers[other]);
    refill(
      element,
      html(
        "strong",
        {},
        say(text, "subject_row_of", { row: numbers[row], name: classes[unpack(scene.rows.truth)[row]].name }),
      ),
      html("div", { class: "bv-values" }, ...values),
      posteriorBars(classes, rule.logTerms(logLikelihoods, at).posteriors),
      html("p", {}, decisionSentence(scene, rule.logTerms(logLikelihoods, at))),
      others.length > 0 &&
        note(say(text, "also_here", { rows: others.join(", ") + (rows.length > 7 ? ", …" : "") })),
    );
    const left =
      clientX + 20 + element.offsetWidth < innerWidth ? clientX + 20 : clientX - 20 - element.offsetWidth;
    const top = Math.min(clientY - 20, innerHeight - element.offsetHeight - 4);
    const board = element.offsetParent?.getBoundingClientRect();
    element.style.left = `${Math.max(4, left) - (board?.left ?? 0)}px`;
    element.style.top = `${Math.max(4, top) - (board?.top ?? 0)}px`;
  }
}

/**
 * @param {import("../types.js").Scene} scene
 * @param {{decision: number, posteriors: number[]}} terms The posteriors are logarithms.
 */
export function decisionSentence({ text, classes, costs, reject, rejectCost }, { decision, posteriors }) {
  if (decision === REJECTED && rejectCost !== null)
    return say(text, "decision_too_costly", { cost: short(rejectCost) });
  if (decision === REJECTED) return say(text, "decision_rejected", { reject: short(reject ?? 0) });
  const isTie = posteriors.some((each, k) => k !== decision && each >= posteriors[decision] - TIE);
  return say(text, costs ? "decision_cheapest" : isTie ? "decision_tie" : "decision", classes[decision]);
}

/**
 * One line per class, with its posterior as a bar. Among many classes, only the likeliest.
 * @param {import("../types.js").ClassStyle[]} classes
 * @param {number[]} logPosteriors
 */
export function posteriorBars(classes, logPosteriors, most = 4) {
  const shown = [...classes.keys()].sort((a, b) => logPosteriors[b] - logPosteriors[a]).slice(0, most);
  const cells = shown
    .sort((a, b) => a - b)
    .flatMap((k) => [
      classLabel(classes[k]),
      bar(Math.exp(logPosteriors[k]), classes[k].colour),
      html("span", {}, probability(logPosteriors, k)),
    ]);
  return html("div", { class: "bv-posteriors" }, ...cells);
}
