/** A scene's caption. It says nothing of a layer that is hidden. */

import { unpack } from "../arrays.js";
import { say, sentences, short } from "../format.js";

/** @typedef {Omit<import("../types.js").Scene, "caption" | "intro">} Scene */
/** @typedef {import("../types.js").Caption} Caption */
/** @typedef {Parameters<typeof sentences>[1]} Sentences */

/** Costs or hidden values. More are spelled out only in a saved figure. */
const MOST_SPELLED = 3;

/**
 * Its details, for a saved figure, give the costs and the threshold that shaped the decisions. Where their
 * controls are hidden, its text gives them.
 * @param {Pick<Scene, "text" | "classes" | "costs" | "reject" | "rejectCost" | "locked" | "quoted" | "view">} scene
 * @param {Sentences} about
 * @param {Sentences} details
 * @returns {Caption}
 */
export function captionOf(scene, about, hint = "", details = []) {
  const { text, classes, costs, reject, rejectCost, locked, quoted, view } = scene;
  const names = classes.map(({ name }) => name);
  const unusual = (costs ?? []).flatMap((row, i) =>
    row.flatMap((cost, j) =>
      cost === Number(i !== j)
        ? []
        : say(text, "caption.cost", { truth: names[i], decision: names[j], cost: short(cost) }),
    ),
  );
  const many = unusual.length > MOST_SPELLED;
  const all = (/** @type {string[]} */ items) => items.join(text["list.separator"]);
  const matrix = [
    say(text, "caption.cost_columns", { classes: all(names) }),
    ...(costs ?? []).map((row, i) =>
      say(text, "caption.cost_row", { truth: names[i], costs: all(row.map((cost) => short(cost))) }),
    ),
  ];
  const rule = [
    ...(many ? matrix : [unusual.length > 0 && say(text, "caption.costs", { costs: unusual })]),
    reject ? say(text, "caption.reject", { reject: short(reject) }) : null,
    rejectCost !== null && say(text, "caption.reject_cost", { cost: short(rejectCost) }),
  ];
  // In 3-D no legend gives the threshold.
  const isHidden = locked.includes("costs") || Boolean(quoted) || view === "3d";
  return {
    text: sentences(text, [
      ...about,
      unusual.length > 0 && text["caption.by_costs"],
      ...(isHidden ? rule : []),
    ]),
    hint: quoted ? "" : hint,
    details: sentences(text, [...details, ...(isHidden ? [] : rule)]),
  };
}

/**
 * @param {Scene} scene
 * @param {import("../types.js").Picture} picture
 */
function pictureCaption(scene, { kind, hide, histogram, sliders, isCloseUp, separation, arrows }) {
  const { text, model, features, tables, locked, conceal } = scene;
  const [regions, contours, points] = ["regions", "contours", "points"].map((layer) => !hide.includes(layer));
  /** @type {(key: string, fields?: Parameters<typeof say>[2]) => string} */
  const words = (key, fields) => say(text, `caption.${key}`, { model, count: features.length, ...fields });
  const hasModel = !conceal.includes("model");
  const usesAll = hasModel && words(points ? "rings_use_all" : "scores_use_all");
  if (sliders) {
    const fixed = sliders.map(({ name, levels, value }) => `${name} = ${levels?.[value] ?? short(value)}`);
    const few = fixed.length <= MOST_SPELLED;
    return captionOf(
      scene,
      [
        words(few ? "slice" : "slice_many", { fixed, hidden: fixed.length }),
        isCloseUp ? words("close_up") : points && words("slice_points"),
      ],
      points && !locked.includes("explain") ? text["hint.slice"] : "",
      [!few && words("hidden_values", { fixed: fixed.join(text["list.separator"]) })],
    );
  }
  if (kind === "pairs")
    return captionOf(
      scene,
      [
        words(contours ? "pairs" : "pairs_bare"),
        hasModel && words("pairs_model"),
        features.length > 2 && usesAll,
      ],
      locked.includes("view") ? "" : text["hint.pairs"],
    );
  if (kind === "marginal")
    return captionOf(scene, [words(hasModel ? "marginal" : "marginal_plain"), usesAll]);
  if (kind === "whole")
    return captionOf(scene, [
      hasModel ? words(regions ? "whole" : "bare") : regions && words("line_regions"),
    ]);
  if (kind === "fisher") {
    const seen = words("fisher", { share: separation ?? "", count: features.length - tables.length });
    return captionOf(scene, [
      seen,
      !scene.fit?.model.isPooled && words("fisher_spread"),
      ...(tables.length ? [words("fisher_categories"), usesAll] : []),
      arrows && words("arrows"),
      arrows &&
        arrows.length < features.length - tables.length &&
        words("arrows_longest", { shown: arrows.length }),
    ]);
  }
  return captionOf(scene, [
    histogram && words("bars"),
    contours && words("curves"),
    regions && !conceal.includes("deciding") && words("line_regions"),
    ...(tables.length ? [words("line_marginal"), usesAll] : [hasModel && words("line")]),
  ]);
}

