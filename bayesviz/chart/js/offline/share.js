/** The file's Share: a link to the present settings. */

import { toggled } from "../controls/widgets.js";
import { queryOf } from "./address.js";
import { component, fold, note, pills, warning } from "./widgets.js";

/** @type {string[] | undefined} What the link hides, once that was chosen here. */
let hidden;

/** @param {import("./session.js").Session} session */
export function share(session) {
  const { t, settings, words, contents } = session;
  const lock = hidden ?? settings.lock;
  const parameters = session.parameters({ ...settings, lock, resume: null });
  const onSite = /^https?:/.test(location.protocol);
  const address = onSite ? session.address.of(parameters) : queryOf(parameters) || "?";
  const hide = (/** @type {string} */ control) => {
    hidden = toggled(lock, control);
    return {};
  };
  const controls = contents.controls.map(
    (name) => /** @type {[string, string]} */ ([name, t(`share.lock_${name}`)]),
  );
  return [
    !onSite && note(t("export.no_site")),
    component("address", `address ${settings.lang}`, {
      address,
      canScan: onSite,
      text: { ...words.sandbox.text, ...words.text },
    }),
    fold("hiding", t("share.lock"), () => [pills("lock", t("share.lock"), controls, lock, hide)]),
    warning(t("export.holds_rows")),
  ];
}
