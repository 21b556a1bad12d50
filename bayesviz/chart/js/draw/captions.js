/** The caption of a flat view. It says nothing of a layer that is hidden. */

import { say, sentences, short } from "../format.js";

/** @typedef {import("../types.js").Scene} Scene */
/** @typedef {import("../types.js").Caption} Caption */
/** @typedef {Parameters<typeof sentences>[1]} Sentences */

/** Costs or hidden values. More are spelled out only in a saved figure. */
const MOST_SPELLED = 3;

/**
 * Its details, for a saved figure, give the costs and the threshold that shaped the decisions.
 * @param {Pick<Scene, "text" | "classes" | "costs" | "reject" | "rejectCost">} scene
 * @param {Sentences} about
 * @param {Sentences} details
 * @returns {Caption}
 */
export function captionOf({ text, classes, costs, reject, rejectCost }, about, hint = "", details = []) {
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
  return {
    text: sentences(text, [...about, unusual.length > 0 && text["caption.by_costs"]]),
    hint,
    details: sentences(text, [...details, ...rule]),
  };
}

/**
 * @param {Scene} scene
 * @param {import("../types.js").Picture} picture
 */
function pictureCaption(scene, { kind, hide, histogram, sliders, separation, arrows }) {
  const { text, model, features, tables = [], locked = [], conceal = [] } = scene;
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
      [words(few ? "slice" : "slice_many", { fixed, hidden: fixed.length }), points && words("slice_points")],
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
 * Add a caption to a scene. Its introduction is dropped where it would not fit the picture.
 * @template {Scene} T
 * @param {T} scene
 * @returns {T}
 */
export function withCaption(scene) {
  const { text, picture, features, tables = [], locked = [], smoothing = 1 } = scene;
  if (tables.length === features.length) {
    const hint = locked.includes("explain") ? "" : text["hint.tables"];
    return {
      ...scene,
      intro: null,
      caption: captionOf(scene, [say(text, "caption.tables", { smoothing })], hint),
    };
  }
  if (!picture) return { ...scene, intro: null };
  // A slice's side needs the room.
  const quiet =
    picture.sliders || locked.includes("priors") || picture.hide.some((layer) => layer !== "contours");
  // On Fisher's plane, two or more axes leave the drawn means where they were.
  const { dimensions = 0 } = scene;
  const moved = dimensions === 1 || (dimensions && picture.kind !== "fisher");
  const confined = moved ? say(text, "caption.confined", { count: dimensions }) : "";
  const caption = pictureCaption(scene, picture);
  caption.text = sentences(text, [caption.text, confined, ...aboutResamples(text, picture)]);
  return {
    ...scene,
    intro: quiet ? null : scene.intro,
    picture: { ...picture, caption },
  };
}
