/** The training and held-out scores, side by side. */

import { unpack } from "../arrays.js";
import { assign, button, html, note, setText, warning } from "../dom.js";
import { percent, say, short } from "../format.js";
import { againstGuessing } from "../maths/guessing.js";
import { Rule } from "../maths/rule.js";
import { quotedOfScores } from "../scene/quoted.js";

export class ScorePanel {
  /**
   * @param {import("../types.js").Scene} scene
   * @param {import("../types.js").Send} send
   */
  constructor(scene, send) {
    const { text } = scene;
    const { words } = /** @type {import("../records.js").FitRecord} */ (scene.fit);
    const group = scene.locked.includes("table") || scene.quoted ? null : words.suggestedGroup;
    this.scene = scene;
    this.atFrequencies = new Rule(scene.frequencies, scene).decideAll(unpack(scene.rows.training));
    const titles = { training: text.training, held_out: words.heldOutTitle };
    this.cards = Object.entries(titles).map(([name, title]) => {
      const [count, share, extra] = [html("strong"), html("span"), html("small")];
      const meaning = note(text[`${name}_meaning`]);
      const element = html(
        "div",
        { class: "bv-score", "data-score": name },
        html("div", { class: "bv-under" }, html("h2", {}, title), share),
        count,
        ` ${text.right}`,
        meaning,
        extra,
      );
      return { count, share, meaning, extra, element };
    });
    this.selection = html("p", { class: "bv-warning bv-selection" });
    this.changed = html("p", { class: "bv-changed" });
    this.errors = html("p", { class: "bv-errors" });
    this.noBetter = html("p", { class: "bv-warning", hidden: true });
    this.element = html(
      "div",
      { class: "bv-scores", style: `--digits:${2 * String(scene.rows.total).length + 1}` },
      ...this.cards.map(({ element }) => element),
      this.changed,
      this.errors,
      this.noBetter,
      words.heldOutNote &&
        note(
          words.heldOutNote,
          " ",
          group && button(say(text, "use_group", { column: group }), () => send({ group })),
        ),
      words.heldOutProblem && warning(words.heldOutProblem),
    );
  }

  /** @param {string | null | undefined} caveat If a search picked the features, their rows are not unseen. */
  showSelection(caveat) {
    const { text } = this.scene;
    setText(this.cards[1].meaning, caveat ? text.picked_meaning : text.held_out_meaning);
    setText(this.selection, caveat ?? "");
    if (!caveat) this.selection.remove();
    else if (!this.selection.parentElement) this.changed.before(this.selection);
  }

  /**
   * Work the scores out here, during a drag. On a table too large for that they grey out until release.
   * @param {Rule} rule
   * @param {Int8Array} decisions
   */
  follow(rule, decisions) {
    const { rows } = this.scene;
    if (decisions.length < rows.total) {
      assign(this.element, { "data-source": "stale" });
      return;
    }
    const truth = unpack(rows.truth);
    let changed = 0;
    for (let row = 0; row < decisions.length; row++)
      if (decisions[row] !== this.atFrequencies[row]) changed++;
    const heldOut = rows.heldOut && rule.tally(rule.decideAll(unpack(rows.heldOut)), truth);
    this.show({ training: rule.tally(decisions, truth), heldOut, changed }, rule, "browser");
  }

  /**
   * @param {import("../records.js").Scores} scores
   * @param {Rule} rule
   * @param {"core" | "browser"} source
   */
  show({ training, heldOut, changed }, rule, source) {
    const [{ text, rows }, { isPlain, rejects, hasCosts }] = [this.scene, rule];
    for (const [index, tally] of [training, heldOut].entries()) {
      const { count, share, extra } = this.cards[index];
      setText(count, tally ? `${tally.correct}/${rows.total}` : "–");
      // With costs or rejection, the share of right rows is not what the rule aims at.
      setText(share, tally && isPlain ? percent(tally.correct / rows.total) : "");
      const wrong = tally ? rows.total - tally.correct - tally.rejected : 0;
      const extras = tally && [
        [
          tally.rejected > 0 && say(text, "rejected", { count: tally.rejected }),
          rejects && wrong > 0 && say(text, "wrong_count", { count: wrong }),
        ]
          .filter(Boolean)
          .join(text["list.separator"]),
        hasCosts &&
          say(text, "total_cost", {
            cost: short(tally.cost, Math.max(6, String(Math.round(tally.cost)).length)),
          }),
      ];
      setText(extra, extras?.filter(Boolean).join("\n") ?? "");
    }
    const doubt = heldOut && !rejects ? this.doubtAbout(heldOut, rule) : "";
    assign(this.noBetter, { hidden: !doubt });
    setText(this.noBetter, doubt);
    const own = rule.priors.every((prior, k) => Math.abs(prior - this.scene.frequencies[k]) <= 1e-7);
    setText(this.changed, say(text, "changed", { count: changed }));
    assign(this.changed, { hidden: own, style: !changed && "visibility:hidden" });
    setText(this.errors, quotedOfScores(this.scene, rule));
    assign(this.errors, { hidden: !this.errors.textContent });
    assign(this.element, { "data-source": source });
  }

  /**
   * What is said of a held-out score that guessing could match.
   * @param {import("../types.js").Tally} tally
   * @param {Rule} rule
   */
  doubtAbout({ confusion }, rule) {
    const { text, classes, fit } = this.scene;
    const { decision, risk, classifierRisk, doubt } = againstGuessing(
      rule,
      confusion,
      fit?.model.designEffect ?? 1,
    );
    if (!doubt) return "";
    const [score, own] = [risk, classifierRisk].map((each) =>
      rule.costs
        ? say(text, "guess_cost", { cost: short(each, 3) })
        : say(text, "guess_right", { share: percent(1 - each) }),
    );
    return say(text, doubt, { name: classes[decision].name, score, own });
  }
}
