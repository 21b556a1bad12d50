/**
 * What the scripts pass to each other. This file holds types only, and records.d.ts has those that Python sends.
 *
 * @typedef {import("./records.js").Packed} Packed
 * @typedef {import("./records.js").NamedClass} ClassStyle
 * @typedef {import("./records.js").WeightedGaussian} Gaussian
 * @typedef {import("./records.js").Tally} Tally
 * @typedef {import("./records.js").FigureRecord} Figure
 * @typedef {Record<string, string>} Texts
 * @typedef {Record<string, any>} Settings Those of settings.py, and in a lesson the names that are `quoted`.
 * @typedef {Record<string, string>} Parameters Settings as the address has them.
 * @typedef {Pick<import("./records.js").Column, "id" | "title" | "values"> & Partial<import("./records.js").Column>} Feature
 * @typedef {{text: string, hint: string, details: string}} Caption See render/theme.py.
 * @typedef {Feature & {range: number[], decimals: number, value: number}} HiddenSlider
 * @typedef {{title: string, reach: number[]}} Arrow A feature's correlations with Fisher's two axes.
 *
 * @typedef {object} Axis Where it is logged, all its numbers are natural logarithms.
 * @property {string} id
 * @property {string} title
 * @property {boolean} [log]
 * @property {number[]} range It may run backwards.
 * @property {number[]} [span] The least and the largest value of all rows.
 * @property {number} decimals
 * @property {Packed} values Of the drawn rows.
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
 * @property {Arrow[] | null} [arrows]
 * @property {string} [separation] The share of it that Fisher's plane holds.
 * @property {"flat" | "posterior"} shading
 * @property {string[]} hide
 * @property {string[]} show
 * @property {"frequencies" | "fitted" | null} dashed Which other boundary is drawn: see Panel.fitted.
 * @property {boolean} [handles] They lie over it, and take any drag.
 * @property {{mass: number | null, radius: number}[]} contours Without a mass, one is named by its radius.
 * @property {Packed} [nearness] In a slice, how near each drawn row is to it.
 * @property {HiddenSlider[]} [sliders]
 * @property {boolean} [isCloseUp] The slice's frame then holds the contours, and few of the rows.
 * @property {import("./records.js").Histogram | null} [histogram]
 * @property {import("./records.js").Resamples | null} [resamples]
 *
 * @typedef {object} Rows The drawn rows come first. On a large table they are the only ones here.
 * @property {number} total
 * @property {Packed} numbers Of the drawn rows.
 * @property {Packed} truth
 * @property {Packed} training Log-likelihoods, row by row.
 * @property {Packed | null} heldOut
 *
 * @typedef {object} Edits The sandbox's settings, as the address has them.
 * @property {number[][] | null} shapes Null where the address holds matrices. See maths/normals.js.
 * @property {number[][]} normals
 * @property {number} sample Rows above this number were added by hand.
 * @property {number[][]} added Each is a class from 1, x and y.
 * @property {number[]} removed
 * @property {import("./records.js").SandboxLimits} limits
 *
 * @typedef {object} Scene What a board draws. The picture and all the words beside it come from this.
 * @property {string} key The same for two scenes only if they are the same.
 * @property {"map" | "pairs" | "3d" | "tables"} view Categories alone are shown as tables.
 * @property {Texts} text
 * @property {ClassStyle[]} classes
 * @property {string} model Its title.
 * @property {Feature[]} features All that the classifier uses.
 * @property {Picture | null} picture Null unless the view is flat.
 * @property {Caption} caption
 * @property {Rows} rows
 * @property {"training" | "held_out" | "sure"} marks Which errors are ringed. The sure ones are held-out errors
 *   with a posterior of 0.99 or more.
 * @property {number[]} frequencies
 * @property {number[][] | null} costs With the next two and the priors, they make the rule.
 * @property {number | null} reject
 * @property {number | null} rejectCost
 * @property {import("./records.js").LevelTable[]} tables
 * @property {string} nearMass
 * @property {number[]} nearRadii
 * @property {string[]} locked Controls that a link or a lesson hides.
 * @property {string[]} conceal
 * @property {string[] | null} quoted In a lesson, the names that the step's text quotes.
 * @property {string | null} intro
 * @property {import("./records.js").FitRecord} [fit] It has either this or the next.
 * @property {Edits} [sandbox]
 * @property {number[]} [priors] Only a still map has its own.
 *
 * @typedef {import("./records.js").Densities & {
 *   measured: Record<string, number>,
 *   place: Record<string, number>,
 *   factors: [string, number[]][],
 *   logLikelihoods: number[],
 *   row: number | null,
 *   truth: number | null,
 *   id: string | null,
 * }} Explanation Of one point. `measured` is in the features' own units, and `place` in those of the axes.
 *
 * @typedef {import("./records.js").Answer & {settings: Settings}} Result With the settings that it answers.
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
