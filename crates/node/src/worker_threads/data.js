'use strict';
// The values of which each new worker gets a copy.

/** @type {Map<unknown, unknown>} */
const data = require('internal/worker_threads/native').given('environmentData') ?? new Map();

module.exports = {
  data,
  /** @type {(key: unknown) => unknown} */
  get: (key) => data.get(key),
  /** @type {(key: unknown, value: unknown) => void} */
  set: (key, value) => void (value === undefined ? data.delete(key) : data.set(key, value)),
};
