/** Fills in what a lesson quotes of the rare disease, whose records can be edited. See lessons/texts.py. */

import { html } from "../dom.js";
import { percent, say, significant } from "../format.js";
import { diseaseOf, headCount } from "../maths/disease.js";

/** @typedef {import("../maths/disease.js").Case} Case */
/** @typedef {{parts: Record<string, string>, exercise: import("./lesson.js").Exercise | null, problem: string | null}} Filled */

const PLACEHOLDER = /\ue000(\w+):([^\ue001]*)\ue001/g;
const RARE = 0.01;

/** @param {number} share */
const precisePercent = (share) =>
  share > 0.999 && share < 1 ? percent(share) : `${significant(100 * share, 3)}%`;

/** @param {string} text */
const escaped = (text) => html("span", {}, text).innerHTML;

/** @param {Case} town */
function likelier({ posterior, ill, healthy }) {
  if (Math.abs(posterior - 0.5) < 5e-10) return "likelier_neither";
  return posterior > 0.5 ? "likelier_ill" : ill.rate > healthy.rate ? "swamped" : "likelier_healthy";
}

/** @type {Record<string, (town: Case, t: (key: string) => string) => string>} */
const FACTS = {
  ill_records: ({ ill }) => headCount(ill.records),
  healthy_records: ({ healthy }) => headCount(healthy.records),
  one_in: ({ prevalence }) => headCount(1 / prevalence),
  population: ({ population }) => headCount(population),
  sensitivity: ({ ill }) => precisePercent(ill.rate),
  false_alarm: ({ healthy }) => precisePercent(healthy.rate),
  ill_with: ({ ill }) => headCount(ill.has),
  healthy_with: ({ healthy }) => headCount(healthy.has),
  posterior: ({ posterior }) => significant(posterior, 6),
  chance: ({ posterior }) => precisePercent(posterior),
  gain: ({ posterior, prevalence }) => significant(posterior / prevalence, 3),
  likelier: (town, t) => t(`disease.${likelier(town)}`),
  factor: (town, t) =>
    t(
      likelier(town) === "swamped" && town.prevalence <= RARE && town.posterior < 0.1
        ? "disease.factor_rare"
        : "disease.factor",
    ),
};

/**
 * @param {string} printed A number, as one of those facts writes it. ">99.9%" is none.
 * @param {import("../types.js").Texts} text
 * @returns {Pick<Filled, "exercise" | "problem">}
 */
function exerciseOf(printed, text) {
  const plain = printed.replace(" × 10", "e").normalize("NFKC").replaceAll("−", "-").replace(/[,\s]/g, "");
  const [, decimals = "", power = 0] = plain.match(/^[-+\d]*(?:\.(\d*))?(?:e(-?\d+))?/) ?? [];
  const value = Number.parseFloat(plain);
  if (Number.isNaN(value))
    return { exercise: null, problem: say(text, "error.lesson_ask", { text: printed }) };
  return {
    exercise: { printed, value, decimals: decimals.length - Number(power), percent: plain.endsWith("%") },
    problem: null,
  };
}

/**
 * A step's texts and exercise, for the present records.
 * @param {import("./lesson.js").Step} step
 * @param {Record<string, any>} settings
 * @returns {Filled}
 */
export function withDiseaseNumbers({ parts, exercise, isDisease, text }, { records, prevalence }) {
  const t = (/** @type {string} */ key) => say(text, key);
  const { ill, healthy, posterior } = diseaseOf(records, prevalence);
  if (isDisease && Number.isNaN(posterior)) {
    const problem = t(ill.records && healthy.records ? "error.symptom_never" : "error.empty_group");
    return { parts: {}, exercise: null, problem };
  }
  /** @type {(words: string, written: (fact: string) => string) => string} */
  const filled = (words, written) =>
    words.replace(PLACEHOLDER, (_, name, own) =>
      written(FACTS[name](diseaseOf(records, Number(own) || prevalence), t)),
    );
  return {
    parts: Object.fromEntries(Object.entries(parts).map(([part, markup]) => [part, filled(markup, escaped)])),
    ...(typeof exercise === "string"
      ? exerciseOf(filled(exercise, String), text)
      : { exercise, problem: null }),
  };
}
