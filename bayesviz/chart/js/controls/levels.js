/** Categories: a box that chooses a level, and the tables of P(level | class). */

import { bar, button, classLabel, html, table, tableRow } from "../dom.js";
import { fromLog, say } from "../format.js";

/** It stands among NumberBoxes. Its value is the level's position, or NaN. */
export class LevelBox {
  value = Number.NaN;

  /**
   * @param {string[]} levels
   * @param {string | null} none The words for choosing no level, if that is allowed.
   * @param {import("../dom.js").Attributes} attributes
   * @param {(value: number) => void} entered
   */
  constructor(levels, none, attributes, entered) {
    const onchange = () => {
      this.value = Number.parseInt(this.element.value, 10);
      entered(this.value);
    };
    this.element = html(
      "select",
      { ...attributes, onchange },
      none && html("option", { value: "" }, none),
      ...levels.map((level, value) => html("option", { value }, level)),
    );
  }

  /** @param {number | null | undefined} value */
  show(value) {
    this.value = value ?? Number.NaN;
    this.element.value = Number.isNaN(this.value) ? "" : String(value);
  }
}

/**
 * @param {import("../types.js").Scene} scene
 * @param {Map<string, number>} chosen The levels of the explained point.
 * @param {((id: string, level: number) => void) | null} choose
 */
export function levelTables({ text, classes, features, tables }, chosen, choose) {
  return tables.map(({ id, levels, probabilities }) => {
    const { title, levels: names } = /** @type {import("../types.js").Feature} */ (
      features.find((feature) => feature.id === id)
    );
    const rows = levels.map((level, at) => {
      const [name, isChosen] = [names?.[level] ?? "", chosen.get(id) === level];
      const pressed = { "aria-pressed": String(isChosen), "data-level": `${level} ${id}` };
      const cells = classes.map(({ colour }, k) =>
        html("td", {}, fromLog(Math.log(probabilities[k][at]), 3), bar(probabilities[k][at], colour)),
      );
      const head = choose ? button(name, () => choose(id, isChosen ? Number.NaN : level), pressed) : name;
      return tableRow([head, ...cells], { class: isChosen && "bv-winner" });
    });
    return table(["", ...classes.map(classLabel)], rows, {
      caption: say(text, "level_table", { name: title }),
    });
  });
}
