/** A notebook keeps a cell's code, but not what was changed in its picture. So the cell offers that as code. */

import { same } from "../arrays.js";
import { html } from "../dom.js";
import { box, component, keep, note } from "./widgets.js";

/**
 * Nothing while the settings are those that the cell made.
 * @param {import("./session.js").Session} session
 */
export function callToCopy({ contents: { cell }, settings, start, address, t, words }) {
  if (!cell || cell.settings.every((name) => same(settings[name], start[name]))) return null;
  /**
   * The file may hold fewer columns than the table, and a call that names no features would use them all.
   * @type {(settings: import("../types.js").Settings) => Record<string, any>}
   */
  const asArguments = (each) => ({
    ...each,
    features: each.features ?? cell.usual,
    compute: each.compute ?? cell.compute,
    drop: [...new Set([...cell.independent, ...each.drop])],
  });
  const [now, earlier] = [asArguments(settings), cell.table ? address.defaults : asArguments(start)];
  const others = (cell.usual ?? []).filter((name) => !now.features.includes(name));
  /** @type {Record<string, unknown>} */
  const values = { ...now, include: others };
  const changed = cell.settings.filter((name) => !same(now[name], earlier[name]));
  // A setting is a text, a number or a list of those, and JSON writes them as Python does.
  const given = [...changed, ...(changed.includes("features") && others.length ? ["include"] : [])].map(
    (name) =>
      `${name}=${values[name] === null ? "None" : JSON.stringify(values[name], null, 1).replace(/(,?)\n */g, spaced)}`,
  );
  const call = cell.table ? `bayesviz.show(${[cell.table, ...given].join(", ")})` : given.join(", ");
  return box("call", "bv-call", [
    note(t(cell.table ? "export.not_kept" : "export.not_kept_arguments")),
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
