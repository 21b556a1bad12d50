/**
 * What bayesviz/export/ records. This file holds types only.
 *
 * @typedef {import("../types.js").Gaussian} Gaussian
 * @typedef {import("../types.js").Axis} Axis
 * @typedef {Record<string, string>} Parameters Settings as the address has them.
 * @typedef {Record<string, any>} Settings See settings.py.
 * @typedef {{usual: any, grammar: any[], ofStep: boolean, part: string | null, live: boolean, error: string}} SettingInfo
 * @typedef {{code: string, fields: Record<string, any>}} Problem
 * @typedef {import("../types.js").Feature & {fittedTitle: string, shortTitle: string, values: import("../types.js").Packed}} Column Of all rows.
 *
 * @typedef {object} Views
 * @property {string[]} planes
 * @property {Axis[]} axes One for each measurement, without its values.
 * @property {number[]} spreads
 * @property {string[]} usualAxes
 * @property {string[][]} partners Pairs of axes, by their first.
 * @property {string[]} usualPairs
 * @property {number} mostPairs
 * @property {import("../types.js").Histogram | null} histogram
 * @property {import("../types.js").HiddenSlider[]} sliders One for each feature.
 * @property {{origin: number[], weights: number[][], axes: Axis[], gaussians: Gaussian[], separation: string, arrows: import("../types.js").Arrow[], loadings: number[][]} | null} fisher
 *
 * @typedef {object} RecordedFit Fits share a table's and a subset's part. fits.js joins the parts.
 * @property {Parameters} settings
 * @property {Record<string, string>} [problem] If it is there, nothing further is.
 * @property {{scene: Record<string, any>, truth: import("../types.js").Packed}} table
 * @property {Subset} subset
 * @property {Pick<Fit, "gaussians" | "resamples"> & Pick<Views, "histogram"> & {tables: import("../types.js").LevelTable[], heldOut: import("../types.js").Packed | null}} model
 * @property {Record<string, any>} words The scene's, in each language.
 *
 * @typedef {object} Subset What depends on the features and their rows, but not on the model.
 * @property {{values: import("../types.js").Packed, titles: Record<string, Omit<Column, "values">>}[]} columns
 * @property {import("../types.js").Packed} order The numbers of the fitted rows, the drawn ones first.
 * @property {Pick<import("../types.js").Scene["rows"], "total" | "numbers" | "truth">} rows
 * @property {number[]} counts
 * @property {number[]} frequencies
 * @property {number[]} nearRadii
 * @property {Record<string, string>} skipped
 * @property {Views & {titled: Record<string, Pick<Views, "axes" | "sliders"> & {fisherAxes: Axis[], arrows: import("../types.js").Arrow[]}>} | null} views
 *
 * @typedef {object} Fit
 * @property {string} [problem] If it is there, nothing further is.
 * @property {Omit<import("../types.js").Scene, "features" | "picture">} scene
 * @property {Column[]} columns
 * @property {import("../types.js").Packed} truth Of all rows.
 * @property {number[]} counts
 * @property {Gaussian[]} gaussians
 * @property {number[]} nearRadii
 * @property {import("../types.js").Resamples & {axes: string[], fixed: number[]} | null} resamples For one map.
 * @property {string} skipped The note about skipped rows, which is empty if there are none.
 * @property {Views | null} views Null for categories alone.
 *
 * @typedef {{settings: Parameters, figure: import("../types.js").Figure}} Figure3d
 *
 * @typedef {{settings: Parameters, selection: string}} Search What to expect of the features that it picks.
 *
 * @typedef {object} Table
 * @property {Record<string, {names: string[], classCount: number, usual: string[], tickable: string[][], figure3d: Figure3d | null, pick: Search | null}>} about
 * @property {RecordedFit[]} fits
 * @property {Record<string, Search & {html: string, searched: string}>[]} rankings
 *
 * @typedef {object} Side A lesson's step before its answer, or with it.
 * @property {string} shows
 * @property {Parameters} settings
 * @property {string[]} lock
 * @property {string[]} conceal
 * @property {string[]} quoted
 * @property {Record<string, import("../controls/lesson.js").Step>} words
 * @property {Table} [table]
 *
 * @typedef {object} Lesson
 * @property {string | number} name
 * @property {Record<string, {title: string, about: string, start: string}>} card
 * @property {{reveals: boolean, sides: Side[]}[]} steps
 *
 * @typedef {object} Words
 * @property {import("../types.js").Texts} text
 * @property {string} table
 * @property {Pick<import("../controls/sandbox_scene.js").SandboxNumbers, "text" | "nearMass" | "nearRadii" | "limits">} sandbox
 * @property {import("../controls/disease.js").Form} disease
 *
 * @typedef {[covariance: string, pooling: number]} Recipe
 *
 * @typedef {object} Cell What a notebook's call is made of.
 * @property {string} table
 * @property {string[]} settings Those that the call takes.
 * @property {boolean} isWhole False if the file lacks some of the call's arguments.
 * @property {string[] | null} usual The file's default features, if the table has others.
 * @property {string | null} compute The formulas of the file's columns.
 * @property {string[]} independent The dropped columns that would otherwise group the rows.
 *
 * @typedef {object} Contents
 * @property {Record<string, SettingInfo>} settings
 * @property {Parameters} start
 * @property {Parameters} own The settings outside the lessons.
 * @property {string[]} pages
 * @property {Cell | null} cell
 * @property {{title: string, text: string}} heading
 * @property {{controls: string[], models: Record<string, Recipe>, recipes: Recipe[], subsets: string[][]}} choices
 * @property {{usual: number[][], classes: import("../types.js").ClassStyle[]}} sandbox
 * @property {Record<string, Words>} words
 * @property {Table} table
 * @property {Lesson[]} lessons
 */
export {};
