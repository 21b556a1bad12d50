/** The file's Feature subsets: the recorded ranking under the chosen model. */

import { same } from "../arrays.js";
import { assign } from "../dom.js";
import { only } from "./address.js";
import { notInFile } from "./explore.js";
import { featuresOf, hasRuleOf, recordedRanking } from "./recorded.js";
import { box, button, safeHtml, warning } from "./widgets.js";

/**
 * @param {import("./session.js").Session} session
 * @returns {import("./explore.js").Page}
 */
export function subsets(session) {
  const [{ t, address }, ranking] = [session, recordedRanking(session)];
  if (!ranking) return notInFile(session, t("export.no_ranking"));
  const recorded = only(
    address.decode(ranking.settings),
    address.names(({ part }) => part === "rule"),
  );
  const table = safeHtml("ranking", ranking.html);
  for (const row of table.querySelectorAll("tr[data-bv-change]")) {
    const { features } = JSON.parse(String(row.getAttribute("data-bv-change")));
    assign(row, { "aria-current": same(features.toSorted(), featuresOf(session).toSorted()) && "true" });
  }
  const other = !hasRuleOf(session, ranking.settings);
  return {
    parts: [
      other &&
        box("other rule", "bv-row", [
          warning(t("export.other_rule")),
          button("rule", t("export.use_rule"), recorded),
        ]),
      box("subsets", "st-key-page_subsets", [table]),
    ],
  };
}
