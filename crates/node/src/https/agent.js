'use strict';

const { Agent: HttpAgent } = require('internal/http/agent');
const { inherit } = require('internal/inherit');

/** The options that decide whom a socket speaks with, and as who. Requests that differ in one share no socket. */
const DISTINCTIVE = `servername rejectUnauthorized ca cert key secureContext checkServerIdentity minVersion maxVersion
  secureProtocol ALPNProtocols`.split(/\s+/);

/** @type {WeakMap<object, number>} */
const numbers = new WeakMap();
let count = 0;

/**
 * An option as text. What has none gets a number, so that it is equal only to itself.
 * @type {(value: any) => string}
 */
function tagOf(value) {
  if (Array.isArray(value)) return value.map(tagOf).join();
  if (Object(value) !== value || ArrayBuffer.isView(value)) return `${value ?? ''}`;
  return `#${numbers.getOrInsertComputed(value, () => ++count)}`;
}

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function Agent(options) {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [options]);
  HttpAgent.call(this, { ...options, defaultPort: options?.defaultPort ?? 443, protocol: options?.protocol ?? 'https:' });
}

inherit(Agent, HttpAgent, {
  /** @param {any[]} args */
  createConnection(...args) {
    return /** @type {Function} */ (require('tls').connect)(...args);
  },

  /** @param {any} [options] */
  getName(options = {}) {
    return [HttpAgent.prototype.getName.call(this, options), ...DISTINCTIVE.map((name) => tagOf(options[name]))].join(':');
  },
});

module.exports = /** @type {any} */ (Agent);
