/** An exported file's settings, and how changes and addresses move them. It follows session/changes.py. */

import { lessonNamed, same } from "../arrays.js";
import { say } from "../format.js";
import { Address, asText, only } from "./address.js";
import { check } from "./checks.js";
import { explainedRow } from "./recorded.js";

/** @typedef {import("../types.js").Settings} Settings */
/** @typedef {import("../types.js").Parameters} Parameters */

const POSITION = ["lesson", "step", "reveal"];
/** Ways to say one thing. A link that uses one of them takes back the exported others. */
const ALTERNATIVES = [
  ["row", "point", "spot"],
  ["reject", "reject_cost"],
  ["reject_below", "reject_loss"],
  ["mass", "sigmas"],
  ["gaussians", "normals"],
];

/** @param {Settings} settings */
const inLesson = ({ page, lesson }) => page === "lessons" && Boolean(lesson);

/**
 * As Settings.with_unnamed_roles_dropped does, if the change names the features alone.
 * @param {Settings} settings
 * @param {object} change
 * @returns {Settings}
 */
function withUnnamedRolesDropped(settings, change) {
  if (!("features" in change) || "drop" in change) return settings;
  const { features, category, indicator, drop } = settings;
  const declared = [...category, ...indicator];
  const unused = drop.filter((/** @type {string} */ name) => !declared.includes(name));
  const dropped = features ? [...unused, ...declared].filter((name) => !features.includes(name)) : unused;
  return { ...settings, drop: dropped };
}

export class Session {
  /** @type {import("./address.js").Problem[]} Settings that could not be used. */
  problems = [];

  /** @param {import("../records.js").Contents} contents */
  constructor(contents) {
    this.contents = contents;
    this.address = new Address(contents.settings);
    this.start = this.address.decode(contents.start);
    this.exported = this.address.decode(contents.own);
    this.settings = { ...this.start };
    /** The last settings outside a lesson, which come back when it is left. */
    this.outsideLesson = this.exported;
    this.ofStep = this.address.names(({ ofStep }) => ofStep);
  }

  get words() {
    return this.contents.words[this.settings.lang];
  }

  /** @type {(key: string, fields?: Record<string, any>) => string} */
  t = (key, fields) => say(this.words.text, key, fields);

  /** @param {Settings} settings */
  lessonAt({ lesson } = this.settings) {
    return lessonNamed(this.contents.lessons, lesson);
  }

  /** The open step's, if a lesson is open. */
  openStep(settings = this.settings) {
    return inLesson(settings)
      ? this.lessonAt(settings)?.steps[settings.step - 1]?.[settings.reveal]
      : undefined;
  }

  /** A teacher's question is about the page, or the lesson's step, that was exported. */
  get question() {
    const place = inLesson(this.start) || inLesson(this.settings) ? ["page", "lesson", "step"] : ["page"];
    return same(only(this.settings, place), only(this.start, place)) ? this.contents.question : "";
  }

  /** The page, or in a lesson what its step shows. */
  get shows() {
    return this.openStep()?.shows ?? this.settings.page;
  }

  /**
   * With what the step hides, and the names that it quotes.
   * @returns {Settings}
   */
  get stepSettings() {
    const [side, { settings }] = [this.openStep(), this];
    if (!side) return { ...settings, quoted: null };
    return {
      ...settings,
      conceal: side.conceal,
      quoted: side.quoted,
      lock: [...settings.lock, ...side.lock],
    };
  }

  /** It stays while only the scores need to follow. */
  get stamp() {
    const live = this.address.names(({ live }) => live);
    return JSON.stringify(
      this.address.encode(this.settings, { ...this.exported, ...only(this.settings, live) }),
    );
  }

  /** @param {import("../types.js").Change} values By their names in the address. Null resets one. */
  change(values) {
    const row = values.slice === "row" && explainedRow(this, values.row ?? this.settings.row);
    const through = values.slice === "row" && { slice: Object.entries(row ? row.values : {}) };
    const texts = Object.fromEntries(
      Object.entries({ ...values, ...through }).map(([name, value]) => [
        name,
        value === null ? null : asText(value),
      ]),
    );
    const leaving = inLesson(this.settings) && !inLesson(this.address.decode(texts, this.settings));
    const base = { ...this.settings, ...(leaving && only(this.outsideLesson, this.ofStep)) };
    this.apply(texts, base, "step" in values || values.page === "lessons");
    this.settings = withUnnamedRolesDropped(this.settings, values);
    check(this);
  }

