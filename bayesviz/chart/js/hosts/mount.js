/** Where Streamlit and an exported file enter. They call `mount` again when a component's data or the theme changes. */

import { Board } from "../controls/board.js";
import { Clicker } from "../controls/clicker.js";
import { CopyButton } from "../controls/copy.js";
import { costsFold } from "../controls/costs.js";
import { Disease } from "../controls/disease.js";
import { Download } from "../controls/download.js";
import { Equations } from "../controls/equations.js";
import { LessonText } from "../controls/lesson.js";
import { GaussianTables, LoadingsTable } from "../controls/parameters.js";
import { PRIOR_SETTINGS, Priors } from "../controls/priors.js";
import { Roles } from "../controls/roles.js";
import { Sandbox } from "../controls/sandbox.js";
import { sandboxScene } from "../controls/sandbox_scene.js";
import { sandboxSettings } from "../controls/sandbox_settings.js";
import { SharedAddress } from "../controls/shared_address.js";
import { toolbar } from "../controls/toolbar.js";
import { WidgetPanel } from "../controls/widgets.js";
import { html } from "../dom.js";
import { withCaption } from "../draw/captions.js";
import { FigureCard } from "../draw/figure_card.js";
import { loadPlotly } from "../draw/plot.js";
import { link } from "./link.js";

// Nearly every page draws, and Plotly is slow to start.
loadPlotly();

/** @typedef {{update(data: any): void, dispose?(): void}} Widget */

/**
 * Calls `show` whenever a scene and a result that belong together are both here.
 * @param {(scene: any, result: import("../types.js").Result) => void} show
 * @param {() => void} dispose
 * @param {(data: any) => {stamp: string}} sceneOf
 * @returns {Widget}
 */
function withResults(show, dispose, sceneOf = (data) => data) {
  /** @type {{stamp: string} | undefined} */
  let scene;
  const pair = () => link.result && link.result.stamp === scene?.stamp && show(scene, link.result);
  link.addEventListener("result", pair);
  return {
    update(data) {
      scene = sceneOf(data);
      pair();
    },
    dispose() {
      link.removeEventListener("result", pair);
      dispose();
    },
  };
}

/** @type {import("../types.js").Pending} */
const pending = (...names) => names.some((name) => name in link.pending);

/**
 * A panel that shows some settings. It gets them with the changes that are still on their way, so that a second
 * click builds on the first.
 * @param {HTMLElement} parent
 * @param {{element: HTMLElement, show(data: any, settings: Record<string, any>): void, dispose?(): void}} panel
 * @returns {Widget}
 */
function withSettings(parent, panel) {
  /** @type {unknown} */
  let latest;
  const show = () => link.settings && panel.show(latest, { ...link.settings, ...link.pending });
  const listening = new AbortController();
  for (const event of ["result", "sent"]) link.addEventListener(event, show, { signal: listening.signal });
  parent.append(panel.element);
  return {
    update(data) {
      latest = data;
      show();
    },
    dispose() {
      listening.abort();
      panel.dispose?.();
    },
  };
}

/** @type {(parent: HTMLElement, widget: Widget & {element: HTMLElement}) => Widget} */
function placed(parent, widget) {
  parent.append(widget.element);
  return widget;
}

/** @type {Record<string, (parent: HTMLElement, data: any) => Widget>} */
const WIDGETS = {
  board(parent) {
    const board = new Board(parent, link.send, pending);
    return withResults(board.show.bind(board), () => board.dispose(), withCaption);
  },
  sandbox(parent) {
    const sandbox = new Sandbox(parent, link.send, pending);
    return withResults(sandbox.show.bind(sandbox), () => sandbox.dispose(), sandboxScene);
  },
  clicker: () => new Clicker(link.send, () => pending("step")),
  priors(parent, data) {
    const priors = new Priors(data, () => {}, link.send);
    parent.append(html("div", { class: "bv bv-narrow" }, priors.element));
    return withResults(
      (_, result) =>
        priors.busy || pending(...PRIOR_SETTINGS) || priors.show(result.priors, result.scale === "log_odds"),
      () => {},
    );
  },
  toolbar: (parent) => withSettings(parent, new WidgetPanel(link.send, toolbar)),
  costs: (parent) => withSettings(parent, new WidgetPanel(link.send, costsFold)),
  sandboxSettings: (parent) => withSettings(parent, new WidgetPanel(link.send, sandboxSettings)),
  disease: (parent, data) => withSettings(parent, new Disease(data, link.send)),
  equations: (parent) => placed(parent, new Equations()),
  gaussians: (parent) => placed(parent, new GaussianTables()),
  loadings: (parent) => placed(parent, new LoadingsTable()),
  roles: (parent, data) => withSettings(parent, new Roles(data, link.send, pending)),
  address: (parent) => placed(parent, new SharedAddress()),
  download: (parent) => placed(parent, new Download()),
  lesson: (parent) => withSettings(parent, new LessonText()),
  copy(parent, { text }) {
    const copier = new CopyButton(text);
    parent.append(copier.element);
    return { update: (data) => copier.show(data) };
  },
  figure(parent, data) {
    const card = new FigureCard(data, link.send);
    parent.append(card.element);
    return {
      update: (latest) => card.show({ ...latest, map: latest.map && withCaption(latest.map) }),
      dispose: () => card.dispose(),
    };
  },
};

/**
 * Streamlit tells its theme only to components, and the tables that Python writes need the background too.
 * @param {HTMLElement} component
 */
function shareBackground(component) {
  const [name, { style }] = ["--st-background-color", document.documentElement];
  const colour = getComputedStyle(component).getPropertyValue(name);
  if (colour !== style.getPropertyValue(name)) style.setProperty(name, colour);
}

/** @type {WeakMap<HTMLElement, Widget>} */
const mounted = new WeakMap();

/** @param {{data: any, parentElement: HTMLElement, setTriggerValue(name: string, value: unknown): void}} component */
export function mount({ data, parentElement, setTriggerValue }) {
  if (data.kind === "link") {
    shareBackground(parentElement);
    link.receive(data, (message) => setTriggerValue("message", message));
    return undefined;
  }
  const widget = mounted.get(parentElement) ?? WIDGETS[data.kind](parentElement, data);
  mounted.set(parentElement, widget);
  widget.update(data);
  // Streamlit also cleans up after a call that a newer one has overtaken, while the component stays.
  return () => setTimeout(() => parentElement.isConnected || widget.dispose?.());
}
