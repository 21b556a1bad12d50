/** What chart/sandbox.py would send, worked out in the file. Tests hold the two equal. */

import { pack } from "../arrays.js";
import { COLUMNS } from "../controls/sandbox_scene.js";
import { gaussianOf, isUsable, normalOf } from "../maths/normals.js";
import { bhattacharyyaBound, outcomes, thresholds, totals } from "../maths/outcomes.js";
import { normalised } from "../maths/priors.js";
import { Rule } from "../maths/rule.js";
import { asText } from "./address.js";
import { checkRule } from "./recorded.js";
import { fitOf, sampleOf } from "./sandbox_fit.js";
import { asMatrix } from "./scenes.js";
import { modelTitle } from "./sidebar.js";

/** @typedef {import("./session.js").Session} Session */

/** Of a panel of the integrals: for the true rule, and for the fitted one, of which two digits are shown. */
const [TOLERANCE, ROUGH] = [1e-9, 1e-6];

/**
 * @param {Session} session
 * @returns {{shapes: number[][] | null, normals: number[][]}}
 */
function givenGaussians({ settings: { gaussians, normals }, contents }) {
  const shapes = gaussians.length ? gaussians : contents.sandbox.usual;
  return normals.length ? { shapes: null, normals } : { shapes, normals: shapes.map(normalOf) };
}

/** @param {Session} session */
export function checkSandbox(session) {
  /** @type {{normals: number[][], probe: unknown[]}} */
  const { normals, probe } = /** @type {any} */ (session.settings);
  if (
    normals.some(
      (normal) => normal.length !== normals[0].length || !isUsable(normal, session.words.sandbox.limits),
    )
  )
    session.refuse(["normals"], "normals", { value: asText(normals).slice(0, 40) });
  const given = givenGaussians(session).normals;
  checkRule(session, ["shares", "losses", "reject_below", "reject_loss"], given.length);
  if (probe.length > gaussianOf(given[0]).mean.length)
    session.refuse(["probe"], "setting", { name: "probe", value: asText(probe) });
}

/** @param {Session} session */
export function sandboxNumbers(session) {
  const { stepSettings: settings, contents, words, stamp, t } = session;
  const given = givenGaussians(session);
  const gaussians = given.normals.map(gaussianOf);
  const [points, classes] = [
    sampleOf(gaussians, settings),
    contents.sandbox.classes.slice(0, gaussians.length),
  ];
  const [fit, truth] = [fitOf(points, classes.length, settings), points.map(({ k }) => k)];
  const empty = classes.find((_, k) => !truth.includes(k));
  /** @type {import("../controls/sandbox_scene.js").SandboxNumbers} */
  const scene = {
    ...{ ...words.sandbox, ...given, stamp, classes },
    ...{ sample: settings.sample, added: settings.added, removed: settings.removed, sigmas: settings.sigmas },
    ...{ conceal: settings.conceal, locked: settings.lock, reject: settings.reject_below },
    rejectCost: settings.reject_loss,
    costs: asMatrix(settings.losses, classes.length),
    numbers: pack(points.map(({ number }) => number)),
    truth: pack(truth),
    columns: gaussians[0].mean.map((_, i) => pack(points.map(({ place }) => place[i]))),
    quoted: settings.quoted,
    model: modelTitle(session),
    fitted: fit?.gaussians ?? null,
    problem: fit ? null : empty ? t("error.no_points", { label: empty.name }) : t("export.no_width"),
  };

  /**
   * @param {import("./types.js").Settings} live
   * @returns {import("../types.js").Result}
   */
  function result({ shares, probe, scale }) {
    const priors = normalised(shares ?? classes.map(() => 1));
    const [rule, likeliest] = [new Rule(priors, scene), new Rule(priors)];
    const found = outcomes(gaussians, rule, TOLERANCE);
    const sandbox = {
      bayesError: totals(rule.isPlain ? found : outcomes(gaussians, likeliest, TOLERANCE), likeliest).error,
      bound: classes.length === 2 ? bhattacharyyaBound(gaussians, priors) : null,
      outcomes: found,
      thresholds: scene.columns.length === 1 ? thresholds(gaussians, rule) : null,
      fitted: fit && {
        outcomes: outcomes(gaussians, rule, ROUGH, fit.gaussians),
        correct: [fit.training, fit.heldOut].map(
          (logs) => logs && rule.tally(rule.decideAll(logs), truth).correct,
        ),
      },
      probe: Object.fromEntries(
        COLUMNS.map((id, i) => [id, probe[i]]).filter(([, value]) => typeof value === "number"),
      ),
    };
    return { stamp, priors, scale, sandbox };
  }
  return { scene, result };
}
