'use strict';
// Histograms of positive integers. As in HdrHistogram, values share a bucket if they agree in
// their leading bits, so memory does not grow with the number of samples.

const { invalidArgType, outOfRange } = require('internal/errors');
const { markAsUncloneable } = require('internal/messaging/native');
const { now } = require('internal/perf_hooks/clock');
const { clearInterval, setInterval } = require('internal/timers/originals');
const { checkInteger, checkObject, checkType } = require('internal/validate');
const web = require('internal/web');

/** What Node gives as the minimum of no samples. */
const NO_MINIMUM = 2n ** 63n - 1n;

class Samples {
  /** @type {Map<number, number>} How many fell in each bucket, by its lowest value. */
  counts = new Map();
  count = 0;
  exceeds = 0;
  /** @type {number | undefined} */
  lastReading;

  /**
   * @param {number} highest
   * @param {number} figures How many decimal digits of a value are kept.
   */
  constructor(highest = Number.MAX_SAFE_INTEGER, figures = 3) {
    this.highest = highest;
    this.bits = Math.ceil(Math.log2(2 * 10 ** figures));
  }

  /** @param {number} value */
  width(value) {
    return 2 ** Math.max(0, Math.floor(Math.log2(value)) + 1 - this.bits);
  }

  /** @param {number} value */
  record(value, times = 1) {
    if (value > this.highest) {
      this.exceeds += times;
      return;
    }
    const bucket = value - (value % this.width(value));
    this.counts.set(bucket, (this.counts.get(bucket) ?? 0) + times);
    this.count += times;
  }

  /** Records the nanoseconds since the last call. */
  recordDelta() {
    const reading = now();
    if (this.lastReading !== undefined) this.record(Math.round((reading - this.lastReading) * 1e6));
    this.lastReading = reading;
  }

  /**
   * The lowest value of the bucket that reaches this share of the samples.
   * @param {number} percent
   * @param {(rank: number) => number} [round]
   */
  bucketAt(percent, round = Math.round) {
    let remaining = round((percent / 100) * this.count);
    const sorted = Float64Array.from(this.counts.keys()).sort();
    return sorted.find((bucket) => (remaining -= this.counts.get(bucket) ?? 0) <= 0) ?? 0;
  }

  /** @param {number} bucket */
  top(bucket) {
    return bucket + this.width(bucket) - 1;
  }

  /** @param {(value: number) => number} measure */
  average(measure) {
    let sum = 0;
    for (const [bucket, count] of this.counts) {
      sum += measure(bucket + Math.floor(this.width(bucket) / 2)) * count;
    }
    return sum / this.count;
  }
}

/** @type {(histogram: Histogram) => Samples} */
let samplesOf;

class Histogram {
  #samples;

  static {
    samplesOf = (histogram) => {
      if (#samples in Object(histogram)) return histogram.#samples;
      throw web.invalidThis('Histogram');
    };
  }

  /** @param {Samples} samples */
  constructor(samples) {
    if (!(samples instanceof Samples)) throw web.illegalConstructor();
    this.#samples = samples;
    // A copy in Node shares the samples, and one here would have none.
    markAsUncloneable(this);
  }

  get count() {
    return samplesOf(this).count;
  }

  get countBigInt() {
    return BigInt(this.count);
  }

  get min() {
    return Number(this.minBigInt);
  }

  get minBigInt() {
    return this.count > 0 ? BigInt(samplesOf(this).bucketAt(0)) : NO_MINIMUM;
  }

  get max() {
    return this.percentile(100);
  }

  get maxBigInt() {
    return BigInt(this.max);
  }

  get mean() {
    return samplesOf(this).average((value) => value);
  }

  get exceeds() {
    return samplesOf(this).exceeds;
  }

  get exceedsBigInt() {
    return BigInt(this.exceeds);
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(samplesOf(this).average((value) => (value - mean) ** 2));
  }

  /** @param {number} percent */
  percentile(percent) {
    const samples = samplesOf(this);
    checkType(percent, 'percentile', 'number');
    if (!(percent > 0 && percent <= 100)) throw outOfRange('percentile', '> 0 && <= 100', percent);
    return samples.top(samples.bucketAt(percent));
  }

  /** @param {number} percent */
  percentileBigInt(percent) {
    return BigInt(this.percentile(percent));
  }

  /** Each step halves the distance to 100, until the last bucket is reached. */
  get percentiles() {
    const samples = samplesOf(this);
    const last = samples.bucketAt(100);
    const steps = new Map();
    for (let rest = 100, bucket; samples.count > 0 && bucket !== last; rest /= 2) {
      bucket = samples.bucketAt(100 - rest, Math.ceil);
      steps.set(100 - rest, bucket);
    }
    return steps.set(100, last);
  }

  get percentilesBigInt() {
    return new Map([...this.percentiles].map(([percent, value]) => [percent, BigInt(value)]));
  }

  reset() {
    Object.assign(samplesOf(this), { counts: new Map(), count: 0, exceeds: 0, lastReading: undefined });
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev, percentiles } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(percentiles) };
  }
}

class RecordableHistogram extends Histogram {
  /** @param {number | bigint} value */
  record(value) {
    const samples = samplesOf(this);
    if (typeof value !== 'bigint') checkInteger(value, 'val', 1);
    samples.record(Number(value));
  }

  recordDelta() {
    samplesOf(this).recordDelta();
  }

  /** @param {RecordableHistogram} other */
  add(other) {
    if (!(other instanceof RecordableHistogram)) {
      throw invalidArgType('other', 'an instance of RecordableHistogram', other);
    }
    for (const [bucket, count] of [...samplesOf(other).counts]) samplesOf(this).record(bucket, count);
  }
}

/** Samples the time between the firings of an interval, which does not keep the loop alive. */
class ELDHistogram extends Histogram {
  #resolution;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /**
   * @param {Samples} samples
   * @param {number} resolution
   */
  constructor(samples, resolution) {
    super(samples);
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer) return false;
    const samples = samplesOf(this);
    samples.lastReading = undefined;
    this.#timer = setInterval(() => samples.recordDelta(), this.#resolution).unref();
    return true;
  }

  disable() {
    if (!this.#timer) return false;
    clearInterval(this.#timer);
    this.#timer = undefined;
    return true;
  }

  [Symbol.dispose]() {
    this.disable();
  }
}

web.defineInspection(Histogram, web.pick(['min', 'max', 'mean', 'exceeds', 'stddev', 'count', 'percentiles']));

/** @param {{ lowest?: number | bigint, highest?: number | bigint, figures?: number }} options */
function createHistogram(options = {}) {
  checkObject(options, 'options');
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = options;
  if (typeof lowest !== 'bigint') checkInteger(lowest, 'options.lowest', 1);
  if (typeof highest !== 'bigint') checkInteger(highest, 'options.highest', 2 * Number(lowest));
  checkInteger(figures, 'options.figures', 1, 5);
  return new RecordableHistogram(new Samples(Number(highest), figures));
}

/** @param {{ resolution?: number }} options */
function monitorEventLoopDelay(options = {}) {
  checkObject(options, 'options');
  const { resolution = 10 } = options;
  checkInteger(resolution, 'options.resolution', 1);
  return new ELDHistogram(new Samples(), resolution);
}

module.exports = { createHistogram, monitorEventLoopDelay };
