'use strict';

const Queue = require('internal/queue');
const { invalidRange } = require('internal/web_streams/checks');

/**
 * What a stream holds, measured by its strategy.
 * @template {{ size: number }} Entry
 * @extends {Queue<Entry>}
 */
class Backlog extends Queue {
  total = 0;
  #strategy;

  /** @param {import('internal/web_streams/checks').Strategy} strategy */
  constructor(strategy) {
    super();
    this.#strategy = strategy;
  }

  get room() {
    return this.#strategy.highWaterMark - this.total;
  }

  /**
   * Runs a script's function, which may do anything to the stream.
   * @param {unknown} chunk
   */
  measure(chunk) {
    const { size } = this.#strategy;
    if (!size) return 1;
    const amount = Number(size(chunk));
    if (!(amount >= 0 && amount < Infinity)) throw invalidRange('size', amount);
    return amount;
  }

  /** @param {Entry} entry */
  add(entry) {
    this.push(entry);
    this.total += entry.size;
  }

  take() {
    const entry = this.shift();
    // Sums of fractions can round to below zero.
    this.total = Math.max(0, this.total - entry.size);
    return entry;
  }

  clear() {
    while (this.size > 0) this.shift();
    this.total = 0;
  }
}

module.exports = Backlog;
