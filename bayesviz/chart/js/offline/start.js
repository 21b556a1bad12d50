/** Where an exported file starts. It answers the messages of link.js in Python's place. */

import { arrange, assign } from "../dom.js";
import { link } from "../hosts/link.js";
import { queryOf } from "./address.js";
import { expandShared } from "./completion.js";
import { Session } from "./session.js";
import { wholePage } from "./shell.js";
import { page as widgets } from "./widgets.js";

/** @param {string} json */
export function start(json) {
  const session = new Session(expandShared(json));
  const inCell = Boolean(session.contents.cell);
  const [root, page] = [
    document.documentElement,
    /** @type {HTMLElement} */ (document.getElementById("page")),
  ];
  // A page that was given to its frame as text has no address.
  const hasAddress = /^(https?|file):/.test(location.protocol);
  let replies = 0;

  /** @param {string | null} ack */
  function draw(ack) {
    const focused = document.activeElement;
    const { columns, result = null } = wholePage(session, hasAddress);
    const { present } = session.settings;
    arrange(assign(page, { class: "bv" }), columns);
    widgets.finish();
    assign(root, { "data-present": Boolean(present), "data-in-cell": inCell });
    document.getElementById("presenting")?.setAttribute("media", present ? "all" : "not all");
    const { stepSettings: settings, address } = session;
    const reply = {
      tab: "file",
      number: ++replies,
      ack,
      datasetKey: "",
      settings,
      defaults: address.defaults,
      result,
    };
    link.receive(reply, (message) => queueMicrotask(() => answer(/** @type {any} */ (message))));
    fillWindow();
    // Once the board has drawn too: a control that is gone must not send the keyboard back to the top.
    requestAnimationFrame(() => {
      if (!focused?.isConnected && document.activeElement === document.body)
        page.querySelector("main")?.focus({ preventScroll: true });
    });
  }

  /** @param {{id: string, change: import("../types.js").Change}} message */
  function answer({ id, change }) {
    const before = queryOf(session.parameters());
    if (Object.keys(change).length) session.change(change);
    draw(id);
    if (queryOf(session.parameters()) !== before) writeAddress();
  }

  function writeAddress() {
    try {
      if (hasAddress) history.pushState(null, "", session.address.of(session.parameters()));
    } catch {
      // Some browsers forbid it in a file or a frame, and all when it is asked too often. Share still has the link.
    }
  }

  function readAddress() {
    session.open(Object.fromEntries(new URLSearchParams(hasAddress ? location.search : "")));
    draw(null);
  }

  /** The board takes what the controls and a teacher's words leave of the window's height. */
  function fillWindow() {
    const board = page.querySelector(".bv-board");
    const above = board instanceof HTMLElement && board.getBoundingClientRect().top + scrollY + 10;
    // On a phone a lesson's text lies above its picture, and scrolls away.
    if (above)
      board.style.setProperty("--bv-above", `${Math.round(above < innerHeight / 3 ? above : 102)}px`);
  }

  addEventListener("popstate", readAddress);
  addEventListener("resize", fillWindow);
  readAddress();
  if (inCell && frameElement) {
    const { style } = /** @type {HTMLElement} */ (frameElement);
    new ResizeObserver(() =>
      style.setProperty("height", `${Math.ceil(document.body.offsetHeight) + 2}px`),
    ).observe(document.body);
  }
}
