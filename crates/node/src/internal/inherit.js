'use strict';

/**
 * Copies methods and accessors onto an object. Accessors are hidden from `for...in`, as in Node.
 * @param {object} target
 * @param {Record<PropertyKey, any> & ThisType<any>} members
 */
function extend(target, members) {
  for (const key of Reflect.ownKeys(members)) {
    const member = /** @type {PropertyDescriptor} */ (
      Object.getOwnPropertyDescriptor(members, key)
    );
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

module.exports = { extend, inherit };
