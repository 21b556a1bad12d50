/** The one box for typing a number. After an entry it shows the number in use, or is marked as wrong. */

import { assign, button, html, refill } from "../dom.js";
import { say } from "../format.js";

const PLAIN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const COMMAS_GROUP = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const POINTS_GROUP = /^[-+]?[1-9]\d{0,2}(\.\d{3})+,\d*$/;

/**
 * Every number that a text can mean: 0.25, 0,25, 25%, 1/4 and 1e-6 have one each, and 1,000 has two.
 * @param {string} typed
 * @returns {number[]}
 */
function readings(typed) {
  const [top, bottom = "1", ...rest] = typed.replace(/%$/, "/100").split("/");
  /** @type {(text: string) => number[]} */
  const alone = (text) =>
    [
      COMMAS_GROUP.test(text) ? text.replaceAll(",", "") : "",
      (POINTS_GROUP.test(text) ? text.replaceAll(".", "") : text).replace(",", "."),
    ]
      .filter((each) => PLAIN.test(each))
      .map(Number);
  return rest.length ? [] : alone(top.trim()).flatMap((a) => alone(bottom.trim()).map((b) => a / b));
}

/** Where a group of boxes says what was wrong with an entry, or asks what it meant. */
export const notice = () => html("p", { class: "bv-warning", role: "alert", hidden: true });

/**
 * @typedef {object} Kind What a box takes.
 * @property {number} min
 * @property {number} max
 * @property {boolean} [whole]
 * @property {boolean} [optional] Emptying it then enters NaN.
 * @property {boolean} [keepsMistakes] An entry that cannot be used stays, to be corrected.
 * @property {string} advice What to type instead of anything else.
 */

export class NumberBox {
  /** NaN while the box is empty. */
  value = Number.NaN;
  written = "";
  editing = false;
  /** The last entry, as it was typed. */
  typed = "";
  /** True while the group's notice is about this box's last entry. */
  refused = false;

  /**
   * @param {{text: import("../types.js").Texts, notice: HTMLElement}} group
   * @param {Kind} kind
   * @param {import("../dom.js").Attributes} attributes
   * @param {(value: number) => void} entered
   */
  constructor(group, kind, attributes, entered) {
    this.group = group;
    this.kind = kind;
    this.entered = entered;
    this.element = html("input", {
      type: "text",
      autocomplete: "off",
      // An iPhone's keypad has no minus sign.
      inputmode: kind.min >= 0 && "decimal",
      ...attributes,
      oninput: () => {
        this.editing = true;
        this.claimArrowKeys(true);
        this.fit();
      },
      onfocus: () => this.claimArrowKeys(true),
      onpointerdown: () => {
        this.claimArrowKeys(true);
        // The first click selects the number, so that typing replaces it. A second one places the caret.
        const isFirst = document.activeElement !== this.element;
        this.element.onclick = isFirst ? () => this.element.select() : null;
      },
      onblur: () => this.finish(),
      onkeydown: (event) => event.key === "Enter" && !event.isComposing && this.finish(),
    });
  }

  /** @param {number | null | undefined} value */
  show(value, written = Number.isFinite(value) ? String(value) : "") {
    if (written !== this.written) this.withdrawNotice();
    this.value = value ?? Number.NaN;
    this.written = written;
    // The answer to one entry may arrive during the next.
    if (this.editing || this.element.value === written || (this.refused && this.kind.keepsMistakes)) return;
    this.element.value = written;
    this.fit();
  }

  /** Once the box has a new number by any means, advice about its last entry is out of date. */
  withdrawNotice() {
    if (this.refused) this.group.notice.hidden = true;
    this.refused = false;
    assign(this.element, { "aria-invalid": null });
  }

  /** Styles may widen the box to its text. */
  fit() {
    this.element.style.setProperty("--digits", String(this.element.value.length));
  }

  /** @param {boolean} taken If false, the arrow keys move through a lesson (course.js). */
  claimArrowKeys(taken) {
    assign(this.element, { "data-editing": taken });
  }

  finish() {
    this.claimArrowKeys(false);
    if (!this.editing) return;
    const { min, max, whole, optional, advice } = this.kind;
    const { text, notice } = this.group;
    const typed = this.element.value.normalize("NFKC").replaceAll("−", "-").trim();
    const meant = readings(typed).filter((x) => x >= min && x <= max && (!whole || Number.isInteger(x)));
    this.editing = false;
    this.typed = typed;
    if (meant.length === 1 || (optional && !typed)) this.enter(meant[0] ?? Number.NaN);
    else {
      const answers = meant.flatMap((value) => [" ", button(String(value), () => this.enter(value))]);
      refill(notice, meant.length ? say(text, "which_number", { typed }) : advice, ...answers);
      notice.hidden = false;
      this.refused = true;
      if (!this.kind.keepsMistakes)
        document.addEventListener("input", () => this.withdrawNotice(), { once: true });
      assign(this.element, { "aria-invalid": this.kind.keepsMistakes && "true" });
      this.show(this.value, this.written);
      notice.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {number} value */
  enter(value) {
    this.withdrawNotice();
    // Another box of the group may still hold its mistake.
    this.group.notice.hidden = !this.group.notice.parentElement?.querySelector("[aria-invalid]");
    this.show(value);
    this.entered(value);
  }
}

/**
 * The numbers from `min` to `max`, with the usual advice.
 * @param {import("../types.js").Texts} text
 * @param {number} min
 * @param {number} max
 * @returns {Kind}
 */
export function between(text, min, max, whole = false) {
  const [low, high] = [min, max].map((end) => end.toLocaleString("en"));
  return { min, max, whole, advice: say(text, whole ? "type_whole" : "type_between", { low, high }) };
}
