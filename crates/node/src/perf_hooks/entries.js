'use strict';
// The entries of the performance timeline.

const { coded, invalidArgValue } = require('internal/errors');
const { now } = require('internal/perf_hooks/clock');
const { checkObject, checkType } = require('internal/validate');
const web = require('internal/web');

/** Names that Node keeps for the stages of its own start-up. */
const RESERVED = ['nodeStart', 'v8Start', 'environment', 'loopStart', 'loopExit', 'bootstrapComplete'];

/** @typedef {{ name: string, entryType: string, startTime: number, duration: number }} Timing */

/**
 * @param {any} time
 * @param {string} name
 * @returns {number}
 */
function checkedTime(time, name) {
  checkType(time, name, 'number');
  if (time >= 0 || Number.isNaN(time)) return time;
  throw coded(TypeError, 'ERR_PERFORMANCE_INVALID_TIMESTAMP', `${time} is not a valid timestamp`);
}

/** @param {unknown} detail */
const copied = (detail) => (detail == null ? null : structuredClone(detail));

/** @type {(entry: PerformanceEntry) => Timing & { detail: unknown }} */
let fieldsOf;

class PerformanceEntry {
  #fields;

  static {
    fieldsOf = (entry) => {
      if (#fields in Object(entry)) return entry.#fields;
      throw web.invalidThis('PerformanceEntry');
    };
  }

  /**
   * @param {symbol} [key]
   * @param {Timing & { detail: unknown }} [fields]
   */
  constructor(key = undefined, fields = undefined) {
    if (key !== web.INTERNAL || !fields) throw web.illegalConstructor();
    this.#fields = fields;
  }

  get name() {
    return fieldsOf(this).name;
  }

  get entryType() {
    return fieldsOf(this).entryType;
  }

  get startTime() {
    return fieldsOf(this).startTime;
  }

  get duration() {
    return fieldsOf(this).duration;
  }

  get detail() {
    return fieldsOf(this).detail;
  }

  toJSON() {
    return { ...fieldsOf(this) };
  }
}

class PerformanceMark extends PerformanceEntry {
  /**
   * @param {string} given
   * @param {{ startTime?: number, detail?: unknown } | null} [options]
   */
  constructor(given, options = undefined) {
    if (arguments.length === 0) throw web.missingArguments('name');
    const name = `${given}`;
    if (RESERVED.includes(name)) throw invalidArgValue('name', name);
    if (options != null) checkObject(options, 'options');
    const startTime = checkedTime(options?.startTime ?? now(), 'startTime');
    const detail = copied(options?.detail);
    super(web.INTERNAL, { name, entryType: 'mark', startTime, duration: 0, detail });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

/**
 * The entries that match, in order of their start.
 * @param {PerformanceEntry[]} entries
 * @param {{ name?: string, type?: string }} wanted
 */
function select(entries, { name, type }) {
  return entries
    .filter((entry) => name === undefined || entry.name === name)
    .filter((entry) => type === undefined || entry.entryType === type)
    .sort((a, b) => a.startTime - b.startTime);
}

/**
 * The three `getEntries` methods, over whatever `source` gives for their `this`.
 * @param {(owner: any, name?: string) => PerformanceEntry[]} source It may leave out other names.
 */
function queries(source) {
  return {
    getEntries() {
      return select(source(this), {});
    },
    /** @param {string} type */
    getEntriesByType(type) {
      if (arguments.length === 0) throw web.missingArguments('type');
      return select(source(this), { type: `${type}` });
    },
    /**
     * @param {string} name
     * @param {string} [type]
     */
    getEntriesByName(name, type = undefined) {
      if (arguments.length === 0) throw web.missingArguments('name');
      return select(source(this, `${name}`), { name: `${name}`, type: type == null ? undefined : `${type}` });
    },
  };
}

[PerformanceEntry, PerformanceMark, PerformanceMeasure].forEach((type) => web.defineInterface(type));
web.defineInspection(PerformanceEntry, (entry) => entry.toJSON());

module.exports = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  checkedTime,
  copied,
  queries,
};
