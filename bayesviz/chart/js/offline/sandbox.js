/** The file's Sandbox page. */

import { sandboxNumbers } from "./sandbox_numbers.js";
import { modelChoice } from "./sidebar.js";
import { component, keep } from "./widgets.js";

/** @typedef {import("./session.js").Session} Session */

/**
 * @param {Session} session
 * @returns {import("./explore.js").Page}
 */
export function sandbox(session) {
  const { settings, stamp } = session;
  const { scene, result } = keep(`numbers ${stamp}`, () => sandboxNumbers(session));
  const live = JSON.stringify([stamp, settings.shares, settings.probe, settings.scale]);
  return { parts: [component("sandbox", "sandbox", scene)], result: keep(live, () => result(settings)) };
}

/** @param {Session} session */
export function sandboxSidebar(session) {
  const { t, settings, words, contents } = session;
  const hasPoints = settings.sample > 0 || settings.added.length > 0;
  return [
    component("sandboxSettings", "sandbox settings", { ...contents.sandbox, text: words.sandbox.text }),
    ...(hasPoints && !settings.lock.includes("model")
      ? modelChoice(session, t("sandbox.model"), Object.values(contents.choices.models))
      : []),
  ];
}
