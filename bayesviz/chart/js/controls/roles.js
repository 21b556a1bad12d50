/** The Data page's table of roles: a select box for each column. */

import { assign, html, refill, setText, table, tableRow } from "../dom.js";
import { say } from "../format.js";

/**
 * What ui/pages/data_roles.py sends.
 * @typedef {{name: string, setting: string, role: string, roles: string[][], why: string}} Column
 * @typedef {{text: import("../types.js").Texts, columns: Column[], locked: boolean}} Data
 */

export class Roles {
  /**
   * @param {Data} data
   * @param {import("../types.js").Send} send
   * @param {import("../types.js").Pending} pending
   */
  constructor({ text, columns }, send, pending) {
    this.pending = pending;
    this.rows = columns.map(({ name, setting }) => {
      const box = html("select", { "aria-label": say(text, "role_of", { name }) });
      const why = html("td");
      const element = tableRow([name, box, why]);
      const row = { box, why, element, offered: "", browsing: false };
      const commit = () => {
        row.browsing = false;
        send({ [setting]: box.value });
      };
      // On a closed box, each arrow key is a change. A role that is only passed must not be taken from
      // another column, so a choice by keys waits for Enter, or for the focus to leave.
      let byKey = false;
      box.addEventListener("keydown", ({ key }) => {
        byKey = key !== "Enter";
        if (!byKey && row.browsing) commit();
        // A change that comes later was made in the open list.
        setTimeout(() => {
          byKey = false;
        });
      });
      box.addEventListener("change", () => {
        if (!byKey) return commit();
        row.browsing = true;
        setText(why, text.confirm);
      });
      box.addEventListener("blur", () => row.browsing && commit());
      return row;
    });
    const rows = this.rows.map(({ element }) => element);
    const whole = table([text.column, text.role, text.why], rows, { caption: text.roles });
    this.element = html("div", { class: "bv bv-framed bv-roles" }, whole);
  }

  /**
   * The boxes stay, so that the focus and the scroll position do.
   * @param {Data} data
   */
  show({ columns, locked }) {
    for (const [index, { setting, role, roles, why }] of columns.entries()) {
      const row = this.rows[index];
      if (this.pending(setting) || row.browsing) continue;
      if (row.offered !== String(roles))
        refill(row.box, ...roles.map(([value, title]) => html("option", { value }, title)));
      row.offered = String(roles);
      Object.assign(row.box, { value: role, disabled: locked || roles.length === 1 });
      assign(row.element, { "data-role": role });
      setText(row.why, why);
    }
  }
}
