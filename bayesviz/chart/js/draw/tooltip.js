/** What hovering a row shows: its number, its values and its posteriors. */

import { unpack } from "../arrays.js";
import { decisionSentence, posteriorBars } from "../controls/derivation.js";
import { html, refill } from "../dom.js";
import { say, short } from "../format.js";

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
    const values = features.flatMap(({ title, levels, values }) =>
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
        html(
          "p",
          { class: "bv-note" },
          say(text, "also_here", { rows: others.join(", ") + (rows.length > 7 ? ", …" : "") }),
        ),
    );
    const left =
      clientX + 20 + element.offsetWidth < innerWidth ? clientX + 20 : clientX - 20 - element.offsetWidth;
    const top = Math.min(clientY - 20, innerHeight - element.offsetHeight - 4);
    const board = element.offsetParent?.getBoundingClientRect();
    element.style.left = `${Math.max(4, left) - (board?.left ?? 0)}px`;
    element.style.top = `${Math.max(4, top) - (board?.top ?? 0)}px`;
  }
}
