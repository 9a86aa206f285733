'use strict';
// The timeline of entries, and the observers that hear of new ones in the next check phase.

const { DOMException } = require('internal/event_target/dom_exception');
const { invalidArgType, invalidArgValue } = require('internal/errors');
const { now } = require('internal/perf_hooks/clock');
const { PerformanceEntry, queries } = require('internal/perf_hooks/entries');
const spans = require('internal/perf_hooks/spans');
const { setImmediate } = require('internal/timers/originals');
const { checkObject, checkType } = require('internal/validate');
const web = require('internal/web');

/** @typedef {InstanceType<typeof import('internal/perf_hooks/entries').PerformanceEntry>} Entry */

const ENTRY_TYPES = Object.freeze(['function', 'http', 'mark', 'measure', 'net']);

/**
 * The marks and measures that have not been cleared, by type and then by name.
 * @type {Record<string, Map<string, Entry[]>>}
 */
const timeline = { __proto__: /** @type {any} */ (null), mark: new Map(), measure: new Map() };

/** @type {(type: string, name?: string) => Entry[]} */
function kept(type, name) {
  const byName = timeline[type] ?? new Map();
  return name === undefined ? [...byName.values()].flat() : (byName.get(name) ?? []);
}

/**
 * How each connected observer takes an entry.
 * @type {Map<PerformanceObserver, (entry: Entry) => void>}
 */
const connected = new Map();

/**
 * How each observer with news is told of it.
 * @type {Map<PerformanceObserver, () => void>}
 */
const pending = new Map();
let isScheduled = false;

function deliver() {
  const deliveries = [...pending.values()];
  pending.clear();
  isScheduled = false;
  for (const delivery of deliveries) delivery();
}

/**
 * @template {Entry} T
 * @param {T} entry
 */
function publish(entry) {
  const byName = timeline[entry.entryType];
  if (byName && !byName.get(entry.name)?.push(entry)) byName.set(entry.name, [entry]);
  for (const take of connected.values()) take(entry);
  return entry;
}

class PerformanceObserverEntryList {
  #entries;

  static {
    /** @param {PerformanceObserverEntryList} list */
    const entriesOf = (list) => {
      if (#entries in Object(list)) return list.#entries;
      throw web.invalidThis('PerformanceObserverEntryList');
    };
    Object.assign(this.prototype, queries(entriesOf));
    web.defineInspection(this, entriesOf);
  }

  /**
   * @param {symbol} [key]
   * @param {Entry[]} entries
   */
  constructor(key = undefined, entries = []) {
    if (key !== web.INTERNAL) throw web.illegalConstructor();
    this.#entries = entries;
  }
}

class PerformanceObserver {
  #callback;
  /** @type {Set<string>} */
  #types = new Set();
  /** @type {Entry[]} */
  #buffer = [];
  /** @type {'single observation' | 'multiple observations' | undefined} */
  #style;

  static {
    web.defineInspection(this, (observer) => ({
      connected: connected.has(observer),
      pending: pending.has(observer),
      entryTypes: [...observer.#types],
      buffer: observer.#buffer,
    }));
    spans.begin = (entryType, name) => {
      if (![...connected.keys()].some((observer) => observer.#types.has(entryType))) return undefined;
      const startTime = now();
      return (detail) => {
        publish(new PerformanceEntry(web.INTERNAL, { name, entryType, startTime, duration: now() - startTime, detail }));
      };
    };
  }

  /** @param {(list: PerformanceObserverEntryList, observer: PerformanceObserver) => void} callback */
  constructor(callback) {
    checkType(callback, 'callback', 'function');
    this.#callback = callback;
  }

  static get supportedEntryTypes() {
    return ENTRY_TYPES;
  }

  /** @param {{ type?: string, entryTypes?: string[], buffered?: boolean }} options */
  observe(options = {}) {
    checkObject(options, 'options');
    const { type, entryTypes, buffered } = options;
    if (type === undefined && entryTypes === undefined) {
      throw web.missingArguments('options.entryTypes', 'options.type');
    }
    if (type != null && entryTypes != null) {
      const reason = 'options.entryTypes can not set with options.type together';
      throw invalidArgValue('options.entryTypes', entryTypes, reason);
    }
    const style = entryTypes === undefined ? 'single observation' : 'multiple observations';
    if ((this.#style ??= style) !== style) {
      const message = `PerformanceObserver can not change to ${style}`;
      throw new DOMException(message, 'InvalidModificationError');
    }
    if (entryTypes !== undefined) {
      if (!Array.isArray(entryTypes)) throw invalidArgType('options.entryTypes', 'string[]', entryTypes);
      this.#types.clear();
    }
    // As on the web, a type that is not in `supportedEntryTypes` is passed over.
    for (const wanted of entryTypes ?? [`${type}`]) {
      if (ENTRY_TYPES.includes(wanted)) this.#types.add(wanted);
    }
    connected.set(this, (entry) => this.#take(entry));
    if (buffered && type !== undefined) kept(type).forEach((entry) => this.#take(entry));
    if (this.#types.size === 0) this.disconnect();
  }

  disconnect() {
    connected.delete(this);
    pending.delete(this);
    this.#types.clear();
    this.#buffer = [];
    this.#style = undefined;
  }

  takeRecords() {
    return this.#buffer.splice(0);
  }

  /** @param {Entry} entry */
  #take(entry) {
    if (!this.#types.has(entry.entryType)) return;
    this.#buffer.push(entry);
    pending.set(this, () => {
      this.#callback(new PerformanceObserverEntryList(web.INTERNAL, this.#buffer.splice(0)), this);
    });
    if (!isScheduled) setImmediate(deliver);
    isScheduled = true;
  }
}

web.defineInterface(PerformanceObserver);
web.defineInterface(PerformanceObserverEntryList);

module.exports = { PerformanceObserver, PerformanceObserverEntryList, kept, publish, timeline };
