/** Fetches a file that the server has offered, and hands it to the browser to save. */

import { html, saveFile, setText } from "../dom.js";

/** The server repeats an offer until the next one, and each is taken once. */
const taken = new Set();

export class Download {
  element = html("span", { class: "bv bv-note", role: "status" });

  /** @param {{address: string, name: string, text: import("../types.js").Texts}} offer */
  async update({ address, name, text }) {
    if (taken.has(address)) return;
    taken.add(address);
    setText(this.element, text.preparing);
    try {
      const response = await fetch(new URL(address, document.baseURI));
      if (response.ok) saveFile(await response.blob(), name);
      setText(this.element, response.ok ? "" : (await response.text()) || text.failed);
    } catch {
      setText(this.element, text.failed);
    }
  }
}
