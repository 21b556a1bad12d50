/** Load Plotly, and give it the page's colours and font. */

import { html } from "../dom.js";

/** @typedef {{text: string, background: string, font: string, dark: boolean, zoom: number}} Theme */

/** @returns {any} */
export const plotly = () => /** @type {any} */ (window).Plotly;

/** @type {Promise<unknown> | undefined} */
let loading;

/** An exported file has Plotly inside it; the dashboard serves it beside these scripts. */
export function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    if (plotly()) return resolve(undefined);
    const onerror = (/** @type {Event} */ error) => {
      loading = undefined;
      reject(error);
    };
    document.head.append(
      html("script", { src: new URL("../plotly.js", import.meta.url).href, onload: resolve, onerror }),
    );
  });
  return loading;
}

/**
 * Our Plotly starts with no kind of trace but scatter: see chart/plotly_script.py.
 * @param {{type?: string}[]} traces
 */
export function startKinds(traces) {
  const { kinds, register } = plotly();
  if (kinds) register(traces.map(({ type = "scatter" }) => kinds[type]()));
}

/**
 * @param {Element} element
 * @returns {Theme}
 */
export function themeOf(element) {
  const style = getComputedStyle(element);
  return {
    text: style.color,
    background: style.getPropertyValue("--st-background-color").trim(),
    font: style.fontFamily,
    dark: Number(style.color.match(/\d+/)?.[0]) > 128,
    zoom: Number.parseFloat(style.fontSize) / 15,
  };
}

/**
 * @param {any} layout
 * @param {Theme} theme
 */
export function themed(layout, theme) {
  const faint = theme.dark ? "rgba(255,255,255,0.13)" : "rgba(0,0,0,0.1)";
  const axis = {
    gridcolor: faint,
    linecolor: faint,
    zeroline: false,
    automargin: true,
    exponentformat: "power",
  };
  const wall = {
    gridcolor: theme.dark ? "#3a404d" : "#d5d9e0",
    zeroline: false,
    showspikes: false,
    tickfont: { size: 13 * theme.zoom },
  };
  const template = {
    layout: {
      font: { color: theme.text, family: theme.font, size: 14 * theme.zoom },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      modebar: { bgcolor: theme.background, color: "#8a93a3", activecolor: theme.text },
      xaxis: axis,
      yaxis: axis,
      scene: { xaxis: wall, yaxis: wall, zaxis: wall },
    },
  };
  return { ...layout, template };
}

/**
 * Plotly's own buttons to save, autoscale and upload are left out: the first two do not know about the
 * painted layers, and the product talks to no other host.
 * @param {any[]} buttons
 * @param {import("../types.js").Texts} text
 */
export function config(buttons, text) {
  const dictionary = {
    Zoom: text.tool_zoom,
    Pan: text.tool_pan,
    "Zoom in": text.tool_in,
    "Zoom out": text.tool_out,
    "Reset camera to last save": text.tool_camera,
  };
  return {
    locale: "page",
    locales: { page: { dictionary } },
    displaylogo: false,
    showSendToCloud: false,
    showTips: false,
    showAxisRangeEntryBoxes: false,
    modeBarButtons: [buttons],
    displayModeBar: buttons.length ? "hover" : false,
  };
}

/**
 * Plotly reads tags in text, as render/theme.py also knows.
 * @param {string} text
 */
export function plain(text) {
  return text.replace(/[&<>$]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Runs asynchronous drawing one call at a time, and skips calls that a later one has overtaken. */
export class Queue {
  last = Promise.resolve();
  tickets = 0;

  /** @param {() => Promise<void>} task */
  run(task) {
    const ticket = ++this.tickets;
    this.last = this.last.catch(reportError).then(() => (ticket === this.tickets ? task() : undefined));
    return this.last;
  }
}

/**
 * The layout, seen from where the graph's 3-D camera now is. Plotly notes the camera on release, but it coasts on.
 * @param {any} layout
 * @param {any} graph
 */
export function asTurned(layout, graph) {
  const camera = layout.scene && graph._fullLayout?.scene?._scene?.getCamera();
  return camera ? { ...layout, scene: { ...layout.scene, camera } } : layout;
}
