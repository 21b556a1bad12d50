/** Settings to an address's parameters and back, by the table that settings.py holds. */

import { same } from "../arrays.js";
import { isUsable } from "../maths/normals.js";

/** @typedef {import("../types.js").Settings} Settings */
/** @typedef {{code: string, fields: Record<string, any>}} Problem */

/** As a parameter's value, and as in a lesson file: the setting's default. */
const DEFAULT = "*";

/** @type {<T>(value: T, holds: boolean) => T} */
function checked(value, holds) {
  if (!holds) throw new RangeError(String(value));
  return value;
}

/** @type {Record<string, (text: string, ...details: any[]) => any>} Those of parsing.py. */
const PARSERS = {
  name: (text) => text.trim(),
  choice: (text, options) => checked(text.trim().toLowerCase(), options.includes(text.trim().toLowerCase())),
  number(text, pattern, low, high) {
    const plain = text.replace(/[！-～]/g, (wide) => wide.normalize("NFKC")).trim();
    return checked(Number(PARSERS.matching(plain, pattern)), Number(plain) >= low && Number(plain) <= high);
  },
  gaussians(text, list, correlation) {
    /** @type {number[][]} */
    const normals = parse(list, text);
    const suits = (/** @type {number[]} */ normal) =>
      normal.length === normals[0].length && isUsable(normal, { variances: [0, Infinity], correlation });
    return checked(normals, normals.every(suits));
  },
  matching: (text, pattern) => checked(text, new RegExp(`^(?:${pattern})$`, "u").test(text)),
  several(text, item, least, most) {
    const cells = text ? [...`,${text}`.matchAll(/, *(?:"((?:[^"]|"")*)"?)?([^,]*)/g)] : [];
    const items = cells.map(([, quoted = "", plain]) => parse(item, quoted.replaceAll('""', '"') + plain));
    return checked(items, items.length >= least && items.length <= most);
  },
  record: (text, parts) =>
    checked(text.split(":"), text.split(":").length === parts.length).map((part, i) => parse(parts[i], part)),
  measurement(text, value) {
    const cut = text.lastIndexOf(":");
    return [text.slice(0, Math.max(cut, 0)), parse(value, text.slice(cut + 1))];
  },
  either(text, first, second) {
    try {
      return parse(first, text);
    } catch {
      return parse(second, text);
    }
  },
};

/** @type {(grammar: any[], text: string) => any} */
const parse = ([kind, ...details], text) => PARSERS[kind](text, ...details);

/**
 * @param {unknown} value
 * @returns {string}
 */
export function asText(value) {
  if (!Array.isArray(value)) return String(value);
  const items = value.map((item) => [item].flat().join(":"));
  return items.map((item) => (/[",\r\n]/.test(item) ? `"${item.replaceAll('"', '""')}"` : item)).join(",");
}

export class Address {
  /** @param {Record<string, import("../records.js").SettingRecord>} about */
  constructor(about) {
    this.about = about;
    /** @type {Settings} */
    this.defaults = Object.fromEntries(Object.entries(about).map(([name, { usual }]) => [name, usual]));
  }

  /** @param {(about: import("../records.js").SettingRecord) => unknown} holds */
  names(holds) {
    return Object.keys(this.about).filter((name) => holds(this.about[name]));
  }

  /**
   * Apply parameters to `base`; null resets one. What cannot be used is reported and not applied.
   * @param {Record<string, string | null>} parameters
   * @param {Problem[]} problems
   */
  decode(parameters, base = this.defaults, problems = []) {
    const settings = { ...base };
    for (const [name, text] of Object.entries(parameters).filter(([name]) =>
      Object.hasOwn(this.about, name),
    )) {
      const { usual, grammar, error } = this.about[name];
      try {
        settings[name] = text === null || text === DEFAULT ? usual : parse(grammar, text);
      } catch {
        problems.push({ code: error, fields: { name, value: text?.replace(/(.{40}).+/su, "$1…") } });
      }
    }
    if (parameters.picked && settings.picked.length && !("features" in parameters))
      settings.features = settings.picked;
    return settings;
  }

  /**
   * The parameters that lead from `base` to the settings.
   * @param {Settings} settings
   * @param {Settings} base
   * @returns {import("../types.js").Parameters}
   */
  encode(settings, base) {
    const changed = Object.entries(settings).filter(([name, value]) => !same(value, base[name]));
    return Object.fromEntries(
      changed.map(([name, value]) => [name, value === null ? DEFAULT : asText(value)]),
    );
  }

  /**
   * The present page's address with these parameters. What else its host has put in the query stays as it is.
   * @param {import("../types.js").Parameters} parameters
   */
  of(parameters) {
    const isOurs = (/** @type {string} */ part) =>
      [...new URLSearchParams(part).keys()].every((name) => Object.hasOwn(this.about, name));
    const hosts = location.search
      .slice(1)
      .split("&")
      .filter((part) => !isOurs(part));
    const query = [...hosts, queryOf(parameters).slice(1)].filter(Boolean).join("&");
    return location.href.replace(/[?#].*/, "") + (query && `?${query}`) + location.hash;
  }
}

/** @type {(settings: Settings, names: string[]) => Settings} */
export const only = (settings, names) => Object.fromEntries(names.map((name) => [name, settings[name]]));

/** @param {import("../types.js").Parameters} parameters */
export const queryOf = (parameters) =>
  String(new URLSearchParams(parameters))
    .replace(/%2C|%3A/g, decodeURIComponent)
    .replace(/^./, "?$&");
