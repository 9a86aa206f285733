'use strict';
// The members of `performance` other than its clock, which performance asks for by name.

const { DOMException } = require('internal/event_target/dom_exception');
const { coded, invalidArgType } = require('internal/errors');
const { idleTime, now, performance } = require('internal/perf_hooks/clock');
const entries = require('internal/perf_hooks/entries');
const { kept, publish, timeline } = require('internal/perf_hooks/observer');
const { checkObject, checkType } = require('internal/validate');
const web = require('internal/web');

/** @typedef {string | number | undefined} Point A mark's name or a time. */
/** @typedef {{ start?: Point, end?: Point, duration?: number, detail?: unknown }} Span */

/** @param {Point} point */
function timeOf(point) {
  if (point === undefined) return undefined;
  if (typeof point === 'number') return entries.checkedTime(point, 'time');
  const mark = timeline.mark.get(`${point}`)?.at(-1);
  if (!mark) throw new DOMException(`The "${point}" performance mark has not been set`, 'SyntaxError');
  return mark.startTime;
}

/** @param {string} message */
const badSpan = (message) => coded(TypeError, 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message);

/**
 * The two forms of `measure`'s arguments as one.
 * @param {Span | Point | null} first
 * @param {Point} end
 * @returns {Span}
 */
function spanOf(first, end) {
  if (typeof first !== 'object') return { start: typeof first === 'string' ? first : undefined, end };
  const { start, end: ownEnd, duration, detail } = first ?? {};
  if (start === undefined && ownEnd === undefined) return { end, detail };
  if (end !== undefined) throw badSpan('endMark must not be specified');
  if (start !== undefined && ownEnd !== undefined && duration !== undefined) {
    throw badSpan('Must not have options.start, options.end, and options.duration specified');
  }
  return { start, end: ownEnd, duration, detail };
}

/**
 * @param {string} type
 * @param {string | undefined} name
 */
function clear(type, name) {
  if (name === undefined) timeline[type].clear();
  else timeline[type].delete(`${name}`);
}

/**
 * Wraps `fn` so that observers of `function` entries hear how long each call took.
 * @param {Function} fn
 * @param {{ histogram?: { record(nanoseconds: number): void } }} options
 */
function timerify(fn, options = {}) {
  checkType(fn, 'fn', 'function');
  checkObject(options, 'options');
  const { histogram } = options;
  if (histogram !== undefined && typeof histogram?.record !== 'function') {
    throw invalidArgType('options.histogram', 'an instance of RecordableHistogram', histogram);
  }
  /**
   * @this {unknown}
   * @param {unknown[]} args
   */
  function timed(...args) {
    const startTime = now();
    const finish = () => {
      const duration = now() - startTime;
      histogram?.record(Math.max(1, Math.ceil(duration * 1e6)));
      const fields = { name: fn.name, entryType: 'function', startTime, duration, detail: args };
      publish(Object.assign(new entries.PerformanceEntry(web.INTERNAL, fields), args));
    };
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timed, {
    length: { value: fn.length, enumerable: true },
    name: { value: `timerified ${fn.name}`, enumerable: true },
  });
}

/** @typedef {{ idle: number, active: number }} Utilization */

/** @type {number | undefined} */
let firstAsked;

/**
 * How the loop has spent its time: since the first call, since one result, or between two.
 * @param {Utilization} [first]
 * @param {Utilization} [second]
 */
function eventLoopUtilization(first, second) {
  const [waited, time] = [idleTime(), now()];
  const total = { idle: waited, active: Math.max(0, time - (firstAsked ??= time) - waited) };
  const [later, earlier] = first && second ? [first, second] : [total, first];
  const [idle, active] = [later.idle - (earlier?.idle ?? 0), later.active - (earlier?.active ?? 0)];
  return { idle, active, utilization: active / (idle + active) || 0 };
}

function Performance() {
  throw web.illegalConstructor();
}
Performance.prototype = Object.getPrototypeOf(performance);

const members = {
  constructor: Performance,
  ...entries.queries((_, name) => [...kept('mark', name), ...kept('measure', name)]),
  eventLoopUtilization,
  timerify,
  /** @param {ConstructorParameters<typeof entries.PerformanceMark>} args */
  mark: (...args) => publish(new entries.PerformanceMark(...args)),
  /**
   * @param {string} name
   * @param {Span | Point} [first]
   * @param {Point} [endMark]
   */
  measure(name, first = undefined, endMark = undefined) {
    if (arguments.length === 0) throw web.missingArguments('name');
    checkType(name, 'name', 'string');
    const span = spanOf(first, endMark);
    const [end, start, length] = [span.end, span.start, span.duration].map(timeOf);
    const endTime = end ?? (length === undefined ? now() : (start ?? 0) + length);
    const startTime = start ?? (length === undefined ? 0 : endTime - length);
    const [duration, detail] = [endTime - startTime, entries.copied(span.detail)];
    const fields = { name, entryType: 'measure', startTime, duration, detail };
    return publish(new entries.PerformanceMeasure(web.INTERNAL, fields));
  },
  /** @param {string} [name] */
  clearMarks: (name = undefined) => clear('mark', name),
  /** @param {string} [name] */
  clearMeasures: (name = undefined) => clear('measure', name),
  toJSON: () => ({ timeOrigin: performance.timeOrigin }),
};
web.defineInspection({ prototype: members }, members.toJSON);

module.exports = members;
