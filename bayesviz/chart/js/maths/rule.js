/** The last step of Bayes' rule, repeated from core/decision.py. A test holds the two equal. */

export const REJECTED = -1;
export const TIE = 1e-9;
/** A posterior that underflows must still make its costs count, or a decision that is never right would seem free. */
const LEAST_POSTERIOR = 1e-290;

export class Rule {
  /**
   * @param {number[]} priors
   * @param {{costs?: number[][] | null, reject?: number | null, rejectCost?: number | null}} risk
   */
  constructor(priors, { costs = null, reject = null, rejectCost = null } = {}) {
    this.priors = priors;
    this.logPriors = Float64Array.from(priors, Math.log);
    this.costs = costs;
    this.reject = reject ?? 0;
    this.rejectCost = rejectCost;
    this.hasCosts = Boolean(costs) || rejectCost !== null;
    this.rejects = Boolean(reject) || rejectCost !== null;
    /** Whether it always chooses the largest posterior. */
    this.isPlain = !this.hasCosts && !this.rejects;
    /** A row for each true class: the cost of each decision, and then that of rejection. */
    this.outcomeCosts = priors.map((_, i) => [
      ...(costs?.[i] ?? priors.map((_, j) => Number(i !== j))),
      rejectCost ?? 0,
    ]);
    this.scratch = new Float64Array(priors.length);
    this.risks = new Float64Array(priors.length);
  }

  /**
   * The largest log of prior × likelihood. One row's log-likelihoods start at `at`.
   * @param {ArrayLike<number>} logLikelihoods
   */
  top(logLikelihoods, at = 0) {
    let top = -Infinity;
    for (let k = 0; k < this.logPriors.length; k++) {
      const joint = logLikelihoods[at + k] + this.logPriors[k];
      if (joint > top) top = joint;
    }
    return top;
  }

  /**
   * The result is overwritten by the next call: a drag asks many thousand times a frame.
   * @param {ArrayLike<number>} logLikelihoods
   */
  posterior(logLikelihoods, at = 0) {
    const { scratch, logPriors } = this;
    const top = this.top(logLikelihoods, at);
    let sum = 0;
    for (let k = 0; k < scratch.length; k++) {
      scratch[k] = Math.exp(logLikelihoods[at + k] + logPriors[k] - top);
      sum += scratch[k];
    }
    for (let k = 0; k < scratch.length; k++) scratch[k] /= sum;
    return scratch;
  }

  /**
   * Bayes' rule at one point: the decision, and the logarithms of the products, the evidence and the posteriors.
   * @param {ArrayLike<number>} logLikelihoods
   */
  logTerms(logLikelihoods, at = 0) {
    const own = Array.from(this.priors, (_, k) => logLikelihoods[at + k]);
    // Far from every class these are so large that a log prior, added to them, would be lost in rounding.
    const likeliest = Math.max(...own.filter((_, k) => this.priors[k] > 0));
    const relative = own.map((value) => value - likeliest);
    const top = this.top(relative);
    const scaled = relative.map((value, k) => value + this.logPriors[k] - top);
    const logSum = Math.log(scaled.reduce((sum, value) => sum + Math.exp(value), 0));
    return {
      decision: this.decide(relative),
      products: own.map((value, k) => value + this.logPriors[k]),
      evidence: likeliest + top + logSum,
      posteriors: scaled.map((value) => value - logSum),
    };
  }

  /**
   * The expected cost of each decision. Overwritten by the next call.
   * @param {ArrayLike<number>} posterior
   */
  expectedCosts(posterior) {
    const costs = this.outcomeCosts;
    const risks = this.risks.fill(0);
    for (let i = 0; i < risks.length; i++) {
      for (let j = 0; j < risks.length; j++) risks[j] += posterior[i] * costs[i][j];
    }
    return risks;
  }

  /**
   * A class's number, or REJECTED. A tie goes to the first class.
   * @param {ArrayLike<number>} logLikelihoods
   */
  decide(logLikelihoods, at = 0) {
    let k = 0;
    if (!this.isPlain) {
      const posterior = this.posterior(logLikelihoods, at);
      if (largest(posterior) < this.reject) return REJECTED;
      if (this.hasCosts) {
        for (let i = 0; i < posterior.length; i++)
          if (posterior[i] < LEAST_POSTERIOR && logLikelihoods[at + i] + this.logPriors[i] > -Infinity)
            posterior[i] = LEAST_POSTERIOR;
        const risks = this.expectedCosts(posterior);
        let least = risks[0];
        for (let j = 1; j < risks.length; j++) least = Math.min(least, risks[j]);
        if (this.rejectCost !== null && least > this.rejectCost * (1 + TIE)) return REJECTED;
        while (risks[k] > least + TIE * Math.abs(least)) k++;
        return k;
      }
    }
    const enough = this.top(logLikelihoods, at) - TIE;
    while (logLikelihoods[at + k] + this.logPriors[k] < enough) k++;
    return k;
  }

  /** @param {ArrayLike<number>} logLikelihoods Row by row. */
  decideAll(logLikelihoods) {
    const K = this.priors.length;
    const decisions = new Int8Array(logLikelihoods.length / K);
    for (let row = 0; row < decisions.length; row++) decisions[row] = this.decide(logLikelihoods, row * K);
    return decisions;
  }

  /**
   * @param {ArrayLike<number>} decisions
   * @param {ArrayLike<number>} truth
   * @returns {import("../types.js").Tally}
   */
  tally(decisions, truth) {
    const confusion = this.priors.map(() => this.priors.map(() => 0));
    const tally = { correct: 0, rejected: 0, cost: 0, confusion };
    for (let row = 0; row < decisions.length; row++) {
      const decision = decisions[row];
      tally.cost += this.outcomeCosts[truth[row]][decision === REJECTED ? confusion.length : decision];
      if (decision === REJECTED) tally.rejected++;
      else {
        confusion[truth[row]][decision]++;
        if (decision === truth[row]) tally.correct++;
      }
    }
    return tally;
  }

  /**
   * Where the decision flips as its class's prior falls and the other priors keep their ratios.
   * @param {number[]} logLikelihoods
   * @param {number} winner
   * @param {number[]} ratios The other classes' shares of the rest; 0 for the winner.
   * @returns {{logPrior: number, to: number} | null} Null if even a prior of 0 would not flip it.
   */
  flip(logLikelihoods, winner, ratios) {
    // The winner's log odds are added to its log-likelihood, where they cannot underflow.
    const rule = new Rule(ratios.with(winner, 1), { costs: this.costs });
    const at = (/** @type {number} */ odds) =>
      rule.decide(logLikelihoods.with(winner, logLikelihoods[winner] + odds));
    if (at(-Infinity) === winner) return null;
    const reach = 2 * Math.max(...logLikelihoods.map(Math.abs)) + 2000;
    let [lost, won] = [-reach, Math.min(reach, this.logPriors[winner] - Math.log1p(-this.priors[winner]))];
    for (let step = 0; step < 80; step++) {
      const middle = (lost + won) / 2;
      if (at(middle) === winner) won = middle;
      else lost = middle;
    }
    return { logPrior: Math.min(lost, 0) - Math.log1p(Math.exp(-Math.abs(lost))), to: at(lost) };
  }
}

/** @param {ArrayLike<number>} values */
export function largest(values) {
  let top = values[0];
  for (let k = 1; k < values.length; k++) if (values[k] > top) top = values[k];
  return top;
}
