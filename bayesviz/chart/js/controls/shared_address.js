/** A link to pass on: its QR code, its text, and a button that copies it. */

import { html, note, refill, setText } from "../dom.js";
import { generate } from "../vendor/lean-qr.js";
import { CopyButton } from "./copy.js";

/**
 * Null if the address is too long for one.
 * @param {string} address
 */
function qrCode(address) {
  const canvas = html("canvas");
  try {
    generate(address).toCanvas(canvas, { off: [255, 255, 255, 255] });
  } catch {
    return null;
  }
  return canvas.toDataURL();
}

/**
 * Over the whole window, for the back of a room, until a click or Escape.
 * @param {HTMLElement} parent In the Share panel, which a click outside it would close.
 * @param {string} src
 * @param {string} alt
 */
function enlarge(parent, src, alt) {
  const dialog = html(
    "dialog",
    { class: "bv-large-qr", onclick: () => dialog.close(), onclose: () => dialog.remove() },
    html("img", { src, alt }),
  );
  // Otherwise the Share panel beneath would take the key.
  const escaped = (/** @type {KeyboardEvent} */ event) => {
    if (!dialog.open || event.key !== "Escape") return;
    event.stopPropagation();
    dialog.close();
  };
  window.addEventListener("keydown", escaped, { capture: true });
  dialog.addEventListener("close", () => window.removeEventListener("keydown", escaped, { capture: true }));
  parent.append(dialog);
  dialog.showModal();
}

export class SharedAddress {
  element = html("div", { class: "bv bv-address" });
  picture = html("div");
  written = html("code");
  /** @type {CopyButton | undefined} */
  copier;

  /** @param {{address: string, canScan: boolean, text: import("../types.js").Texts}} data */
  update({ address, canScan, text }) {
    if (!this.copier) {
      this.copier = new CopyButton(text);
      refill(this.element, this.picture, this.written, this.copier.element);
    }
    this.copier.show({ label: text["share.copy"], content: address });
    if (address === this.written.textContent) return;
    setText(this.written, address);
    const [src, alt] = [canScan && qrCode(address), text["share.qr"]];
    const code =
      src &&
      html(
        "button",
        { type: "button", onclick: () => enlarge(this.element, src, alt) },
        html("img", { class: "bv-qr", src, alt }),
        text["share.enlarge"],
      );
    refill(this.picture, code || (canScan && note(text["share.too_long"])));
  }
}
