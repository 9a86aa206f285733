'use strict';
// What the web's classes share: their errors, their shape and how they print.

const { coded } = require('internal/errors');

/**
 * @typedef {(
 *   depth: number,
 *   options: import('node:util').InspectContext,
 *   inspect: typeof import('node:util').inspect,
 * ) => unknown} CustomInspect
 */

const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** Passed as the first argument to a constructor that scripts may not call. */
const INTERNAL = Symbol('internal');

const illegalConstructor = () => coded(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');

/** @param {string} type */
const invalidThis = (type) =>
  coded(TypeError, 'ERR_INVALID_THIS', `Value of "this" must be of type ${type}`);

/** @param {string[]} names */
function missingArguments(...names) {
  const list = names.map((name) => `"${name}"`).join(' and ');
  const noun = names.length > 1 ? 'arguments' : 'argument';
  return coded(TypeError, 'ERR_MISSING_ARGS', `The ${list} ${noun} must be specified`);
}

/** Has a subclass put its private fields on the object given. */
class Adopter {
  /** @param {object} object */
  constructor(object) {
    return object;
  }
}

/**
 * @template State
 * @typedef {object} Slot
 * @property {<T extends object>(instance: T, state: State) => T} set
 * @property {(value: unknown) => State | undefined} find
 * @property {(instance: unknown) => State} of Throws for a `this` of another class.
 */

/**
 * A private field for the class of this name, which is open to whoever holds the slot.
 * @type {(name: string, complaint?: (name: string) => Error) => Slot<any>}
 */
function privateSlot(name, complaint = invalidThis) {
  class Field extends Adopter {
    /** @type {any} */
    #state;

    /** @type {Slot<any>} */
    static slot = {
      set(instance, state) {
        new Field(instance).#state = state;
        return instance;
      },
      find: (it) => (typeof it === 'object' && it !== null && #state in it ? it.#state : undefined),
      of(it) {
        if (typeof it === 'object' && it !== null && #state in it) return it.#state;
        throw complaint(name);
      },
    };
  }
  return Field.slot;
}

/**
 * Makes a class's members enumerable, and gives it its tag and its constants.
 * @param {{ name: string, prototype: object }} type
 * @param {Record<string, number>} [constants]
 */
function defineInterface(type, constants = {}) {
  const { prototype } = type;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: type.name, configurable: true });
  for (const [name, value] of Object.entries(constants)) {
    Object.defineProperty(type, name, { value, enumerable: true });
    Object.defineProperty(prototype, name, { value, enumerable: true });
  }
}

/**
 * Has `util.inspect` show an instance as its class's name followed by `view(instance)`.
 * @template T
 * @param {{ prototype: T }} type
 * @param {(instance: T) => unknown} view
 */
function defineInspection({ prototype }, view) {
  const value = inspectionOf(view);
  Object.defineProperty(prototype, INSPECT, { value, writable: true, configurable: true });
}

/**
 * @param {(instance: any) => unknown} view
 * @returns {(this: object, depth: number, options: import('util').InspectOptions) => string}
 */
const inspectionOf = (view) =>
  function (depth, options) {
    const shown = view(this);
    const { name } = this.constructor;
    if (depth !== null && depth < 0) return `[${name}]`;
    const inner = { ...options, depth: options?.depth == null ? null : options.depth - 1 };
    return `${name} ${require('util').inspect(shown, inner)}`;
  };

/** @type {(fields: string[]) => (instance: any) => object} */
const pick = (fields) => (instance) => Object.fromEntries(fields.map((field) => [field, instance[field]]));

/**
 * The same for a class in Rust, whose view is some of its properties.
 * @param {string[]} fields
 */
const inspectionOfFields = (fields) => inspectionOf(pick(fields));

module.exports = {
  INSPECT,
  INTERNAL,
  defineInspection,
  defineInterface,
  illegalConstructor,
  inspectionOfFields,
  invalidThis,
  missingArguments,
  pick,
  privateSlot,
};
