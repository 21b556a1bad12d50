/** The file's Share: a link to the present settings, and its QR code. */

import { html } from "../dom.js";
import { generate } from "../vendor/lean-qr.js";
import { queryOf } from "./address.js";
import { component, keep, note, picks, titled, toggled, warning } from "./widgets.js";

/** @type {string[] | undefined} What the link hides, once that was chosen here. */
let hidden;

/**
 * @param {string} address
 * @param {import("./session.js").Session["t"]} t
 */
function qrCode(address, t) {
  const canvas = html("canvas");
  try {
    generate(address).toCanvas(canvas, { off: [255, 255, 255, 255] });
  } catch {
    return note(t("share.too_long"));
  }
  return html("img", { class: "bv-qr", src: canvas.toDataURL(), alt: t("share.qr") });
}

/** @param {import("./session.js").Session} session */
export function share(session) {
  const { t, settings, words, contents } = session;
  const lock = hidden ?? settings.lock;
  const query = queryOf(session.parameters({ ...settings, lock }));
  const onSite = /^https?:/.test(location.protocol);
  const address = onSite ? location.href.replace(/[?#].*/, "") + query : query || "?";
  const hide = (/** @type {string} */ control) => {
    hidden = toggled(lock, control);
    return {};
  };
  const controls = picks(
    "lock",
    t("share.lock"),
    contents.choices.controls.map((name) => [name, t(`share.lock_${name}`)]),
    lock,
    hide,
  );
  return [
    titled("lock", t("share.lock"), controls),
    onSite ? keep(`qr ${settings.lang} ${address}`, () => qrCode(address, t)) : note(t("export.no_site")),
    keep(`link ${address}`, () => html("code", {}, address)),
    component("copy", `copy ${settings.lang}`, {
      text: words.sandbox.text,
      label: t("share.copy"),
      content: address,
    }),
    warning(t("share.export_rows")),
  ];
}
