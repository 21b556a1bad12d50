/** Save a figure as SVG or PNG, with its painted layers, its legend and, if wanted, its caption. */

import { assign, button, html, menu, saveFile, svg } from "../dom.js";
import { widthOf, wrapped } from "./measure.js";
import { asTurned, plotly, themeOf } from "./plot.js";

/**
 * @typedef {object} SavedFigure
 * @property {any} graph
 * @property {SVGElement} [under] Painted beneath Plotly's points.
 * @property {SVGElement} [over]
 * @property {import("./legend.js").Entry[]} legend
 * @property {string} caption
 */

const [MARGIN, LINE, FONT] = [12, 22, "14px sans-serif"];
/** The last choice, which the next figure starts from. */
let includesCaption = true;

/**
 * @param {import("../types.js").Texts} text
 * @param {() => SavedFigure} figure
 */
export function saveMenu(text, figure) {
  const onchange = () => {
    includesCaption = box.checked;
  };
  const box = html("input", { type: "checkbox", checked: includesCaption, onchange });
  const saver = (/** @type {string} */ format) =>
    button(text[`save_${format}`], () => {
      element.open = false;
      save(box.checked ? figure() : { ...figure(), caption: "" }, format);
    });
  const element = menu(
    text.save,
    saver("png"),
    saver("svg"),
    html("label", { class: "bv-switch" }, box, text.with_caption),
  );
  element.classList.add("bv-save");
  return element;
}

/**
 * @param {SavedFigure} figure
 * @param {string} format
 */
async function save(figure, format) {
  const picture = await compose(figure);
  const drawing = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  saveFile(format === "svg" ? drawing : await rasterise(drawing), `bayesviz.${format}`);
}

/** @param {SavedFigure} figure */
async function compose({ graph, under, over, legend, caption }) {
  const { text, background } = themeOf(graph);
  const { width, height } = graph.layout;
  // A saved file has none of the page's fonts, so its legend must be spaced for the one that it will get.
  const spaced = { ...graph.layout.legend, font: { ...graph.layout.legend?.font, family: "sans-serif" } };
  const shown = { data: graph.data, layout: { ...asTurned(graph.layout, graph), legend: spaced } };
  const url = await plotly().toImage(shown, { format: "svg", width, height });
  const figure = new DOMParser().parseFromString(
    decodeURIComponent(url.slice(url.indexOf(",") + 1)),
    "image/svg+xml",
  );

  const notes = svg("g", { fill: "currentColor", style: `font:${FONT};white-space:pre` });
  let [x, y] = [width, height];
  for (const { sample, label } of legend.filter(({ absent }) => !absent)) {
    const length = widthOf(label, FONT) + 40;
    if (x + length > width) [x, y] = [0, y + LINE];
    notes.append(
      svg("g", { transform: `translate(${x},${y - 15})` }, sample, svg("text", { x: 26, y: 15 }, label)),
    );
    x += length;
  }
  for (const line of wrapped(caption, width, FONT).filter(Boolean)) {
    y += LINE;
    notes.append(svg("text", { y }, `${line} `));
  }

  const size = { width: width + 2 * MARGIN, height: y + 2 * MARGIN };
  const body = svg(
    "g",
    { transform: `translate(${MARGIN},${MARGIN})` },
    under && still(under),
    figure.documentElement,
    over && still(over),
    notes,
  );
  return svg(
    "svg",
    { ...size, color: text, "font-family": "sans-serif" },
    svg("rect", { ...size, fill: background }),
    body,
  );
}

/**
 * A copy of a painted layer, with each canvas turned into an image.
 * @param {SVGElement} layer
 */
function still(layer) {
  const copy = /** @type {SVGElement} */ (layer.cloneNode(true));
  const canvases = layer.querySelectorAll("canvas");
  for (const [index, holder] of copy.querySelectorAll("foreignObject").entries()) {
    const size = { width: holder.getAttribute("width"), height: holder.getAttribute("height") };
    holder.replaceWith(
      svg("image", { ...size, href: canvases[index].toDataURL(), preserveAspectRatio: "none" }),
    );
  }
  return copy;
}

/**
 * At twice the screen's size, for slides.
 * @param {Blob} drawing
 * @returns {Promise<Blob>}
 */
async function rasterise(drawing) {
  const image = html("img", { src: URL.createObjectURL(drawing) });
  await image.decode();
  const canvas = assign(html("canvas"), { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(/** @type {Blob} */ (blob))));
}
