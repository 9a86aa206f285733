'use strict';
// What classes that come from the web's standards have in common.

const { coded } = require('internal/errors');

/**
 * @typedef {(
 *   depth: number,
 *   options: import('node:util').InspectContext,
 *   inspect: typeof import('node:util').inspect,
 * ) => unknown} CustomInspect
 */

const CUSTOM_INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** @param {string} type */
const wrongThis = (type) => coded(TypeError, 'ERR_INVALID_THIS', `Value of "this" must be of type ${type}`);

/**
 * Makes a class's members enumerable, and gives it a tag.
 * @param {object} prototype
 * @param {string} tag
 */
function publish(prototype, tag) {
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: tag, configurable: true });
}

module.exports = { CUSTOM_INSPECT, publish, wrongThis };
