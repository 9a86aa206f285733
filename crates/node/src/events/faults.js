'use strict';
// The rare paths of emitters and event targets: rejected listeners and suspected leaks.

const process = require('process');

/** The emitters that are telling of a rejection. An `error` listener's own is not told again. */
const telling = new WeakSet();

/** @type {(emitter: any, error: unknown, event: unknown[]) => void} */
function tell(emitter, error, event) {
  const hook = emitter[Symbol.for('nodejs.rejection')];
  if (typeof hook === 'function') return void hook.call(emitter, error, ...event);
  try {
    telling.add(emitter);
    emitter.emit('error', error);
  } finally {
    telling.delete(emitter);
  }
}

/**
 * Routes the rejection of a listener's result back to its emitter.
 * @param {any} emitter
 * @param {any} result
 * @param {unknown[]} event The name and then the arguments.
 */
function captureRejection(emitter, result, event) {
  try {
    const then = !telling.has(emitter) && result.then;
    const queue = (/** @type {unknown} */ error) => process.nextTick(tell, emitter, error, event);
    if (typeof then === 'function') then.call(result, undefined, queue);
  } catch (error) {
    emitter.emit('error', error);
  }
}

/**
 * @param {object} source
 * @param {string | symbol} type
 * @param {number} count
 * @param {number} limit
 * @param {'EventEmitter' | 'EventTarget'} [kind]
 */
function warnOfLeak(source, type, count, limit, kind = 'EventEmitter') {
  const shown =
    kind === 'EventTarget' ? source.constructor.name : require('util').inspect(source, { depth: -1 });
  const [owner, field] = kind === 'EventEmitter' ? ['emitter', 'emitter'] : ['events', 'target'];
  const message =
    `Possible ${kind} memory leak detected. ${count} ${String(type)} listeners added to ${shown}. ` +
    `MaxListeners is ${limit}. Use ${owner}.setMaxListeners() to increase limit`;
  const name = 'MaxListenersExceededWarning';
  process.emitWarning(Object.assign(new Error(message), { name, [field]: source, type, count }));
}

/** @type {(target: object, type: unknown, listener: null | undefined) => void} */
function warnOfNoListener(target, type, listener) {
  const warning = new Error(`addEventListener called with ${listener} which has no effect.`);
  const name = 'AddEventListenerArgumentTypeWarning';
  process.emitWarning(Object.assign(warning, { name, target, type }));
}

module.exports = { captureRejection, warnOfLeak, warnOfNoListener };
