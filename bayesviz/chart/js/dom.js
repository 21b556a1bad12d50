/** Build elements. Strings always become text nodes, so a user's names are never read as markup. */

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function is an event listener; null and false remove the attribute.
 */
export function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === null || value === undefined || value === false) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return refill(assign(document.createElement(tag), attributes), ...children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return refill(assign(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/** @type {(tag: "th" | "td", content: Child, attributes?: Attributes) => HTMLElement} A cell stays as it is. */
const asCell = (tag, content, attributes) =>
  content instanceof HTMLTableCellElement ? content : html(tag, attributes, content);

/** @type {(cells: Child[], attributes?: Attributes) => HTMLElement} The first cell is its heading. */
export const tableRow = ([first, ...rest], attributes) =>
  html("tr", attributes, asCell("th", first, { scope: "row" }), ...rest.map((each) => asCell("td", each)));

/** @type {(titles: Child[]) => HTMLElement} */
export const headerRow = (titles) =>
  html("tr", {}, ...titles.map((title) => (title ? asCell("th", title, { scope: "col" }) : html("td"))));

/**
 * A table that scrolls if it is too wide or too long.
 * @param {Child[]} header
 * @param {(Child[] | HTMLElement)[]} rows
 * @param {{caption?: Child, look?: string, footer?: HTMLElement}} options
 */
export function table(header, rows, { caption, look = "", footer } = {}) {
  const parts = [
    caption && html("caption", {}, caption),
    header.length > 0 && html("thead", {}, headerRow(header)),
    html("tbody", {}, ...rows.map((row) => (Array.isArray(row) ? tableRow(row) : row))),
    footer && html("tfoot", {}, footer),
  ];
  return html(
    "div",
    { class: "bv-scroll", tabindex: 0 },
    html("table", { class: `bv-table ${look}` }, ...parts),
  );
}

/** @type {(...children: Child[]) => HTMLElement} */
export const note = (...children) => html("p", { class: "bv-note" }, ...children);

/** @type {(...children: Child[]) => HTMLElement} */
export const warning = (...children) => html("p", { class: "bv-warning" }, ...children);

/**
 * Make these the children, without moving any that is already there: moving an element drops its focus.
 * @param {HTMLElement} parent
 * @param {(HTMLElement | null | undefined | false)[]} wanted
 */
export function arrange(parent, wanted) {
  const children = /** @type {HTMLElement[]} */ (wanted.filter(Boolean));
  for (const child of [...parent.children])
    if (!children.includes(/** @type {HTMLElement} */ (child))) child.remove();
  for (const [index, child] of children.entries()) {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  }
}

/**
 * Changes as little as it can, which spares the browser much work on each frame of a drag.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  const only = element.childNodes.length === 1 && element.firstChild;
  if (!(only instanceof Text)) element.textContent = text;
  else if (only.data !== text) only.data = text;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", class: "bv-button", onclick, ...attributes }, label);
}

/**
 * A button that opens a small panel. A press elsewhere, or Escape, closes it.
 * @param {string} title
 * @param {Child[]} children
 */
export function menu(title, ...children) {
  const panel = html("div", { class: "bv-stack" }, ...children);
  return html("details", { class: "bv-menu" }, html("summary", {}, title), panel);
}

/** @param {PointerEvent | KeyboardEvent} event */
function closeMenus(event) {
  const target = /** @type {Element} */ (event.target);
  for (const open of document.querySelectorAll("details.bv-menu[open]")) {
    if ("key" in event ? event.key !== "Escape" : open.contains(target)) continue;
    open.removeAttribute("open");
    if (open.contains(target)) open.querySelector("summary")?.focus();
    // The press that closes a menu must not also explain a point.
    else if (target.closest(".bv-frame")) event.stopPropagation();
  }
}
document.addEventListener("pointerdown", closeMenus, { capture: true });
document.addEventListener("keydown", closeMenus, { capture: true });

/** @param {import("./types.js").ClassStyle} style */
export function classLabel({ name, colour, glyph }) {
  const mark = html("span", { class: "bv-glyph", style: `color:${colour}`, "aria-hidden": "true" }, glyph);
  return html("span", { class: "bv-class", title: name }, mark, name);
}

/**
 * @param {number} share
 * @param {string} colour
 */
export function bar(share, colour) {
  return html(
    "span",
    { class: "bv-bar" },
    html("span", { style: `width:${100 * share}%;background:${colour}` }),
  );
}

const TERM = /((?:[−+=] ?)?(?:\d[\d.]*(?: × 10[⁻⁰¹²³⁴-⁹]+)?(?: (?:x[₁-₃]²?)+|(?= [−+=])|$)|(?:x[₁-₃]²?)+))/;

/** @type {(text: string) => (string | HTMLElement)[]} */
const withSubscripts = (text) =>
  text.split(/_(\w+)/).map((part, i) => (i % 2 ? html("sub", {}, part) : part));

/** @param {string} text A line must not break inside a term, such as − 1.5 x₁². An underscore starts a subscript. */
export function maths(text) {
  return text
    .split(TERM)
    .flatMap((piece, index) =>
      index % 2 ? html("span", { class: "bv-term" }, piece) : withSubscripts(piece),
    );
}

/**
 * Makes a store of named parts, each of which is rebuilt only when its ingredients change.
 * @returns {<T>(name: string, ingredients: unknown, build: () => T) => T}
 */
export function memoizer() {
  const parts = new Map();
  return (name, ingredients, build) => {
    const recipe = JSON.stringify(ingredients);
    if (parts.get(name)?.recipe !== recipe) parts.set(name, { recipe, part: build() });
    return parts.get(name).part;
  };
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
