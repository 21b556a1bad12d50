/** The file's Sandbox page. */

import { normalised } from "../maths/priors.js";
import { sampleSize } from "../maths/sample.js";
import { givenGaussians } from "../scene/sandbox.js";
import { modelChoice, modelTitle } from "./sidebar.js";
import { component } from "./widgets.js";

/** @typedef {import("./session.js").Session} Session */

/**
 * @param {Session} session
 * @returns {import("./explore.js").Page}
 */
export function sandbox(session) {
  const { settings, stamp, words } = session;
  const weights = settings.shares ?? givenGaussians(words.sandbox, settings).normals.map(() => 1);
  return {
    parts: [component("sandbox", "sandbox", { stamp, record: words.sandbox, model: modelTitle(session) })],
    result: { stamp, priors: normalised(weights) },
  };
}

/** @param {Session} session */
export function sandboxSidebar(session) {
  const { t, settings, words, contents } = session;
  const hasPoints = sampleSize(settings.sample) > 0 || settings.added.length > 0;
  return [
    component("sandboxSettings", "sandbox settings", words.sandbox),
    ...(hasPoints && !settings.lock.includes("model")
      ? modelChoice(session, t("sandbox.model"), Object.values(contents.models))
      : []),
  ];
}
