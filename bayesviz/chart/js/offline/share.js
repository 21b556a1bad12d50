/** The file's Share: a link to the present settings. */

import { queryOf } from "./address.js";
import { component, note } from "./widgets.js";

/** @param {import("./session.js").Session} session */
export function share(session) {
  const { t, settings, words } = session;
  const parameters = session.parameters({ ...settings, resume: null });
  const onSite = /^https?:/.test(location.protocol);
  const address = onSite ? session.address.of(parameters) : queryOf(parameters) || "?";
  return [
    !onSite && note(t("export.no_site")),
    component("address", `address ${settings.lang}`, {
      address,
      canScan: onSite,
      text: { ...words.sandbox.text, ...words.text },
    }),
  ];
}
