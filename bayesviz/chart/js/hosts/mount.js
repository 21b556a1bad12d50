/** Where Streamlit and an exported file enter. They call `mount` again when a component's data or the theme changes. */

import { CopyButton } from "../controls/copy.js";
import { costsFold } from "../controls/costs.js";
import { course, listenToClicker } from "../controls/course.js";
import { Disease } from "../controls/disease.js";
import { Download } from "../controls/download.js";
import { Explore } from "../controls/explore.js";
import { PRIOR_SETTINGS, Priors } from "../controls/priors.js";
import { Roles } from "../controls/roles.js";
import { Sandbox } from "../controls/sandbox.js";
import { sandboxSettings } from "../controls/sandbox_settings.js";
import { SharedAddress } from "../controls/shared_address.js";
import { WidgetPanel } from "../controls/widgets.js";
import { html } from "../dom.js";
import { FigureCard } from "../draw/figure_card.js";
import { loadPlotly } from "../draw/plot.js";
import { sceneOf } from "../scene/fit.js";
import { sandboxScene } from "../scene/sandbox.js";
import { link } from "./link.js";

// Nearly every page draws, and Plotly is slow to start.
loadPlotly();
listenToClicker(() => link.wanted, link.send);

/** @typedef {{update(data: any): void, dispose?(): void}} Widget */
/** @typedef {import("../types.js").Settings} Settings */

/** @type {import("../types.js").Pending} */
const pending = (...names) => names.some((name) => name in link.pending);

/**
 * Calls `show` whenever its data or the settings change.
 * @param {(data: any, settings: Settings) => void} show
 * @param {{dispose?(): void}} [owner]
 * @returns {Widget}
 */
function following(show, owner) {
  /** @type {unknown} */
  let latest;
  const refresh = () => link.reply && show(latest, link.wanted);
  const listening = new AbortController();
  for (const event of ["result", "sent"]) link.addEventListener(event, refresh, { signal: listening.signal });
  return {
    update(data) {
      latest = data;
      refresh();
    },
    dispose() {
      listening.abort();
      owner?.dispose?.();
    },
  };
}

/**
 * The same, but only while the data and the result belong together. So an old picture never has new numbers.
 * @param {(data: any, result: import("../types.js").Result, settings: Settings) => void} show
 * @param {{dispose(): void}} [owner]
 */
const withResults = (show, owner) =>
  following(
    (data, settings) => link.result && link.result.stamp === data.stamp && show(data, link.result, settings),
    owner,
  );

/**
 * @param {HTMLElement} parent
 * @param {{element: HTMLElement, show(data: any, settings: Settings): void, dispose?(): void}} panel
 */
function withSettings(parent, panel) {
  parent.append(panel.element);
  return following((data, settings) => panel.show(data, settings), panel);
}

/**
 * @param {{map?: import("../records.js").StillMap, framesRows?: boolean}} data
 * @returns {any} As draw/figure_card.js takes it.
 */
function cardOf(data) {
  const { map, framesRows } = data;
  if (!map) return data;
  const scene = sceneOf(map.fit, { ...map.settings, lock: ["explain"] }, { framesRows });
  return { ...data, text: scene.text, map: { ...scene, priors: map.priors } };
}

/** @type {(parent: HTMLElement, widget: Widget & {element: HTMLElement}) => Widget} */
function placed(parent, widget) {
  parent.append(widget.element);
  return widget;
}

/** @type {Record<string, (parent: HTMLElement, data: any) => Widget>} */
const WIDGETS = {
  explore(parent) {
    const explore = new Explore(parent, link.send, pending);
    return withResults(explore.show.bind(explore), explore);
  },
  sandbox(parent) {
    const sandbox = new Sandbox(parent, link.send, pending);
    return withResults((data, result) => {
      const scene = sandbox.part("scene", data.stamp, () => sandboxScene(data, result.settings));
      if (sandbox.latest?.[0] !== scene || sandbox.latest[1] !== result) sandbox.show(scene, result);
    }, sandbox);
  },
  priors(parent, data) {
    const priors = new Priors(data, () => {}, link.send);
    parent.append(html("div", { class: "bv bv-narrow" }, priors.element));
    return withResults((_, { priors: values }, { scale }) => {
      if (!priors.busy && !pending(...PRIOR_SETTINGS)) priors.show(values, scale === "log_odds");
    });
  },
  costs: (parent) => withSettings(parent, new WidgetPanel(link.send, costsFold)),
  sandboxSettings: (parent) => withSettings(parent, new WidgetPanel(link.send, sandboxSettings)),
  disease: (parent, data) => withSettings(parent, new Disease(data, link.send)),
  roles: (parent, data) => withSettings(parent, new Roles(data, link.send, pending)),
  address: (parent) => placed(parent, new SharedAddress()),
  download: (parent) => placed(parent, new Download()),
  course: (parent) => withSettings(parent, new WidgetPanel(link.send, course)),
  copy(parent, { text }) {
    const copier = new CopyButton(text);
    parent.append(copier.element);
    return { update: (data) => copier.show(data) };
  },
  figure(parent, data) {
    const card = new FigureCard(cardOf(data), link.send);
    parent.append(card.element);
    return { update: (latest) => card.show(cardOf(latest)), dispose: () => card.dispose() };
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
