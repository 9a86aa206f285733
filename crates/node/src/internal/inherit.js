'use strict';

/**
 * Copies methods and accessors onto an object. Accessors are hidden from `for...in`, as in Node.
 * @param {object} target
 * @param {Record<PropertyKey, any> & ThisType<any>} members
 */
function extend(target, members) {
  for (const key of Reflect.ownKeys(members)) {
    const member = Object.getOwnPropertyDescriptor(members, key) ?? {};
    member.enumerable = 'value' in member;
    Object.defineProperty(target, key, member);
  }
}

/**
 * Subclassing for constructors that, unlike classes, also work as `Parent.call(this)`.
 * @param {Function} child
 * @param {Function} parent
 * @param {Record<PropertyKey, any> & ThisType<any>} members
 */
function inherit(child, parent, members) {
  Object.setPrototypeOf(child, parent);
  Object.setPrototypeOf(child.prototype, parent.prototype);
  extend(child.prototype, members);
}

/**
 * Defines a property that loads when first read. An assignment, also to an heir, makes a plain one.
 * @type {(target: object, name: string, load: () => unknown) => void}
 */
function defineLazy(target, name, load) {
  const visible = { configurable: true, enumerable: true };
  /** @type {unknown} */
  let loaded;
  Object.defineProperty(target, name, {
    ...visible,
    get: () => (loaded ??= load()),
    set(value) {
      Object.defineProperty(this, name, { ...visible, value, writable: true });
    },
  });
}

module.exports = { defineLazy, extend, inherit };
