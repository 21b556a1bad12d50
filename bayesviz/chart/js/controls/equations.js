/** The boundaries of the picture above, as tables of equations. */

import { html, maths, note, table } from "../dom.js";
import { VARIABLES } from "../equations.js";
import { say, sentences } from "../format.js";
import { discriminantLines, edgesIn, edgesInSpace, writtenEdge } from "../scene/boundaries.js";
import { marginals } from "../scene/fit.js";

/** @typedef {import("../types.js").Scene} Scene */
/** @typedef {import("../maths/rule.js").Rule} Rule */
/**
 * @typedef {object} Drawn A panel, or the 3-D figure.
 * @property {string[]} titles Of its axes.
 * @property {import("../types.js").Gaussian[]} gaussians
 * @property {import("../types.js").Axis} [axis] If it has only one.
 * @property {import("../scene/boundaries.js").Edge[]} edges
 */

/** @type {(scene: Scene, id: string) => string | undefined} */
const fittedTitle = ({ features }, id) => features.find((each) => each.id === id)?.fittedTitle;

/**
 * @param {Scene} scene
 * @param {Rule} rule
 * @param {import("../draw/plot_area.js").PlotArea} area
 * @returns {Drawn[]}
 */
function drawnOn(scene, rule, { flat, figure }) {
  const { picture, fit } = scene;
  if (!picture) {
    if (!figure || !fit) return [];
    const gaussians = marginals(fit, figure.axes);
    const ranges = ["xaxis", "yaxis", "zaxis"].map((name) => figure.layout.scene[name].range);
    const titles = figure.axes.map((id) => fittedTitle(scene, id) ?? id);
    return [{ titles, gaussians, edges: edgesInSpace(gaussians, rule, ranges) }];
  }
  return flat.panels.map(({ panel: { x, y, gaussians }, frame }) => {
    const edges = edgesIn(gaussians, rule, frame);
    if (y === null) return { titles: [picture.axes[x].title], gaussians, axis: picture.axes[x], edges };
    const titles = [x, y].map((at) => fittedTitle(scene, picture.axes[at].id) ?? picture.axes[at].title);
    return { titles, gaussians, edges };
  });
}

/**
 * @param {Scene} scene
 * @param {Rule} rule
 * @param {Drawn} drawn
 */
function edgeTable(scene, rule, drawn) {
  const { text, classes } = scene;
  const variables = drawn.titles.map((title, i) =>
    say(text, "details.variable", { symbol: VARIABLES[i], title }),
  );
  const caption = variables.join(text["list.separator"]);
  if (!drawn.edges.length) return note(say(text, "details.none_with", { variables }));
  const written = drawn.edges.map((edge) => ({ ...edge, ...writtenEdge(scene, drawn, rule, edge) }));
  const hasCurves = written.some(({ curve }) => curve);
  /** @type {(between: string, curve: string, equation: string) => (string | HTMLElement)[]} */
  const row = (between, curve, equation) => [
    between,
    ...(hasCurves ? [html("td", { class: "bv-words" }, curve)] : []),
    html("td", { class: "bv-words bv-equation" }, ...maths(equation)),
  ];
  const rows = written.map(({ first, second, curve, equation }) => {
    const names = { first: classes[first].name, second: classes[second]?.name ?? text.legend_undecided };
    return row(say(text, "details.pair", names), curve, equation);
  });
  const needsFunctions = written.some((each) => each.needsFunctions);
  if (needsFunctions) {
    for (const { k, line } of discriminantLines(scene, drawn.gaussians, rule.priors))
      rows.push(row(say(text, "details.function_of", classes[k]), "", line));
  }
  const titles = ["between", ...(hasCurves ? ["curve"] : []), "equation"];
  const head = titles.map((key) => html("th", { scope: "col", class: "bv-words" }, text[`details.${key}`]));
  return html(
    "div",
    {},
    table(head, rows, { caption, look: "bv-boundaries" }),
    needsFunctions && note(text["details.functions"]),
  );
}

/**
 * @param {Scene} scene
 * @param {Rule} rule
 * @param {import("../draw/plot_area.js").PlotArea} area
 */
export function equationTables(scene, rule, area) {
  const [{ text, view }, drawn] = [scene, drawnOn(scene, rule, area)];
  const about = sentences(text, [
    text[view === "pairs" ? "details.boundaries_panels" : "details.boundaries_drawn"],
    scene.classes.length > 2 && text["details.boundaries_hidden"],
  ]);
  return html(
    "div",
    { class: "bv-stack" },
    note(about),
    ...drawn.map((each) => edgeTable(scene, rule, each)),
  );
}
