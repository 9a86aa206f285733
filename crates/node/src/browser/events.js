'use strict';
// The classes of the events that only a page has.

const { dictionary, misuse, priorityOf } = require('internal/browser/checks');
const { Event } = require('internal/event_target/native');
const { defineInterface, privateSlot } = require('internal/web');

/** @typedef {new (type: string, init?: object) => Event} EventClass */

/**
 * @param {string} name
 * @param {Record<string, (given: any, api: string) => unknown>} fields Each converts its option.
 * @returns {EventClass}
 */
function eventClass(name, fields) {
  const [slot, api] = [privateSlot(name), `'${name}'`];
  const { [name]: type } = {
    [name]: class extends Event {
      /** @param {[string, object?]} args */
      constructor(...args) {
        super(...args);
        const init = dictionary(api, args[1]);
        slot.set(this, Object.entries(fields).map(([field, convert]) => convert(init[field], api)));
      }
    },
  };
  Object.keys(fields).forEach((field, at) => {
    Object.defineProperty(type.prototype, field, {
      get() {
        return slot.of(this)[at];
      },
      configurable: true,
    });
  });
  defineInterface(type);
  return type;
}

const any = (/** @type {unknown} */ given) => given;
const text = (given = '') => `${given}`;
const count = (given = 0) => given >>> 0;

/** @type {(given: unknown, api: string) => unknown} */
function promise(given, api) {
  if (given === undefined) throw misuse(api, "The member 'promise' is required.");
  return given;
}

module.exports = {
  ErrorEvent: eventClass('ErrorEvent', { message: text, filename: text, lineno: count, colno: count, error: any }),
  PromiseRejectionEvent: eventClass('PromiseRejectionEvent', { promise, reason: any }),
  TaskPriorityChangeEvent: eventClass('TaskPriorityChangeEvent', {
    previousPriority: (given, api) => priorityOf(api, given),
  }),
};
