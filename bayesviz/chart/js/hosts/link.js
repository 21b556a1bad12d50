/**
 * The connection to Python. It sends changes of settings, and receives results.
 *
 * Streamlit may merge or drop messages, for instance across a restart of the server. So each message
 * repeats every change that has not been acknowledged yet, and is sent again until it is.
 */

import { assign } from "../dom.js";

const RESEND_MS = 4000;
/** A lesson's step resets every setting but these, so it cancels all other pending changes. */
const KEPT_BY_STEPS = ["records", "present"];

class Link extends EventTarget {
  /** @type {import("../types.js").Change} */
  pending = {};
  /** @type {import("../types.js").Result | null} */
  result = null;
  /** @type {Pick<import("../records.js").Reply, "settings" | "defaults"> | undefined} */
  reply;
  /** @type {((message: object) => void) | undefined} */
  post;
  tab = "";
  number = 0;
  datasetKey = "";
  id = "";
  timer = 0;

  /** @type {import("../types.js").Send} */
  send = (change) => {
    const earlier = Object.entries(this.pending).filter(
      ([name]) => !("step" in change) || KEPT_BY_STEPS.includes(name),
    );
    this.pending = { ...Object.fromEntries(earlier), ...change };
    this.id = Math.random().toString(36).slice(2);
    this.transmit();
    this.publish();
    this.dispatchEvent(new Event("sent"));
  };

  /** The settings with the changes that are still on their way, so that a second click builds on the first. */
  get wanted() {
    const changes = Object.entries(this.pending).map(([name, value]) => [
      name,
      value ?? this.reply?.defaults[name],
    ]);
    return this.reply && { ...this.reply.settings, ...Object.fromEntries(changes) };
  }

  transmit() {
    clearTimeout(this.timer);
    this.post?.({ id: this.id, datasetKey: this.datasetKey, change: this.pending });
    this.timer = setTimeout(() => this.transmit(), RESEND_MS);
  }

  /**
   * @param {import("../records.js").Reply} reply
   * @param {(message: object) => void} post
   */
  receive({ tab, number, ack, datasetKey, settings, defaults, result }, post) {
    // While one page replaces another, Streamlit may mount the old page's link again. Its `post` leads nowhere.
    if (tab === this.tab && number < this.number) return;
    // Setting it to what it already is would restyle the whole page.
    assign(document.documentElement, { lang: settings.lang });
    // What was meant for the last table must not reach this one.
    if (ack === this.id || (datasetKey !== this.datasetKey && !("step" in this.pending))) {
      clearTimeout(this.timer);
      this.pending = {};
    }
    Object.assign(this, { tab, number, datasetKey, post, reply: { settings, defaults } });
    this.result = result && { ...result, settings };
    this.publish();
    this.dispatchEvent(new Event("result"));
  }

  /** Lets styles and tests see whether an answer is due, and which scene the last one was for. */
  publish() {
    const { dataset } = document.documentElement;
    dataset.bvLink = Object.keys(this.pending).length ? "waiting" : "idle";
    dataset.bvStamp = this.result?.stamp ?? "";
  }
}

export const link = new Link();

// Tables that Python writes as HTML can carry a change on a button.
document.addEventListener("click", ({ target }) => {
  const change =
    target instanceof Element && target.closest("[data-bv-change]")?.getAttribute("data-bv-change");
  if (change) link.send(JSON.parse(change));
});