/**
 * @param {import("../types.js").Texts} text
 * @param {import("../types.js").Picture} picture
 * @returns {Sentences}
 */
function aboutResamples(text, { kind, show, hide, resamples }) {
  if (!show.includes("resamples") || hide.includes("regions")) return [];
  if (kind === "pairs") return [text["caption.resamples_on_map"]];
  if (!resamples) return [text["caption.resamples_absent"]];
  const { fits, tried, group } = resamples;
  const failed = tried - fits.length;
  return [
    say(text, group ? "caption.resampled_groups" : "caption.resampled_rows", { tried, group: group ?? "" }),
    failed > 0 && say(text, "caption.resamples_failed", { count: failed }),
  ];
}

/**
 * @param {Scene} scene
 * @param {import("../types.js").Settings} settings
 */
function spaceCaption(scene, { hide, mass }) {
  const { text, model, features, tables, reject, rejectCost } = scene;
  const [count, drawn] = [features.length, Math.min(features.length - tables.length, 3)];
  const fields = { model, count, mass: `${short(100 * Math.max(...mass))}%` };
  const words = (/** @type {string} */ key) =>
    say(text, `caption.${drawn === 3 ? "space" : "hills"}_${key}`, fields);
  const about = [
    words(drawn === count ? "whole" : "marginal"),
    drawn < count &&
      say(text, hide.includes("points") ? "caption.scores_use_all" : "caption.rings_use_all", fields),
    !hide.includes("contours") && words("contours"),
    !hide.includes("regions") && words(reject || rejectCost !== null ? "undecided" : "regions"),
  ];
  return captionOf(scene, about, text["hint.turn"]);
}

/**
 * @param {Scene & {fit: import("../records.js").FitRecord}} scene
 * @param {import("../types.js").Settings} settings
 * @returns {Caption}
 */
export function captionOfFit(scene, settings) {
  const { text, view, picture, locked, rows, fit } = scene;
  if (view === "tables") {
    const hint = locked.includes("explain") ? "" : text["hint.tables"];
    return captionOf(scene, [say(text, "caption.tables", { smoothing: fit.table.smoothing })], hint);
  }
  const caption = picture ? pictureCaption(scene, picture) : spaceCaption(scene, settings);
  // On Fisher's plane, two or more axes leave the drawn means where they were.
  const [count, drawn] = [fit.model.dimensions ?? 0, unpack(rows.numbers).length];
  const isMoved = count === 1 || (count > 1 && picture?.kind !== "fisher");
  const more = [
    isMoved && say(text, "caption.confined", { count }),
    ...(picture ? aboutResamples(text, picture) : []),
    drawn < rows.total && say(text, "sampled", { drawn, total: rows.total }),
  ];
  return { ...caption, text: sentences(text, [caption.text, ...more]) };
}