  /** @param {Parameters} parameters */
  open(parameters) {
    this.apply(parameters, this.baseOf(parameters), false);
    const { resume } = this.settings;
    if (resume)
      this.outsideLesson = this.address.decode(
        Object.fromEntries(new URLSearchParams(resume)),
        this.exported,
      );
    this.settings = { ...withUnnamedRolesDropped(this.settings, parameters), resume: null };
    check(this);
  }

  /**
   * What a link starts from: the file as it was exported, or else the page or the lesson's step that it names.
   * @param {Parameters} parameters
   */
  baseOf(parameters) {
    const { address, start, exported } = this;
    const isElsewhere = "page" in parameters || "lesson" in parameters;
    const from = isElsewhere ? { ...start, ...only(address.defaults, POSITION) } : start;
    const position = only(address.decode(parameters, from), ["page", ...POSITION]);
    let base = this.withStepSettings({ ...exported, ...position });
    if (same(position, only(start, Object.keys(position)))) base = start;
    // A lesson's address from the dashboard names its table, and then all else that is not a default.
    if (inLesson(position) && "data" in parameters)
      base = { ...base, ...only(address.defaults, this.ofStep) };
    const replaced = ALTERNATIVES.filter((names) => names.some((name) => name in parameters)).flat();
    return { ...base, ...only(address.defaults, replaced) };
  }

  /**
   * @param {Record<string, string | null>} texts
   * @param {Settings} base
   * @param {boolean} toStep Whether an open step sets the controls.
   */
  apply(texts, base, toStep) {
    if (!inLesson(this.settings)) this.outsideLesson = this.settings;
    this.problems = [];
    this.settings = this.address.decode(texts, base, this.problems);
    const { lesson, step } = this.settings;
    if (lesson && !this.lessonAt()?.steps[step - 1]) {
      this.refuse(
        POSITION,
        "setting",
        this.lessonAt() ? { name: "step", value: step } : { name: "lesson", value: lesson },
      );
    }
    if (toStep) this.settings = this.address.decode(texts, this.withStepSettings(this.settings));
  }

  /**
   * With every control as the open step asks, if there is one.
   * @param {Settings} settings
   */
  withStepSettings(settings) {
    const side = this.openStep(settings);
    return side
      ? this.address.decode(side.settings, { ...settings, ...only(this.address.defaults, this.ofStep) })
      : settings;
  }

  /**
   * Put settings that cannot be used back to their defaults, and say why.
   * @param {string[]} names
   * @param {string} code
   * @param {Record<string, any>} fields
   */
  refuse(names, code, fields) {
    this.settings = { ...this.settings, ...only(this.address.defaults, names) };
    this.problems.push({ code, fields });
  }

  /** In a lesson, the settings to come back to, so that a reload keeps them. */
  get resume() {
    const [own, exported] = [this.outsideLesson, this.exported].map((settings) =>
      only(settings, this.ofStep),
    );
    if (!inLesson(this.settings) || same(own, exported)) return null;
    return String(new URLSearchParams({ data: own.data, ...this.address.encode(own, this.exported) }));
  }

  /**
   * Those that `open` takes to these settings. An empty address means the file as it was exported.
   * @param {Settings} given
   * @returns {Parameters}
   */
  parameters(given = { ...this.settings, resume: this.resume }) {
    const { address, start } = this;
    const settings = given.page === "lessons" ? given : { ...given, ...only(address.defaults, POSITION) };
    const names = ["page", ...POSITION];
    const hasMoved = !same(only(settings, names), only(start, names));
    /** @type {Parameters} */
    const parameters = hasMoved
      ? { page: settings.page, ...address.encode(only(settings, POSITION), address.defaults) }
      : {};
    // Naming one setting can reset another, which must then be named too.
    for (;;) {
      const opened = withUnnamedRolesDropped(address.decode(parameters, this.baseOf(parameters)), parameters);
      const missing = Object.entries(address.encode(settings, opened)).filter(
        ([name]) => !(name in parameters),
      );
      if (!missing.length) return parameters;
      Object.assign(parameters, Object.fromEntries(missing));
    }
  }

  /** @param {string[]} names */
  toExported(names) {
    return only(
      this.withStepSettings({ ...this.exported, ...only(this.settings, ["page", ...POSITION]) }),
      names,
    );
  }
}
