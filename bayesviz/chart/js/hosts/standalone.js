/** An exported file's page: the dashboard's board, with plain controls where Streamlit's would be. */

import { Board } from "../controls/board.js";
import { normalised } from "../controls/priors.js";
import { button, html, refill, setText } from "../dom.js";
import { say } from "../format.js";
import { axesOf, column, explanationOf, sceneOf } from "./stored.js";

/** @type {import("./stored.js").Contents} */
const contents = JSON.parse(document.getElementById("contents")?.textContent ?? "");
const { words, subsets, models } = contents;
const choice = { ...contents.start };
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {import("../types.js").Send} */
function change({ features, ...rest }) {
  Object.assign(choice, rest);
  if (Array.isArray(features)) {
    choice.subset = subsets.findIndex(
      (ids) => ids.length === features.length && ids.every((id) => features.includes(id)),
    );
  }
  show();
}

/**
 * @param {string} name
 * @param {(value: string) => void} chosen
 */
function select(name, chosen) {
  const box = html("select", { "aria-label": name, onchange: () => chosen(box.value) });
  const element = html("label", {}, name, box);
  /** @type {(options: string[][], value: string | undefined) => void} */
  const offer = (options, value) => {
    element.hidden = value === undefined;
    refill(
      box,
      ...options.map(([id, title]) => html("option", { value: id, selected: id === value }, title)),
    );
  };
  return { element, offer };
}

const switches = contents.columns.filter(({ switchable }) => switchable);
const ticked = () =>
  change({ features: switches.filter((_, index) => boxes[index].checked).map(({ id }) => id) });
const boxes = switches.map(() => html("input", { type: "checkbox", onchange: ticked }));
const wide = subsets.find((ids) => ids.some((id) => !column(contents, id).switchable));
const all =
  wide && button(say(words, "all_features", { count: wide.length }), () => change({ features: wide }));
const model = select(words.model, (index) => change({ model: Number(index) }));
const view = select(words.view, (name) => change({ view: name }));
const axes = ["x", "y"].map((letter, position) =>
  select(letter, (id) => {
    const now = axesOf(contents, choice);
    change({ axes: now.map((old, i) => (i === position ? id : old === id ? now[position] : old)) });
  }),
);
const problem = html("p", { class: "bv-warning", role: "alert" });
main.append(
  html(
    "div",
    { class: "bv-choices" },
    html("strong", {}, words.features),
    ...switches.map(({ name }, i) => html("label", {}, boxes[i], name)),
    all,
  ),
  html("div", { class: "bv-choices" }, ...[model, view, ...axes].map(({ element }) => element)),
  problem,
);
const board = new Board(main, change, { canSlice: false });

function show() {
  const [ids, fit] = [subsets[choice.subset] ?? [], models[choice.model].fits[choice.subset]];
  for (const [index, { id }] of switches.entries()) boxes[index].checked = ids.includes(id);
  all?.setAttribute("aria-pressed", String(ids === wide));
  model.offer(
    models.map(({ title }, index) => [String(index), title]),
    String(choice.model),
  );
  setText(problem, fit ? (fit.problem ?? "") : words.no_features);
  board.element.hidden = Boolean(problem.textContent);
  problem.hidden = !problem.textContent;
  const measured = fit?.measured ?? [];
  const flat = problem.hidden && measured.length > 1;
  const views = ["map", ...(flat ? ["pairs"] : []), ...(fit?.plane ? ["plane"] : [])];
  const shown = views.find((name) => name === choice.view) ?? "map";
  view.offer(
    views.map((name) => [name, words[name]]),
    views.length > 1 ? shown : undefined,
  );
  for (const [position, { offer }] of axes.entries()) {
    const options = measured.map((id) => [id, column(contents, id).name]);
    offer(options, flat && shown === "map" ? axesOf(contents, choice)[position] : undefined);
  }
  if (!problem.hidden) return;
  const scene = sceneOf(contents, choice);
  const priors = normalised(choice.priors ?? fit.frequencies);
  board.show(scene, {
    stamp: scene.stamp,
    priors,
    scale: choice.scale ?? "",
    row: choice.row,
    explanation: explanationOf(contents, choice),
  });
}

show();
