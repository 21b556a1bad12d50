/**
 * The payloads that bayesviz/chart/*.py sends. This file holds types only.
 *
 * @typedef {{dtype: string, bdata: string}} Packed
 * @typedef {Record<string, string>} Texts
 * @typedef {{name: string, colour: string, symbol: string, glyph: string}} ClassStyle
 * @typedef {{mean: number[], covariance: number[][], logWeight: number}} Gaussian
 * @typedef {{id: string, title: string, log?: boolean, levels?: string[] | null, values?: Packed}} Feature
 *   Its values are in its own units. That of a category is a position among its levels.
 * @typedef {{id: string, title: string, log?: boolean, range: number[], span?: number[], decimals: number, values: Packed}} Axis
 *   Its range may run backwards. Its span holds the least and the largest value of all rows. Where it is
 *   logged, all its numbers are natural logarithms.
 * @typedef {{id: string, levels: number[], probabilities: number[][]}} LevelTable By class, then by level.
 * @typedef {{text: string, hint: string, details: string}} Caption See render/theme.py.
 * @typedef {Feature & {name: string, range: number[], decimals: number, value: number}} HiddenSlider
 * @typedef {{title: string, reach: number[]}} Arrow A feature's correlations with Fisher's two axes.
 * @typedef {{fits: Gaussian[][], tried: number, group: string | null}} Resamples The refits that did not fail.
 * @typedef {{edges: number[], densities: number[][]}} Histogram
 *
 * @typedef {object} Panel
 * @property {number} x Index of its axis.
 * @property {number | null} y Null for densities along one axis.
 * @property {Gaussian[]} gaussians
 * @property {Gaussian[]} [fitted] What was fitted to a sample of these Gaussians.
 *
 * @typedef {object} Picture
 * @property {"whole" | "marginal" | "slice" | "fisher" | "line" | "pairs"} kind
 * @property {Axis[]} axes
 * @property {Panel[]} panels
 * @property {Caption} [caption] See draw/captions.js.
 * @property {Arrow[] | null} [arrows]
 * @property {string | null} [separation] The share of it that Fisher's plane holds.
 * @property {"flat" | "posterior"} shading
 * @property {string[]} hide
 * @property {string[]} show
 * @property {"frequencies" | "fitted" | null} dashed Which other boundary is drawn: see Panel.fitted.
 * @property {boolean} [handles] They lie over it, and take any drag.
 * @property {{mass: number | null, radius: number}[]} contours Without a mass, one is named by its radius.
 * @property {Packed} [nearness] In a slice, how near each drawn row is to it.
 * @property {HiddenSlider[]} [sliders]
 * @property {Histogram | null} [histogram]
 * @property {Resamples | null} [resamples]
 *
 * @typedef {object} Rows The drawn rows come first. On a large table they are the only ones sent.
 * @property {number} total
 * @property {Packed} numbers Of the drawn rows.
 * @property {Packed} truth
 * @property {Packed} training Log-likelihoods, row by row.
 * @property {Packed | null} heldOut
 *
 * @typedef {object} Edits The sandbox's settings, as the address has them.
 * @property {number[][] | null} shapes Null where the address holds matrices. See maths/normals.js.
 * @property {number[][]} normals
 * @property {number[]} nearRadii
 * @property {number} sample Rows above this number were added by hand.
 * @property {number[][]} added Each is a class from 1, x and y.
 * @property {number[]} removed
 * @property {{edits: number, farthest: number, thinnest: number, mean: number, variances: number[], correlation: number}} limits
 *
 * @typedef {object} SandboxResult
 * @property {number} bayesError
 * @property {number | null} bound
 * @property {number[][]} outcomes
 * @property {number[] | null} thresholds In one dimension.
 * @property {{outcomes: number[][], correct: (number | null)[]} | null} fitted In training, and held out.
 * @property {Record<string, number>} probe
 *
 * @typedef {object} RuleScene
 * @property {string} stamp Pairs a scene with its results.
 * @property {Texts} text
 * @property {ClassStyle[]} classes
 * @property {number[]} frequencies
 * @property {number[][] | null} costs
 * @property {number | null} reject
 * @property {number | null} rejectCost
 * @property {string[]} [locked] Controls that a shared link hides.
 *
 * @typedef {object} Holdout What is said of the held-out score.
 * @property {string} title
 * @property {string} note
 * @property {{text: string, change: Change} | null} offer
 * @property {number} designEffect Of its groups. Without groups it is 1.
 *
 * @typedef {RuleScene & {
 *   features: Feature[],
 *   tables?: LevelTable[],
 *   caption?: Caption | null,
 *   model: string,
 *   smoothing?: number,
 *   dimensions?: number | null,
 *   offersAxes?: boolean,
 *   priors?: number[],
 *   holdout?: Holdout,
 *   rows: Rows,
 *   picture: Picture | null,
 *   holdoutProblem?: string | null,
 *   overconfidence?: string | null,
 *   nearMass: string,
 *   lastRow: number,
 *   intro?: string | null,
 *   conceal?: string[],
 *   quoted?: string[] | null,
 *   sandbox?: Edits,
 * }} Scene It has a caption of its own where the tables take the picture's place. In a lesson, `quoted` has
 *   the names that the step's text quotes. Only a still map has `priors`.
 *
 * @typedef {{correct: number, rejected: number, cost: number, confusion: number[][]}} Tally
 * @typedef {{training: Tally, heldOut: Tally | null, changed: number}} Scores
 * @typedef {{data: any[], layout: any, caption: Caption, height: number}} Figure
 *
 * @typedef {object} Explanation
 * @property {Record<string, number>} measured
 * @property {Record<string, number>} place
 * @property {number} dimensions
 * @property {number[]} distances
 * @property {number[]} logDeterminants
 * @property {number[]} logDensities
 * @property {[string, number[]][]} factors
 * @property {number[]} logLikelihoods
 * @property {boolean} far
 * @property {number | null} row
 * @property {number | null} truth
 *
 * @typedef {object} Result
 * @property {string} stamp
 * @property {number[]} priors
 * @property {string} scale
 * @property {Scores} [scores]
 * @property {string | null} [selection] If a search picked the features: what to expect of them on new rows.
 * @property {number | null} [row] The one that was asked for, even if it has no values to explain.
 * @property {Explanation | null} [explanation]
 * @property {Figure | null} [figure]
 * @property {SandboxResult} [sandbox]
 *
 * @typedef {Record<string, unknown>} Change Settings by their names in the address; null resets one.
 * @typedef {(change: Change) => void} Send
 * @typedef {(...settings: string[]) => boolean} Pending True until a sent change of any of them is answered.
 *
 * @typedef {object} Frame Where a panel is on the figure, in pixels, and what it shows.
 * @property {number} left
 * @property {number} top
 * @property {number} width
 * @property {number} height
 * @property {number[]} xRange
 * @property {number[]} yRange
 */
export {};
