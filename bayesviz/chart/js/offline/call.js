/** A notebook keeps a cell's code, but not what was changed in its picture. So the cell offers that as code. */

import { same } from "../controls/widgets.js";
import { html } from "../dom.js";
import { box, component, keep, note } from "./widgets.js";

/**
 * Nothing while the settings are those that the cell made.
 * @param {import("./session.js").Session} session
 */
export function callToCopy({ contents: { cell }, settings, start, address, t, words }) {
  if (!cell || cell.settings.every((name) => same(settings[name], start[name]))) return null;
  // A setting is a text, a number or a list of those, and JSON writes them as Python does.
  const given = cell.settings
    .filter((name) => !same(settings[name], address.defaults[name]))
    .map((name) => `${name}=${JSON.stringify(settings[name], null, 1).replace(/(,?)\n */g, spaced)}`);
  const call = `bayesviz.show(${[cell.table, ...given].join(", ")})`;
  return box("call", "bv-call", [
    note(t("export.not_kept")),
    keep(`call ${call}`, () => html("code", { title: call }, call)),
    component("copy", `copy call ${settings.lang}`, {
      label: t("export.copy_call"),
      content: call,
      text: words.sandbox.text,
    }),
  ]);
}

/** @type {(line: string, comma: string) => string} */
const spaced = (_, comma) => (comma ? ", " : "");
